/*
 * Blobs: position-independent objects that begin with a header of offsets from their own start.
 * Skeletons, clips, destinations and meshes are blobs, so an asset stores them as they are.
 * A blob is aligned to ULNA_BLOB_ALIGNMENT, and its unused bytes are zero.
 */
#ifndef ULNA_BLOB_H
#define ULNA_BLOB_H

#include "runtime/base/error.h"

#include <string.h>

#define ULNA_BLOB_ALIGNMENT 8

#define ULNA_AT(type, base, offset) ((type *)ulna_at(base, offset))
#define ULNA_CONST_AT(type, base, offset) ((const type *)ulna_const_at(base, offset))

static inline void *ulna_at(void *base, uint64_t offset) {
    return (char *)base + offset;
}

static inline const void *ulna_const_at(const void *base, uint64_t offset) {
    return (const char *)base + offset;
}

static inline uint64_t ulna_round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/*
 * Lays out an array at the end of a blob and returns its offset. The offset is only meaningful
 * if the final size fits in 32 bits; the size itself saturates far above that.
 */
static inline uint32_t ulna_blob_reserve(uint64_t *size, uint64_t count, uint64_t element_size,
                                         uint64_t alignment) {
    const uint64_t huge = UINT64_C(1) << 48;
    const uint64_t offset = ulna_round_up(*size, alignment);
    const bool overflows = offset >= huge || (element_size && count > huge / element_size);
    *size = overflows ? huge : offset + count * element_size;
    return (uint32_t)offset;
}

#define ULNA_RESERVE(size, count, type) ulna_blob_reserve(size, count, sizeof(type), _Alignof(type))

/* Whether an array lies within a blob of `size` bytes, and is aligned. */
static inline bool ulna_blob_holds(uint64_t size, uint64_t offset, uint64_t count,
                                   uint64_t element_size, uint64_t alignment) {
    return offset <= size && offset % alignment == 0 &&
           (element_size == 0 || count <= (size - offset) / element_size);
}

#define ULNA_HOLDS(size, offset, count, type)                                                      \
    ulna_blob_holds(size, offset, count, sizeof(type), _Alignof(type))

/*
 * Strings lie in a pool that ends with a zero, so that any offset into the pool is a terminated
 * string and checking one takes constant time.
 */
typedef struct ulna_strings {
    uint32_t offset;
    uint32_t size;
} ulna_strings;

static inline bool ulna_strings_valid(const void *blob, uint64_t size, ulna_strings pool) {
    return pool.size > 0 && ULNA_HOLDS(size, pool.offset, pool.size, char) &&
           *ULNA_CONST_AT(char, blob, (uint64_t)pool.offset + pool.size - 1) == '\0';
}

static inline const char *ulna_strings_get(const void *blob, ulna_strings pool, uint32_t string) {
    return ULNA_CONST_AT(char, blob, (uint64_t)pool.offset + string);
}

/* What a string adds to a pool. A pool starts at size 1, with "", which NULL shares. */
static inline uint64_t ulna_strings_cost(const char *text) {
    return text && *text ? strlen(text) + 1 : 0;
}

/* Appends to a zeroed pool that has room, and returns the string's offset within it. */
static inline uint32_t ulna_strings_add(void *blob, ulna_strings *pool, const char *text) {
    if (!text || !*text) {
        return 0;
    }
    const size_t size = strlen(text) + 1;
    const uint32_t string = pool->size;
    memcpy(ulna_at(blob, (uint64_t)pool->offset + string), text, size);
    pool->size += (uint32_t)size;
    return string;
}

/* Checks the memory that a caller gave for `what`, an object of `needed` bytes. */
ulna_result ulna_check_memory(const char *what, const void *memory, size_t size, uint64_t needed,
                              ulna_error *error);

/* Whether no float is an infinity or a NaN. */
bool ulna_all_finite(const float *values, size_t count);

#endif
