/* The baseline: Banker, Player and Tie in plain C, with one product for each multiset.
   It shares no code with the engine. Its 64-bit counts hold up to 31 decks. */
#include <stdint.h>
#include <string.h>

enum { MULTISETS = 5005 };
static uint8_t exponent[MULTISETS][10];
static uint64_t orderings[MULTISETS][3];
static int found;

static int banker_draws(int total, int third) {
    if (third < 0) return total <= 5;
    return total <= 2 || (total == 3 && third != 8) || (total == 4 && third >= 2 && third <= 7) ||
           (total == 5 && third >= 4 && third <= 7) || (total == 6 && third >= 6 && third <= 7);
}

static int winner(const int *card) {
    int player = (card[0] + card[2]) % 10, banker = (card[1] + card[3]) % 10, next = 4, third = -1;
    if (player < 8 && banker < 8) {
        if (player <= 5) player = (player + (third = card[next++])) % 10;
        if (banker_draws(banker, third)) banker = (banker + card[next]) % 10;
    }
    return banker > player ? 0 : player > banker ? 1 : 2;
}

void prepare(void) {
    static int place[1000000]; /* 1 + the multiset's number, by its cards in sorted order */
    if (found) return;
    for (int sequence = 0; sequence < 1000000; sequence++) {
        int card[6], sorted = 0;
        uint8_t held[10] = {0};
        for (int i = 0, rest = sequence; i < 6; i++, rest /= 10) held[card[i] = rest % 10]++;
        for (int value = 0; value < 10; value++)
            for (int i = 0; i < held[value]; i++) sorted = sorted * 10 + value;
        if (!place[sorted]) {
            memcpy(exponent[found], held, 10);
            place[sorted] = ++found;
        }
        orderings[place[sorted] - 1][winner(card)]++;
    }
}

void count(const int64_t *counts, int64_t shoes, uint64_t *out) {
    for (int64_t shoe = 0; shoe < shoes; shoe++) {
        uint64_t falling[10][7], sum[3] = {0};
        for (int value = 0; value < 10; value++) {
            falling[value][0] = 1;
            for (int k = 1; k <= 6; k++)
                falling[value][k] = falling[value][k - 1] * (counts[shoe * 10 + value] - k + 1);
        }
        for (int m = 0; m < MULTISETS; m++) {
            uint64_t product = 1;
            for (int value = 0; value < 10; value++) product *= falling[value][exponent[m][value]];
            for (int result = 0; result < 3; result++) sum[result] += orderings[m][result] * product;
        }
        memcpy(out + 3 * shoe, sum, sizeof sum);
    }
}
