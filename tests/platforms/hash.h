/* FNV-1a over 32-bit words, and the random numbers of the programs that print one. */
#ifndef HASH_H
#define HASH_H

#include <stdint.h>
#include <string.h>

#define HASH_START UINT64_C(0xCBF29CE484222325)

static inline uint64_t hash_words(uint64_t hash, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x100000001B3);
        hash ^= hash >> 32; /* Or two flipped signs could cancel. */
    }
    return hash;
}

static inline uint32_t next_random(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

#endif
