/* The baseline: Banker's and Player's wins in plain C, with one product of six factors for each
   multiset. It shares no code with the engine. Its 64-bit counts hold up to 31 decks. */
#include <stdint.h>
#include <stdlib.h>

enum { MULTISETS = 5005, KEYS = 1000000 };
static uint32_t wins[KEYS][2]; /* by a multiset's cards in sorted order */
static struct { uint8_t at[6]; uint32_t banker, player; } terms[MULTISETS];
static int found;

static int banker_draws(int total, int third) {
    if (third < 0) return total <= 5;
    if (total <= 2) return 1;
    if (total == 3) return third != 8;
    return total <= 6 && third >= 2 * total - 6 && third <= 7;
}

static int ascending(const void *a, const void *b) { return *(int *)a - *(int *)b; }

void prepare(void) {
    if (found) return;
    for (int code = 0; code < KEYS; code++) {
        int c[6], next = 4, third = -1, key = 0;
        for (int i = 0, x = code; i < 6; i++, x /= 10) c[i] = x % 10;
        int p = (c[0] + c[2]) % 10, b = (c[1] + c[3]) % 10;
        if (p < 8 && b < 8) {
            if (p <= 5) third = c[next++], p = (p + third) % 10;
            if (banker_draws(b, third)) b = (b + c[next]) % 10;
        }
        qsort(c, 6, sizeof *c, ascending);
        for (int i = 0; i < 6; i++) key = key * 10 + c[i];
        if (p != b) wins[key][p > b]++;
    }
    for (int key = 0; key < KEYS; key++) {
        if (!wins[key][0] && !wins[key][1]) continue;
        int seen[10] = {0};
        for (int i = 0, x = key; i < 6; i++, x /= 10)
            terms[found].at[i] = x % 10 * 6 + seen[x % 10]++;
        terms[found].banker = wins[key][0], terms[found++].player = wins[key][1];
    }
}

/* Fills out[shoe] with Banker's and Player's wins, from counts[shoe] by value, 0 to 9. */
void count(const uint64_t (*counts)[10], int64_t shoes, uint64_t (*out)[2]) {
    for (int64_t s = 0; s < shoes; s++) {
        uint64_t left[60], banker = 0, player = 0;
        for (int i = 0; i < 60; i++) left[i] = counts[s][i / 6] - i % 6;
        for (int t = 0; t < found; t++) {
            uint64_t ways = 1;
            for (int i = 0; i < 6; i++) ways *= left[terms[t].at[i]];
            banker += ways * terms[t].banker, player += ways * terms[t].player;
        }
        out[s][0] = banker, out[s][1] = player;
    }
}
