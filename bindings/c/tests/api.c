// Tests the promises at the top of the header. ../../replay compares the rolls with Rust's.

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "oddsmith.h"

static void expect(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "api.c:%d: %s\nlast error: %s\n", line, what, oddsmith_last_error()->text);
        exit(EXIT_FAILURE);
    }
}

static bool failed(OddsmithStatus status, OddsmithStatus wanted, const char *words) {
    const OddsmithError *error = oddsmith_last_error();
    return status == wanted && error->status == wanted && strstr(error->text, words);
}

#define EXPECT(holds) expect(holds, #holds, __LINE__)
#define SAME(a, b) EXPECT(strcmp(a, b) == 0)
#define OK(call) EXPECT((call) == ODDSMITH_STATUS_OK)
#define FAILS(call, status, words) EXPECT(failed(call, ODDSMITH_STATUS_##status, words))

static const char FILE_TEXT[] =
    "stats = { luck = '10%' }\n"
    "state = { '金币' = 5 }\n"
    "buffs.blessed.add = { luck = '15%' }\n"
    "tables.chest.rows = [{ outcome = '宝石', chance = 'luck * (since(宝石) + 1)', value = 2.5 }]\n"
    "tables.hoard.rows = [{ then = 'coin', weight = 1, count = 500 }]\n"
    "tables.coin.rows = [{ outcome = 'coin', weight = 1, count = 2, damage = 3 }]\n"
    "tables.fragile.rows = [{ outcome = 'x', chance = '0 / (2 - since(x))' }]\n"
    "tables.flood.rows = [{ then = 'coin', weight = 1, count = 1e10 }]\n";

// One of each kind of object, made anew for each test.
static OddsmithRules *rules;
static OddsmithBuilder *builder;
static OddsmithScenario *scenario;
static OddsmithTable *chest;
static OddsmithVaryingTable *varying;
static OddsmithPlayer *player;
static OddsmithStream *stream;
static OddsmithRoundTable *wheel;
static char *save;

static const char *const LUCK[] = {"luck"};
static const int64_t WEIGHTS[] = {20, 5, 30, 45};
static const OddsmithFraction HALF[] = {{1, 2}};

static void run(void (*test)(void)) {
    OK(oddsmith_rules_load("chest.toml", FILE_TEXT, strlen(FILE_TEXT), &rules));
    OK(oddsmith_builder_new(rules, &builder));
    OK(oddsmith_builder_build(builder, &scenario));
    OK(oddsmith_table_new(scenario, "chest", &chest));
    OK(oddsmith_varying_table_new(chest, LUCK, 1, &varying));
    OK(oddsmith_player_new(42, 0, &player));
    OK(oddsmith_player_save(player, &save));
    OK(oddsmith_stream_new(42, 0, &stream));
    OK(oddsmith_round_table_new(WEIGHTS, 4, &wheel));
    test();
    oddsmith_rules_free(rules);
    oddsmith_builder_free(builder);
    oddsmith_scenario_free(scenario);
    oddsmith_table_free(chest);
    oddsmith_varying_table_free(varying);
    oddsmith_player_free(player);
    oddsmith_string_free(save);
    oddsmith_stream_free(stream);
    oddsmith_round_table_free(wheel);
}

static uint64_t position_of(const OddsmithPlayer *someone) {
    OddsmithStream *copy;
    uint64_t seed, position;
    uint32_t number;
    OK(oddsmith_player_stream(someone, &copy));
    OK(oddsmith_stream_state(copy, &seed, &number, &position));
    oddsmith_stream_free(copy);
    return position;
}

// Knows one file, whose text is the context.
static bool read_gems(void *context, const char *name, const void **bytes, size_t *length) {
    *bytes = context;
    *length = context ? strlen(context) : 1;
    return strcmp(name, "loot/gems.toml") == 0;
}

// Makes the call once for each parameter marked P or T, with that one spoiled: a pointer P becomes
// NULL, and a string T becomes NULL and then bad UTF-8.
static int spoiled, marks;
static bool spoils(void) { return marks++ == spoiled; }
static bool as_bytes, spoiled_text;
static const char *spoil_text(void) {
    spoiled_text = as_bytes;
    return as_bytes ? "caf\xe9" : NULL;
}
#define P(pointer) (spoils() ? NULL : (pointer))
#define T(text) (spoils() ? spoil_text() : (text))
#define REFUSES(call)                                                                             \
    for (spoiled = 0, marks = 1; spoiled < marks; spoiled++) {                                    \
        marks = 0;                                                                                \
        spoiled_text = false;                                                                     \
        OddsmithStatus status = call;                                                             \
        if (spoiled_text) FAILS(status, BAD_UTF8, "` is not UTF-8, from byte 3");                 \
        else FAILS(status, NULL_POINTER, "` is NULL");                                            \
    }

