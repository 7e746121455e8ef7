/* A growing array for work that repeats: emptied by zeroing `count`, it keeps its memory. */
#ifndef ULNA_FBX_BUFFER_H
#define ULNA_FBX_BUFFER_H

#include "runtime/base/error.h"

#include <stdlib.h>

/* All zeros is an empty buffer. */
typedef struct fbx_buffer {
    void *items;
    size_t count;
    size_t capacity;
} fbx_buffer;

/* Room for one more item, which is not cleared. On failure NULL, with `error` filled. */
static inline void *fbx_buffer_push(fbx_buffer *buffer, size_t size, ulna_error *error) {
    if (buffer->count == buffer->capacity) {
        const size_t capacity = buffer->capacity ? 2 * buffer->capacity : 256;
        void *items = realloc(buffer->items, capacity * size);
        if (!items) {
            ulna_error_set(error, ULNA_ERROR_MEMORY, "out of memory, asking for %zu bytes",
                           capacity * size);
            return NULL;
        }
        buffer->items = items;
        buffer->capacity = capacity;
    }
    return (char *)buffer->items + size * buffer->count++;
}

#define FBX_PUSH(buffer, type, error) ((type *)fbx_buffer_push(buffer, sizeof(type), error))

static inline void fbx_buffer_release(fbx_buffer *buffer) {
    free(buffer->items);
}

#endif
