// Loads a table, shows its odds, rolls it, and saves and restores the player. It is C99 and C++11.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "oddsmith.h"

static const char COMBAT[] =
    "stats = { dodge = '20%', crit = '30%' }\n"
    "buffs.evasion.add = { dodge = '50%' }\n"
    "tables.attack.rows = [\n"
    "  { outcome = 'dodge', chance = 'dodge' },\n"
    "  { outcome = 'parry', chance = '5%' },\n"
    "  { outcome = 'crit',  chance = 'crit', damage = '2 * uniform(40, 60)' },\n"
    "  { outcome = 'hit',   chance = 'rest', damage = 'uniform(40, 60)' },\n"
    "]\n";

static void check(OddsmithStatus status) {
    if (status != ODDSMITH_STATUS_OK) {
        fprintf(stderr, "error: %s\n", oddsmith_last_error()->text);
        exit(EXIT_FAILURE);
    }
}

static OddsmithTable *attack_with_evasion(const OddsmithRules *rules) {
    OddsmithBuilder *builder;
    OddsmithScenario *scenario;
    OddsmithTable *attack;
    check(oddsmith_builder_new(rules, &builder));
    check(oddsmith_builder_set(builder, "dodge", "5%"));
    check(oddsmith_builder_buff(builder, "evasion"));
    check(oddsmith_builder_build(builder, &scenario));
    check(oddsmith_table_new(scenario, "attack", &attack));
    oddsmith_scenario_free(scenario);
    oddsmith_builder_free(builder);
    return attack;
}

static void show_odds(const OddsmithTable *table) {
    OddsmithOdds *odds;
    check(oddsmith_table_odds(table, 0, &odds));
    for (size_t i = 0; i < odds->outcome_count; i++) {
        const OddsmithOutcomeOdds *outcome = odds->outcomes[i];
        printf("%-6s %4.1f%%\n", outcome->outcome, 100 * outcome->chance->value);
    }
    oddsmith_odds_free(odds);
}

static void swing(const OddsmithTable *table, OddsmithPlayer *player, int times) {
    for (int i = 0; i < times; i++) {
        const OddsmithRolled *rolled;
        check(oddsmith_table_roll(table, player, &rolled));
        printf("%s for %g\n", rolled->outcome ? rolled->outcome : "nothing", rolled->damage);
    }
}

static OddsmithPlayer *saved_and_restored(const OddsmithRules *rules, const OddsmithPlayer *player) {
    char *save;
    OddsmithPlayer *restored;
    OddsmithList *unplaced;
    check(oddsmith_player_save(player, &save));
    check(oddsmith_player_restore(rules, save, strlen(save), &restored, &unplaced));
    for (size_t i = 0; i < unplaced->count; i++) {
        printf("lost: %s\n", unplaced->items[i]);
    }
    oddsmith_list_free(unplaced);
    oddsmith_string_free(save);
    return restored;
}

// Without a file: weights in, index out.
static void round_table(void) {
    const int64_t weights[] = {20, 5, 30, 45};
    OddsmithRoundTable *table, *adjusted;
    OddsmithStream *stream;
    uint32_t indices[10];
    check(oddsmith_round_table_new(weights, 4, &table));
    check(oddsmith_round_table_adjust(table, 0, "70%", &adjusted));
    check(oddsmith_stream_new(42, 0, &stream));
    check(oddsmith_round_table_roll_into(adjusted, stream, indices, 10));
    for (int i = 0; i < 10; i++) {
        printf("%u%c", (unsigned)indices[i], i < 9 ? ' ' : '\n');
    }
    oddsmith_stream_free(stream);
    oddsmith_round_table_free(adjusted);
    oddsmith_round_table_free(table);
}

int main(void) {
    OddsmithRules *rules;
    check(oddsmith_rules_load("combat.toml", COMBAT, strlen(COMBAT), &rules));
    OddsmithTable *attack = attack_with_evasion(rules);
    show_odds(attack);

    OddsmithPlayer *player;
    check(oddsmith_player_new(42, 0, &player));
    swing(attack, player, 3);
    OddsmithPlayer *restored = saved_and_restored(rules, player);
    swing(attack, restored, 3);

    oddsmith_player_free(restored);
    oddsmith_player_free(player);
    oddsmith_table_free(attack);
    oddsmith_rules_free(rules);
    round_table();
    return EXIT_SUCCESS;
}
