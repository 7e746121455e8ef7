#include "import/gltf/buffers.h"

#include "import/base/letters.h"
#include "import/gltf/steps.h"
#include "import/model/base64.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A percent sign that begins no escape stands for itself. Returns the size, before the zero. */
static size_t decode_percents(const char *text, char *decoded) {
    size_t size = 0;
    for (; *text; text++) {
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            const char digits[] = {text[1], text[2], '\0'};
            decoded[size++] = (char)strtol(digits, NULL, 16);
            text += 2;
        } else {
            decoded[size++] = *text;
        }
    }
    decoded[size] = '\0';
    return size;
}

bool ulna_gltf_is_data_uri(const char *uri) {
    return ulna_starts_with_word(uri, "data:");
}

static ulna_result load_data_uri(const char *uri, ulna_arena *arena, gltf_span *bytes,
                                 ulna_error *error) {
    static const char marker[] = ";base64,";
    const size_t header = strcspn(uri, ",") + 1, marker_length = sizeof marker - 1;
    if (!uri[header - 1]) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its data URI has no comma");
    }
    const char *text = uri + header;
    if (header >= marker_length && ulna_starts_with_word(text - marker_length, marker)) {
        return ulna_base64_decode(text, strlen(text), arena, &bytes->data, &bytes->size, error);
    }
    char *decoded = ULNA_NEW(arena, strlen(text) + 1, char, error);
    if (!decoded) {
        return ulna_failure(error);
    }
    *bytes = (gltf_span){(const unsigned char *)decoded, decode_percents(text, decoded)};
    return ULNA_OK;
}

static ulna_result decode_path(const gltf_document *doc, const char *uri, const char **decoded) {
    ulna_error *error = doc->source->error;
    if (ulna_starts_with_word(uri, "file:///")) {
        uri += strlen("file://");
    } else if (strstr(uri, "://")) {
        return ULNA_FAIL(error, ULNA_ERROR_FILE,
                         "\"%.160s\" is a web address; ulna reads local files only", uri);
    }
    char *path = ULNA_NEW(doc->source->scratch, strlen(uri) + 1, char, error);
    if (!path) {
        return ulna_failure(error);
    }
    const size_t length = decode_percents(uri, path);
    if (strlen(path) != length) {
        return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND, "\"%.160s\": no such file", uri);
    }
    for (char *separator = path; (separator = strchr(separator, '\\'));) {
        *separator = '/';
    }
    *decoded = path;
    return ULNA_OK;
}

ulna_result ulna_gltf_load_uri(const gltf_document *doc, const char *uri, ulna_arena *arena,
                               gltf_span *bytes) {
    if (ulna_gltf_is_data_uri(uri)) {
        return load_data_uri(uri, arena, bytes, doc->source->error);
    }
    const char *path = NULL;
    const ulna_result result = decode_path(doc, uri, &path);
    return result ? result : ulna_source_load(doc->source, path, arena, &bytes->data, &bytes->size);
}

static void note_files(gltf_document *doc, const char *table) {
    const json_t *list = json_object_get(doc->root, table);
    for (size_t i = 0; i < json_array_size(list) && ulna_gltf_ok(doc); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(list, i), "uri"));
        if (uri && !ulna_gltf_is_data_uri(uri)) {
            const char *path = NULL;
            ulna_result result = decode_path(doc, uri, &path);
            result = result ? result : ulna_source_mention(doc->source, path);
            ulna_gltf_take(doc, result == ULNA_ERROR_MEMORY ? result : ULNA_OK);
        }
    }
}

void ulna_gltf_note_unread_files(gltf_document *doc) {
    note_files(doc, "buffers");
    note_files(doc, "images");
}

static gltf_span load_buffer(gltf_document *doc, const json_t *buffer, bool is_first) {
    const char *uri = ulna_gltf_text(doc, buffer, "uri");
    const uint32_t length = ulna_gltf_integer(doc, buffer, "byteLength", GLTF_REQUIRED);
    gltf_span bytes = is_first && !uri ? doc->binary_chunk : (gltf_span){0};
    if (uri && ulna_gltf_ok(doc)) {
        ulna_gltf_take(doc, ulna_gltf_load_uri(doc, uri, doc->source->scratch, &bytes));
    }
    if (!bytes.data) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "it has no \"uri\", and no binary chunk holds it");
    } else if (bytes.size < length) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%.160s is truncated: it has %zu bytes of %u",
                       uri && !ulna_gltf_is_data_uri(uri) ? uri : "its data", bytes.size, length);
    }
    return ulna_gltf_ok(doc) ? (gltf_span){bytes.data, length} : (gltf_span){0};
}

gltf_span ulna_gltf_buffer_range(gltf_document *doc, const json_t *object) {
    const uint32_t index = ulna_gltf_reference(doc, object, "buffer", "buffers", true);
    const uint32_t offset = ulna_gltf_integer(doc, object, "byteOffset", 0);
    const uint32_t length = ulna_gltf_integer(doc, object, "byteLength", GLTF_REQUIRED);
    if (!ulna_gltf_ok(doc)) {
        return (gltf_span){0};
    }
    gltf_span *buffer = &doc->buffers[index];
    if (!buffer->data) {
        const json_t *json = ulna_gltf_entry(doc, json_object_get(doc->root, "buffers"), index);
        *buffer = load_buffer(doc, json, index == 0);
        ulna_gltf_leave(doc, "buffer", index, json);
    }
    if ((uint64_t)offset + length > buffer->size) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                       "%u bytes from byte %u run past the %zu bytes of buffer %u", length, offset,
                       buffer->size, index);
    }
    return ulna_gltf_ok(doc) ? (gltf_span){buffer->data + offset, length} : (gltf_span){0};
}

gltf_span ulna_gltf_view(gltf_document *doc, const json_t *object, uint32_t *stride) {
    const uint32_t index = ulna_gltf_reference(doc, object, "bufferView", "bufferViews", true);
    if (!ulna_gltf_ok(doc)) {
        return (gltf_span){0};
    }
    const json_t *json = ulna_gltf_entry(doc, json_object_get(doc->root, "bufferViews"), index);
    gltf_span *view = &doc->views[index];
    if (!view->data) {
        *view = ulna_gltf_decompress_view(doc, json);
    }
    if (!view->data) {
        *view = ulna_gltf_buffer_range(doc, json);
    }
    if (stride) {
        *stride = ulna_gltf_integer(doc, json, "byteStride", 0);
    }
    return ulna_gltf_leave(doc, "buffer view", index, json) ? *view : (gltf_span){0};
}