static void bad_pointers_are_errors(void) {
    OddsmithRules *r;
    OddsmithBuilder *b;
    OddsmithScenario *s;
    OddsmithTable *t;
    OddsmithVaryingTable *v;
    OddsmithPlayer *p;
    OddsmithStream *st;
    OddsmithRoundTable *w;
    OddsmithQuantity *q;
    OddsmithOdds *odds;
    OddsmithList *list;
    const OddsmithNames *names;
    const OddsmithRolled *rolled;
    char *text;
    uint64_t wide, wider;
    uint32_t index;
    REFUSES(oddsmith_rules_load(T("a.toml"), P(""), 0, P(&r)));
    REFUSES(oddsmith_rules_load_with(T("a.toml"), P(""), 0, P(read_gems), NULL, P(&r)));
    REFUSES(oddsmith_rules_names(P(rules), P(&names)));
    REFUSES(oddsmith_builder_new(P(rules), P(&b)));
    REFUSES(oddsmith_builder_set(P(builder), T("luck"), T("1")));
    REFUSES(oddsmith_builder_set_double(P(builder), T("luck"), 1));
    REFUSES(oddsmith_builder_buff(P(builder), T("blessed")));
    REFUSES(oddsmith_builder_pin(P(builder), T("宝石"), T("1")));
    REFUSES(oddsmith_builder_adjust(P(builder), T("宝石"), T("1")));
    REFUSES(oddsmith_builder_build(P(builder), P(&s)));
    REFUSES(oddsmith_scenario_stat(P(scenario), T("luck"), P(&q)));
    REFUSES(oddsmith_table_new(P(scenario), T("chest"), P(&t)));
    REFUSES(oddsmith_table_roll(P(chest), P(player), P(&rolled)));
    REFUSES(oddsmith_table_roll_into(P(chest), P(player), P(&index), 1));
    REFUSES(oddsmith_table_after(P(chest), P(player), P(&t)));
    REFUSES(oddsmith_table_odds(P(chest), 0, P(&odds)));
    REFUSES(oddsmith_varying_table_new(P(chest), P(LUCK), 1, P(&v)));
    REFUSES(oddsmith_varying_table_new(chest, (const char *[]){T("luck")}, 1, &v));
    REFUSES(oddsmith_varying_table_roll(P(varying), P(player), P(HALF), 1, P(&rolled)));
    REFUSES(oddsmith_player_new(1, 0, P(&p)));
    REFUSES(oddsmith_player_clone(P(player), P(&p)));
    REFUSES(oddsmith_player_save(P(player), P(&text)));
    REFUSES(oddsmith_player_restore(P(rules), T(save), 4, P(&p), P(&list)));
    REFUSES(oddsmith_player_since(P(player), P(chest), T("宝石"), P(&wide)));
    REFUSES(oddsmith_player_set_since(P(player), P(chest), T("宝石"), 1));
    int64_t value;
    REFUSES(oddsmith_player_variable(P(player), P(chest), T("金币"), P(&value)));
    REFUSES(oddsmith_player_set_variable(P(player), P(chest), T("金币"), 1));
    REFUSES(oddsmith_player_stream(P(player), P(&st)));
    REFUSES(oddsmith_player_set_stream(P(player), P(stream)));
    REFUSES(oddsmith_stream_new(1, 0, P(&st)));
    REFUSES(oddsmith_stream_state(P(stream), P(&wide), P(&index), P(&wider)));
    REFUSES(oddsmith_stream_seek(P(stream), 1));
    REFUSES(oddsmith_round_table_new(P(WEIGHTS), 4, P(&w)));
    REFUSES(oddsmith_round_table_parse(P(LUCK), 1, P(&w)));
    REFUSES(oddsmith_round_table_parse((const char *[]){T("1")}, 1, &w));
    REFUSES(oddsmith_round_table_adjust(P(wheel), 0, T("1"), P(&w)));
    REFUSES(oddsmith_round_table_chance(P(wheel), 0, P(&q)));
    REFUSES(oddsmith_round_table_roll(P(wheel), P(stream), P(&index)));
    REFUSES(oddsmith_round_table_roll_into(P(wheel), P(stream), P(&index), 1));
    EXPECT(position_of(player) == 0);

    FAILS(oddsmith_round_table_roll_into(wheel, stream, &index, (size_t)-1), INVALID, "length");
    FAILS(oddsmith_rules_load("a.toml", "", (size_t)-1, &r), INVALID, "length");
}

