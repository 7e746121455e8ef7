#include "import/base/arena.h"

#include "import/base/limits.h"
#include "runtime/base/blob.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define ULNA_CLANG_ASAN
#endif
#endif

/* Under AddressSanitizer every piece is a chunk of its own, so that overruns show. */
#if defined(__SANITIZE_ADDRESS__) || defined(ULNA_CLANG_ASAN)
enum { SHARED_CHUNK_SIZE = 0 };
#else
enum { SHARED_CHUNK_SIZE = 64 << 10 };
#endif

typedef struct ulna_chunk {
    struct ulna_chunk *next;
    _Alignas(ULNA_ALIGNMENT) char bytes[];
} ulna_chunk;

void ulna_arena_release(ulna_arena *arena) {
    while (arena->chunks) {
        ulna_chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (ulna_arena){0};
}

static char *add_chunk(ulna_arena *arena, size_t size, bool zeroed, ulna_error *error) {
    ulna_chunk *chunk = zeroed ? calloc(1, sizeof *chunk + size) : malloc(sizeof *chunk + size);
    if (!chunk) {
        ulna_error_set(error, ULNA_ERROR_MEMORY, "out of memory, asking for %zu bytes", size);
        return NULL;
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

static void *allocate(ulna_arena *arena, size_t count, size_t size, bool zeroed,
                      ulna_error *error) {
    if (size && count > (ULNA_MAX_ARENA_SIZE - arena->total) / size) {
        ulna_error_set(error, ULNA_ERROR_LIMIT,
                       "this needs more than the limit of %d GiB of memory",
                       (int)(ULNA_MAX_ARENA_SIZE >> 30));
        return NULL;
    }
    arena->total += count * size;
    if (count * size >= SHARED_CHUNK_SIZE / 4 + 1 || SHARED_CHUNK_SIZE == 0) {
        return add_chunk(arena, count * size, zeroed, error);
    }
    const size_t padded = ulna_round_up(count * size, ULNA_ALIGNMENT);
    if (padded >= arena->room) {
        char *bytes = add_chunk(arena, SHARED_CHUNK_SIZE, true, error);
        if (!bytes) {
            return NULL;
        }
        arena->free = bytes;
        arena->room = SHARED_CHUNK_SIZE;
    }
    char *piece = arena->free;
    arena->free += padded;
    arena->room -= padded;
    return piece;
}

void *ulna_arena_allocate(ulna_arena *arena, size_t count, size_t size, ulna_error *error) {
    return allocate(arena, count, size, true, error);
}

void *ulna_arena_reserve(ulna_arena *arena, size_t count, size_t size, ulna_error *error) {
    return allocate(arena, count, size, false, error);
}

void *ulna_arena_copy(ulna_arena *arena, const void *items, size_t count, size_t size,
                      ulna_error *error) {
    void *copy = ulna_arena_allocate(arena, count, size, error);
    if (copy && count && size) {
        memcpy(copy, items, count * size);
    }
    return copy;
}

void *ulna_arena_grow(ulna_arena *arena, void *items, size_t count, size_t size,
                      ulna_error *error) {
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) != 0) {
        return items;
    }
    void *larger = ulna_arena_allocate(arena, count ? 2 * count : 1, size, error);
    if (larger && count) {
        memcpy(larger, items, count * size);
    }
    return larger;
}

char *ulna_arena_text(ulna_arena *arena, const char *text, size_t length, ulna_error *error) {
    char *copy = ULNA_NEW(arena, length + 1, char, error);
    if (copy && length) {
        memcpy(copy, text, length);
    }
    return copy;
}

char *ulna_arena_format(ulna_arena *arena, ulna_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = ULNA_NEW(arena, size, char, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}
