/* The importer's memory: allocated piece by piece, freed all at once. One thread to an arena. */
#ifndef ULNA_ARENA_H
#define ULNA_ARENA_H

#include "runtime/base/error.h"

/* All zeros is an empty arena. */
typedef struct ulna_arena {
    struct ulna_chunk *chunks;
    char *free;
    size_t room;
    uint64_t total;
} ulna_arena;

void ulna_arena_release(ulna_arena *arena);

/* Zeroed and aligned memory, not NULL even for no items. On failure NULL, with `error` filled. */
void *ulna_arena_allocate(ulna_arena *arena, size_t count, size_t size, ulna_error *error);

/* The same, but not always zeroed, for large arrays that are written before they are read. */
void *ulna_arena_reserve(ulna_arena *arena, size_t count, size_t size, ulna_error *error);

#define ULNA_NEW(arena, count, type, error)                                                        \
    ((type *)ulna_arena_allocate(arena, count, sizeof(type), error))

void *ulna_arena_copy(ulna_arena *arena, const void *items, size_t count, size_t size,
                      ulna_error *error);

/*
 * Makes room for item number `count` of an array that began as NULL and has only ever grown by
 * this call, one item at a time. Returns the array, which may have moved.
 */
void *ulna_arena_grow(ulna_arena *arena, void *items, size_t count, size_t size, ulna_error *error);

/* A terminated copy of `length` characters. */
char *ulna_arena_text(ulna_arena *arena, const char *text, size_t length, ulna_error *error);

char *ulna_arena_format(ulna_arena *arena, ulna_error *error, const char *format, ...)
    ULNA_PRINTF(3);

/* The code to return after a call that gave NULL or false has filled `error`. */
static inline ulna_result ulna_failure(const ulna_error *error) {
    return error && error->code != ULNA_OK ? error->code : ULNA_ERROR_MEMORY;
}

#endif
