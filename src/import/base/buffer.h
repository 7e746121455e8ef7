/* The bytes of a file being written. A failure sticks, so only the end needs to be checked. */
#ifndef ULNA_BUFFER_H
#define ULNA_BUFFER_H

#include "runtime/base/error.h"
#include "ulna/import.h"

/* All zeros is an empty buffer. */
typedef struct ulna_buffer {
    unsigned char *data;
    size_t size;
    size_t capacity;
    ulna_result failure;
} ulna_buffer;

/* Like realloc, but keeps the first `used` bytes alone, and aligns to ULNA_BEST_ALIGNMENT. */
void *ulna_grow_aligned(void *data, size_t used, size_t capacity);

/* Appends `size` bytes, or zeros if `bytes` is NULL, and returns their offset. */
uint32_t ulna_buffer_append(ulna_buffer *buffer, const void *bytes, size_t size);

/* Appends zeros up to a multiple of `alignment`, and returns the new size. */
uint32_t ulna_buffer_align(ulna_buffer *buffer, size_t alignment);

/* Overwrites bytes that were appended before. */
void ulna_buffer_patch(ulna_buffer *buffer, size_t offset, const void *bytes, size_t size);

/* Appends all of `other`, or takes on its failure, and frees it. */
void ulna_buffer_absorb(ulna_buffer *buffer, ulna_buffer *other);

/* Hands the bytes over, or frees them and reports the failure. */
ulna_result ulna_buffer_finish(ulna_buffer *buffer, ulna_bytes *bytes, ulna_error *error);

#endif
