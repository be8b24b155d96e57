// What replay.rs does, through the C library.

#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "oddsmith.h"

enum { BATCH = 1000, BATCHES = 20 };

static char **words;
static OddsmithRules *rules;
static OddsmithBuilder *builder;
static OddsmithTable *table;
static OddsmithVaryingTable *varying;
static OddsmithPlayer *player;
static OddsmithRoundTable *wheel;
static OddsmithStream *stream;
static uint32_t indices[BATCH];
static OddsmithFraction bases[BATCH];

static void require(bool holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "error: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(OddsmithStatus status) {
    if (status != ODDSMITH_STATUS_OK) require(false, oddsmith_last_error()->text);
}

static const char *word(void) {
    require(*words, "a step lacks a word");
    return *words++;
}

static uint64_t number(void) { return strtoull(word(), NULL, 10); }

static bool read_file(void *buffer, const char *name, const void **bytes, size_t *length) {
    FILE *file = fopen(name, "rb");
    if (!file) return false;
    *bytes = buffer;
    *length = fread(buffer, 1, BUFSIZ, file);
    require(feof(file), "a file is too long");
    fclose(file);
    return true;
}

static uint64_t bits(double amount) {
    uint64_t result;
    memcpy(&result, &amount, sizeof result);
    return result;
}

static void show(const OddsmithRolled *rolled) {
    printf("%s %" PRIu32 " %" PRIx64 " %" PRIx64, rolled->outcome ? rolled->outcome : "-",
           rolled->index, bits(rolled->damage), bits(rolled->value));
    for (size_t i = 0; i < rolled->hit_count; i++) {
        const OddsmithHit *hit = rolled->hits[i];
        printf(", %s %" PRIu32 " %" PRIu64 " %" PRIx64 " %" PRIx64, hit->outcome, hit->index,
               hit->count, bits(hit->damage), bits(hit->value));
    }
    putchar('\n');
}

static void show_indices(void) {
    for (int i = 0; i < BATCH; i++) printf("%" PRIu32 "\n", indices[i]);
}

static void show_quantity(const OddsmithQuantity *quantity) {
    if (!quantity) {
        puts("none");
        return;
    }
    printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " %s\n", bits(quantity->value), bits(quantity->low),
           bits(quantity->high), quantity->exact ? quantity->exact : "-");
}

static void show_odds(void) {
    OddsmithTable *after;
    OddsmithOdds *odds;
    check(oddsmith_table_after(table, player, &after));
    check(oddsmith_table_odds(after, 0, &odds));
    for (size_t i = 0; i < odds->outcome_count; i++) {
        const OddsmithOutcomeOdds *outcome = odds->outcomes[i];
        puts(outcome->outcome);
        show_quantity(outcome->chance);
        show_quantity(outcome->next);
        show_quantity(outcome->expected);
        if (outcome->wait) {
            show_quantity(outcome->wait->mean);
            show_quantity(outcome->wait->p50);
            show_quantity(outcome->wait->p90);
            show_quantity(outcome->wait->p99);
            show_quantity(outcome->wait->max);
        }
    }
    show_quantity(odds->nothing);
    show_quantity(odds->damage);
    show_quantity(odds->value);
    oddsmith_odds_free(odds);
    oddsmith_table_free(after);
}

static void choose_table(void) {
    OddsmithScenario *scenario;
    oddsmith_table_free(table);
    check(oddsmith_builder_build(builder, &scenario));
    check(oddsmith_table_new(scenario, word(), &table));
    oddsmith_scenario_free(scenario);
}

static void choose_stat(void) {
    const char *stat = word();
    oddsmith_varying_table_free(varying);
    check(oddsmith_varying_table_new(table, &stat, 1, &varying));
}

static void choose_pair(OddsmithStatus (*choice)(OddsmithBuilder *, const char *, const char *)) {
    const char *name = word();
    check(choice(builder, name, word()));
}

static void seed(void) {
    uint64_t value = number();
    oddsmith_player_free(player);
    check(oddsmith_player_new(value, (uint32_t)number(), &player));
}

static void save(void) {
    char *text;
    check(oddsmith_player_save(player, &text));
    FILE *file = fopen(word(), "wb");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write the save");
    oddsmith_string_free(text);
}

static void restore(void) {
    char buffer[BUFSIZ];
    const void *bytes;
    size_t length;
    OddsmithList *unplaced;
    require(read_file(buffer, word(), &bytes, &length), "cannot read the save");
    oddsmith_player_free(player);
    check(oddsmith_player_restore(rules, bytes, length, &player, &unplaced));
    for (size_t i = 0; i < unplaced->count; i++) puts(unplaced->items[i]);
    oddsmith_list_free(unplaced);
}