static void freeing_null_does_nothing(void) {
    oddsmith_rules_free(NULL);
    oddsmith_builder_free(NULL);
    oddsmith_scenario_free(NULL);
    oddsmith_table_free(NULL);
    oddsmith_varying_table_free(NULL);
    oddsmith_player_free(NULL);
    oddsmith_stream_free(NULL);
    oddsmith_round_table_free(NULL);
    oddsmith_odds_free(NULL);
    oddsmith_quantity_free(NULL);
    oddsmith_list_free(NULL);
    oddsmith_string_free(NULL);
    EXPECT(oddsmith_last_error()->status == ODDSMITH_STATUS_OK);
    SAME(oddsmith_last_error()->text, "");
}

#define LOAD(name, text, result) oddsmith_rules_load(name, text, sizeof text - 1, result)

static void a_bad_file_has_a_place_a_cause_and_a_cure(void) {
    OddsmithRules *bad = rules;
    FAILS(LOAD("a.toml", "stats.dodge = 0\nstats.b = 'ddoge'", &bad), INVALID, "a.toml:2:12");
    const OddsmithError *error = oddsmith_last_error();
    OK(oddsmith_stream_seek(stream, 0));
    EXPECT(bad == NULL && error->line == 2 && error->column == 12);
    EXPECT(strstr(error->message, "`ddoge`") && !strchr(error->message, '\n'));
    SAME(error->file, "a.toml");
    SAME(error->hint, "did you mean `dodge`?");

    FAILS(LOAD("a.toml", "stats.'caf\xe9' = 1", &bad), INVALID, "UTF-8");
    FAILS(LOAD("a.toml", "stats.\"a\\u0000b\" = 1", &bad), INVALID, "a\\");
    FAILS(LOAD("a.csv", "outcome,weight\na,1\n", &bad), INVALID, "oddsmith export");
}

static void includes_come_from_the_caller(void) {
    static const char MAIN[] = "include = ['gems.toml']";
    char gems[] = "tables.gems.rows = [{ outcome = 'ruby', weight = 1 }]";
    OddsmithRules *loot;
    const OddsmithNames *names;
    size_t length = strlen(MAIN);
    FAILS(LOAD("loot/main.toml", MAIN, &loot), IO, "loot/gems.toml");
    FAILS(oddsmith_rules_load_with("main.toml", MAIN, length, read_gems, gems, &loot), IO, "gems.toml");
    FAILS(oddsmith_rules_load_with("loot/main.toml", MAIN, length, read_gems, NULL, &loot), IO, "NULL");
    OK(oddsmith_rules_load_with("loot/main.toml", MAIN, length, read_gems, gems, &loot));
    OK(oddsmith_rules_names(loot, &names));
    EXPECT(names->outcomes->count == 1 && names->stats->count == 0);
    SAME(names->outcomes->items[0], "ruby");
    oddsmith_rules_free(loot);
}

static void stats_and_buffs_make_scenarios(void) {
    const OddsmithNames *names;
    OK(oddsmith_rules_names(rules, &names));
    SAME(names->stats->items[0], "luck");
    SAME(names->buffs->items[0], "blessed");
    SAME(names->tables->items[names->tables->count - 1], "flood");

    OddsmithScenario *blessed;
    OddsmithQuantity *luck;
    OK(oddsmith_builder_set_double(builder, "luck", 0.35));
    OK(oddsmith_builder_buff(builder, "blessed"));
    OK(oddsmith_builder_build(builder, &blessed));
    OK(oddsmith_scenario_stat(blessed, "luck", &luck));
    oddsmith_scenario_free(blessed);
    SAME(luck->exact, "1/2");
    EXPECT(luck->value == 0.5 && luck->low == 0.5 && luck->high == 0.5);
    oddsmith_quantity_free(luck);

    OK(oddsmith_builder_set_double(builder, "luck", NAN));
    FAILS(oddsmith_builder_build(builder, &blessed), INVALID, "for the stat `luck`");
    EXPECT(oddsmith_last_error()->file == NULL && oddsmith_last_error()->line == 0);
}

