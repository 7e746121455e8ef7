/* Numbering keys of a few words. meshoptimizer's call for this allocates, and compares by bytes. */
#ifndef ULNA_IMPORT_MESHLETS_DISTINCT_H
#define ULNA_IMPORT_MESHLETS_DISTINCT_H

#include <stdint.h>
#include <string.h>

/* Entries in the table for so many keys. */
#define DISTINCT_TABLE_SIZE(count) (2 * (size_t)(count))

/*
 * Numbers keys in the order in which they first appear, and returns how many differ. `table` is
 * zeroed scratch.
 */
static inline uint32_t number_distinct(const void *keys, size_t key_size, uint32_t count,
                                       uint32_t *table, uint32_t *numbers) {
    const uint64_t size = DISTINCT_TABLE_SIZE(count);
    const char *bytes = keys;
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *key = bytes + i * key_size;
        uint32_t hash = 0;
        for (size_t offset = 0; offset < key_size; offset += sizeof hash) {
            uint32_t word;
            memcpy(&word, key + offset, sizeof word);
            hash = ((hash ^ hash >> 15) + word) * 0x9E3779B1U;
        }
        uint64_t at = hash * size >> 32;
        while (table[at] && memcmp(bytes + (table[at] - 1) * key_size, key, key_size) != 0) {
            at = at + 1 < size ? at + 1 : 0;
        }
        numbers[i] = table[at] ? numbers[table[at] - 1] : distinct++;
        table[at] = i + 1;
    }
    return distinct;
}

#endif