static const OddsmithRolled *roll(void) {
    const OddsmithRolled *rolled;
    check(oddsmith_table_roll(table, player, &rolled));
    return rolled;
}

static const OddsmithRolled *swing(int which) {
    const OddsmithRolled *rolled;
    check(oddsmith_varying_table_roll(varying, player, &bases[which], 1, &rolled));
    return rolled;
}

static uint32_t spin(void) {
    uint32_t index;
    check(oddsmith_round_table_roll(wheel, stream, &index));
    return index;
}

static uint64_t rolls(void) {
    uint64_t sum = 0;
    for (int i = 0; i < BATCH; i++) sum += roll()->index;
    return sum;
}

static uint64_t swings(void) {
    uint64_t sum = 0;
    for (int i = 0; i < BATCH; i++) sum += swing(i)->index;
    return sum;
}

static uint64_t spins(void) {
    uint64_t sum = 0;
    for (int i = 0; i < BATCH; i++) sum += spin();
    return sum;
}

static uint64_t batch(void) {
    check(oddsmith_table_roll_into(table, player, indices, BATCH));
    return indices[BATCH - 1];
}

static uint64_t round_batch(void) {
    check(oddsmith_round_table_roll_into(wheel, stream, indices, BATCH));
    return indices[BATCH - 1];
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static void timed(uint64_t (*work)(void)) {
    double least = INFINITY;
    uint64_t sum = 0;
    for (uint64_t rounds = number(); rounds > 0; rounds--) {
        double started = nanoseconds();
        for (int i = 0; i < BATCHES; i++) sum += work();
        double took = nanoseconds() - started;
        if (took < least) least = took;
    }
    printf("%.2f %" PRIu64 "\n", least / (BATCHES * BATCH), sum);
}

// A step of the round table, which rolls from the player's stream.
static void round_step(const char *name) {
    check(oddsmith_player_stream(player, &stream));
    if (!strcmp(name, "time-round")) timed(spins);
    else if (!strcmp(name, "time-round-batch")) timed(round_batch);
    else {
        require(!strcmp(name, "round"), "there is no such step");
        printf("%" PRIu32 "\n", spin());
        round_batch();
        show_indices();
    }
    check(oddsmith_player_set_stream(player, stream));
    oddsmith_stream_free(stream);
}

static void step(const char *name) {
    if (!strcmp(name, "set")) choose_pair(oddsmith_builder_set);
    else if (!strcmp(name, "buff")) check(oddsmith_builder_buff(builder, word()));
    else if (!strcmp(name, "pin")) choose_pair(oddsmith_builder_pin);
    else if (!strcmp(name, "adjust")) choose_pair(oddsmith_builder_adjust);
    else if (!strcmp(name, "table")) choose_table();
    else if (!strcmp(name, "vary")) choose_stat();
    else if (!strcmp(name, "seed")) seed();
    else if (!strcmp(name, "save")) save();
    else if (!strcmp(name, "restore")) restore();
    else if (!strcmp(name, "odds")) show_odds();
    else if (!strcmp(name, "roll")) for (uint64_t left = number(); left > 0; left--) show(roll());
    else if (!strcmp(name, "swing")) for (int i = 0; i < BATCH; i++) show(swing(i));
    else if (!strcmp(name, "batch")) batch(), show_indices();
    else if (!strcmp(name, "time-roll")) timed(rolls);
    else if (!strcmp(name, "time-swing")) timed(swings);
    else if (!strcmp(name, "time-batch")) timed(batch);
    else round_step(name);
}

int main(int argc, char **argv) {
    require(argc > 1, "usage: replay FILE STEP...");
    char own[BUFSIZ], included[BUFSIZ];
    const void *bytes;
    size_t length;
    require(read_file(own, argv[1], &bytes, &length), "cannot read the rules");
    check(oddsmith_rules_load_with(argv[1], bytes, length, read_file, included, &rules));
    check(oddsmith_builder_new(rules, &builder));
    check(oddsmith_player_new(0, 0, &player));
    OddsmithRoundTable *plain;
    check(oddsmith_round_table_new((const int64_t[]){20, 5, 30, 45}, 4, &plain));
    check(oddsmith_round_table_adjust(plain, 0, "70%", &wheel));
    for (int i = 0; i < BATCH; i++) bases[i] = (OddsmithFraction){i % 100, 100};
    for (words = argv + 2; *words;) step(word());
    return EXIT_SUCCESS;
}
