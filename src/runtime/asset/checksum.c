/*
 * Words are dealt to independent lanes, which keeps the multiplier busy and needs no vector code.
 * Every step can be undone, so damage within one word always changes the sum.
 */
#include "runtime/asset/container.h"

enum { LANES = 8 };

/* Multiplying the word first spreads it, so that a few flipped bits cannot cancel earlier ones. */
static uint64_t absorb(uint64_t state, uint64_t word) {
    const uint64_t sum = state + word * UINT64_C(0x9E3779B97F4A7C15);
    return (sum << 29 | sum >> 35) * UINT64_C(0xBB67AE8584CAA73B);
}

uint64_t ulna_asset_checksum(const ulna_asset *asset) {
    const size_t start = offsetof(ulna_asset, size);
    const size_t count = (asset->size - start) / sizeof(uint64_t);
    const char *next = ulna_const_at(asset, start);
    uint64_t lanes[LANES] = {1, 2, 3, 4, 5, 6, 7, 8};
    uint64_t word;
    for (size_t round = 0; round < count / LANES; round++) {
        for (int lane = 0; lane < LANES; lane++, next += sizeof word) {
            memcpy(&word, next, sizeof word);
            lanes[lane] = absorb(lanes[lane], word);
        }
    }
    uint64_t sum = count;
    for (int lane = 0; lane < LANES; lane++) {
        sum = absorb(sum, lanes[lane]);
    }
    for (size_t left = count % LANES; left > 0; left--, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        sum = absorb(sum, word);
    }
    return sum;
}
