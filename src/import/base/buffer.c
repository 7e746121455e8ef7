#include "import/base/buffer.h"

#include "import/base/limits.h"
#include "runtime/base/blob.h"

#include <stdlib.h>

void *ulna_grow_aligned(void *data, size_t used, size_t capacity) {
    void *larger = aligned_alloc(ULNA_BEST_ALIGNMENT, ulna_round_up(capacity, ULNA_BEST_ALIGNMENT));
    if (larger && data) {
        memcpy(larger, data, used);
        free(data);
    }
    return larger;
}

static ulna_result make_room(ulna_buffer *buffer, size_t size) {
    if (size > ULNA_MAX_FILE_SIZE - buffer->size) {
        return ULNA_ERROR_LIMIT;
    }
    const size_t needed = buffer->size + size;
    if (needed > buffer->capacity) {
        const size_t capacity = needed + needed / 2;
        unsigned char *data = ulna_grow_aligned(buffer->data, buffer->size, capacity);
        if (!data) {
            return ULNA_ERROR_MEMORY;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return ULNA_OK;
}

uint32_t ulna_buffer_append(ulna_buffer *buffer, const void *bytes, size_t size) {
    const size_t offset = buffer->size;
    if (buffer->failure == ULNA_OK) {
        buffer->failure = make_room(buffer, size);
    }
    if (buffer->failure == ULNA_OK && size > 0) {
        if (bytes) {
            memcpy(buffer->data + offset, bytes, size);
        } else {
            memset(buffer->data + offset, 0, size);
        }
        buffer->size += size;
    }
    return (uint32_t)offset;
}

uint32_t ulna_buffer_align(ulna_buffer *buffer, size_t alignment) {
    ulna_buffer_append(buffer, NULL, ulna_round_up(buffer->size, alignment) - buffer->size);
    return (uint32_t)buffer->size;
}

void ulna_buffer_patch(ulna_buffer *buffer, size_t offset, const void *bytes, size_t size) {
    if (buffer->failure == ULNA_OK) {
        memcpy(buffer->data + offset, bytes, size);
    }
}

void ulna_buffer_absorb(ulna_buffer *buffer, ulna_buffer *other) {
    if (other->failure != ULNA_OK) {
        buffer->failure = other->failure;
    }
    ulna_buffer_append(buffer, other->data, other->size);
    free(other->data);
    *other = (ulna_buffer){0};
}

ulna_result ulna_buffer_finish(ulna_buffer *buffer, ulna_bytes *bytes, ulna_error *error) {
    const ulna_buffer finished = *buffer;
    *buffer = (ulna_buffer){0};
    if (finished.failure == ULNA_OK) {
        *bytes = (ulna_bytes){finished.data, finished.size};
        return ULNA_OK;
    }
    free(finished.data);
    if (finished.failure == ULNA_ERROR_LIMIT) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the file would be larger than the limit of %d GiB; split the model",
                         (int)(ULNA_MAX_FILE_SIZE >> 30));
    }
    return ULNA_FAIL(error, finished.failure, "out of memory, after writing %zu bytes",
                     finished.size);
}