static void a_roll_outlives_its_table_and_rules(void) {
    OddsmithTable *hoard;
    const OddsmithRolled *rolled;
    OK(oddsmith_table_new(scenario, "hoard", &hoard));
    OK(oddsmith_table_roll(hoard, player, &rolled));
    oddsmith_table_free(hoard);
    oddsmith_rules_free(rules);
    oddsmith_builder_free(builder);
    oddsmith_scenario_free(scenario);
    oddsmith_table_free(chest);
    oddsmith_varying_table_free(varying);
    rules = NULL, builder = NULL, scenario = NULL, chest = NULL, varying = NULL;
    EXPECT(rolled->hit_count == 500 && rolled->damage == 3000);
    EXPECT(rolled->hits[499]->count == 2 && rolled->hits[499]->damage == 6);
    SAME(rolled->hits[499]->outcome, "coin");
}

static void a_failed_roll_leaves_the_player_as_it_was(void) {
    OddsmithTable *fragile, *flood;
    const OddsmithRolled *rolled;
    uint32_t indices[3];
    OK(oddsmith_table_new(scenario, "fragile", &fragile));
    OK(oddsmith_table_new(scenario, "flood", &flood));
    FAILS(oddsmith_table_roll_into(fragile, player, indices, 3), INVALID, "zero");
    FAILS(oddsmith_table_roll(flood, player, &rolled), LIMIT, "draws");
    FAILS(oddsmith_varying_table_roll(varying, player, HALF, 0, &rolled), INVALID, "too few");
    OddsmithFraction over_zero = {1, 0};
    FAILS(oddsmith_varying_table_roll(varying, player, &over_zero, 1, &rolled), INVALID, "bases[0]");
    EXPECT(rolled == NULL && position_of(player) == 0);
    OK(oddsmith_table_roll_into(fragile, player, indices, 2));
    EXPECT(indices[1] == ODDSMITH_NOTHING && position_of(player) == 2);

    OddsmithFraction extreme = {INT64_MIN, -1};
    OK(oddsmith_varying_table_roll(varying, player, &extreme, 1, &rolled));
    EXPECT(rolled->index == 0 && rolled->value == 2.5);
    oddsmith_table_free(fragile);
    oddsmith_table_free(flood);
}

static void memory_moves_the_odds_and_is_saved(void) {
    OddsmithTable *after;
    OddsmithOdds *odds;
    OK(oddsmith_player_set_since(player, chest, "宝石", 4));
    OK(oddsmith_table_after(chest, player, &after));
    FAILS(oddsmith_table_odds(after, 2, &odds), LIMIT, "states");
    OK(oddsmith_table_odds(after, 0, &odds));
    oddsmith_table_free(after);
    SAME(odds->outcomes[0]->next->exact, "1/2");
    SAME(odds->outcomes[0]->wait->max->exact, "6");
    oddsmith_odds_free(odds);

    OddsmithPlayer *copy, *restored;
    OddsmithRules *patched;
    OddsmithList *unplaced;
    char *text;
    uint64_t rolls;
    OK(oddsmith_player_clone(player, &copy));
    OK(oddsmith_stream_seek(stream, UINT64_MAX));
    OK(oddsmith_player_set_stream(copy, stream));
    OK(oddsmith_player_since(copy, chest, "宝石", &rolls));
    EXPECT(rolls == 4 && position_of(player) == 0);
    OK(oddsmith_player_save(copy, &text));
    OK(LOAD("patched.toml", "tables.chest.rows = [{ outcome = 'a', weight = 1 }]", &patched));
    FAILS(oddsmith_player_restore(patched, text, 20, &restored, &unplaced), INVALID, "save");
    EXPECT(restored == NULL && unplaced == NULL);
    OK(oddsmith_player_restore(patched, text, strlen(text), &restored, &unplaced));
    EXPECT(unplaced->count > 0 && strstr(unplaced->items[0], "宝石"));
    EXPECT(position_of(restored) == UINT64_MAX);
    oddsmith_list_free(unplaced);
    oddsmith_player_free(restored);
    oddsmith_player_free(copy);
    oddsmith_rules_free(patched);
    oddsmith_string_free(text);
}

static void variables_are_read_set_and_rolled(void) {
    OddsmithRules *ladder;
    OddsmithBuilder *choices;
    OddsmithScenario *plain;
    OddsmithTable *tap;
    const OddsmithRolled *rolled;
    int64_t value;
    OK(oddsmith_player_variable(player, chest, "金币", &value));
    EXPECT(value == 5);
    OK(LOAD("ladder.toml", "state.star = 12\ntables.tap.rows = [{ weight = 1, do = ['star += 1'] }]", &ladder));
    OK(oddsmith_builder_new(ladder, &choices));
    OK(oddsmith_builder_build(choices, &plain));
    OK(oddsmith_table_new(plain, "tap", &tap));
    OK(oddsmith_player_set_variable(player, tap, "star", -(INT64_C(1) << 53)));
    OK(oddsmith_table_roll(tap, player, &rolled));
    FAILS(oddsmith_player_set_variable(player, tap, "star", INT64_MIN), LIMIT, "2^53");
    OK(oddsmith_player_variable(player, tap, "star", &value));
    EXPECT(value == 1 - (INT64_C(1) << 53));
    FAILS(oddsmith_player_variable(player, tap, "stra", &value), INVALID, "`stra`");
    EXPECT(value == 0);
    oddsmith_table_free(tap);
    oddsmith_scenario_free(plain);
    oddsmith_builder_free(choices);
    oddsmith_rules_free(ladder);
}

static void a_round_table_rolls_the_pinned_indices(void) {
    const uint32_t pinned[] = {3, 2, 0, 2, 3, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 2, 3, 2, 1};
    const char *const written[] = {"0.2", "5%", "3/10", "45e-2"};
    uint32_t indices[20];
    OddsmithRoundTable *parsed, *adjusted;
    OddsmithQuantity *chance;
    OK(oddsmith_round_table_parse(written, 4, &parsed));
    OK(oddsmith_round_table_roll(wheel, stream, &indices[0]));
    OK(oddsmith_round_table_roll_into(parsed, stream, &indices[1], 19));
    EXPECT(memcmp(indices, pinned, sizeof pinned) == 0);
    oddsmith_round_table_free(parsed);

    FAILS(oddsmith_round_table_new(WEIGHTS, 0, &parsed), INVALID, "weight");
    FAILS(oddsmith_round_table_adjust(wheel, 0, "70", &adjusted), INVALID, "from 0 to 1");
    FAILS(oddsmith_round_table_chance(wheel, 4, &chance), INVALID, "no row 4");
    OK(oddsmith_round_table_adjust(wheel, 0, "70%", &adjusted));
    OK(oddsmith_round_table_chance(adjusted, 1, &chance));
    SAME(chance->exact, "3/160");
    oddsmith_quantity_free(chance);
    oddsmith_round_table_free(adjusted);
}

enum { THREADS = 4, ROLLS = 2000 };

static void *roll_alone(void *indices) {
    OddsmithPlayer *own;
    const OddsmithRolled *rolled;
    EXPECT(oddsmith_last_error()->status == ODDSMITH_STATUS_OK);
    OK(oddsmith_player_new(42, 0, &own));
    for (int i = 0; i < ROLLS; i++) {
        OK(oddsmith_table_roll(chest, own, &rolled));
        ((uint32_t *)indices)[i] = rolled->index;
    }
    FAILS(oddsmith_table_roll(NULL, own, &rolled), NULL_POINTER, "`table`");
    oddsmith_player_free(own);
    return NULL;
}

static void threads_share_a_table_and_have_their_own_errors(void) {
    static uint32_t theirs[THREADS][ROLLS], ours[ROLLS];
    pthread_t threads[THREADS];
    FAILS(oddsmith_stream_seek(NULL, 0), NULL_POINTER, "`stream`");
    for (int i = 0; i < THREADS; i++) {
        EXPECT(pthread_create(&threads[i], NULL, roll_alone, theirs[i]) == 0);
    }
    OK(oddsmith_table_roll_into(chest, player, ours, ROLLS));
    for (int i = 0; i < THREADS; i++) {
        EXPECT(pthread_join(threads[i], NULL) == 0);
        EXPECT(memcmp(theirs[i], ours, sizeof ours) == 0);
    }
    SAME(oddsmith_last_error()->message, "`stream` is NULL");
}

int main(void) {
    EXPECT(oddsmith_version() == ODDSMITH_VERSION);
    run(freeing_null_does_nothing);
    run(bad_pointers_are_errors);
    as_bytes = true;
    run(bad_pointers_are_errors);
    run(a_bad_file_has_a_place_a_cause_and_a_cure);
    run(includes_come_from_the_caller);
    run(stats_and_buffs_make_scenarios);
    run(a_roll_outlives_its_table_and_rules);
    run(a_failed_roll_leaves_the_player_as_it_was);
    run(memory_moves_the_odds_and_is_saved);
    run(variables_are_read_set_and_rolled);
    run(a_round_table_rolls_the_pinned_indices);
    run(threads_share_a_table_and_have_their_own_errors);
    return EXIT_SUCCESS;
}
