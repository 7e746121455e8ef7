#include "import/gltf/document.h"

#include "import/base/limits.h"
#include "import/gltf/pointer.h"
#include "import/model/check.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Meshopt packs 64 bytes into one at best, and a byte can become a float, in a few copies. */
enum { FREE_UNPACKED_SIZE = 64 << 20, MAX_KEY_LENGTH = 1023 };

bool ulna_gltf_fail(gltf_document *doc, ulna_result code, const char *format, ...) {
    if (ulna_gltf_ok(doc)) {
        ulna_error *error = doc->source->error;
        doc->result = error->code = code;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

void ulna_gltf_warn(gltf_document *doc, const char *format, ...) {
    if (ulna_gltf_ok(doc)) {
        char text[2 * sizeof doc->source->error->message];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        doc->result = ulna_model_warn(doc->model, doc->source->error, "%s", text);
    }
}

bool ulna_gltf_take(gltf_document *doc, ulna_result result) {
    doc->result = ulna_gltf_ok(doc) ? result : doc->result;
    return ulna_gltf_ok(doc);
}

bool ulna_gltf_leave(gltf_document *doc, const char *kind, uint32_t index, const json_t *object) {
    return ulna_result_at(doc->result, doc->source->error, kind, index,
                          json_string_value(json_object_get(object, "name"))) == ULNA_OK;
}

bool ulna_gltf_spend(gltf_document *doc, uint64_t size) {
    doc->unpacked_size += size;
    const uint64_t input_size = ulna_source_total_size(doc->source);
    if (doc->unpacked_size > FREE_UNPACKED_SIZE + ULNA_MAX_EXPANSION * input_size) {
        ulna_gltf_fail(doc, ULNA_ERROR_LIMIT,
                       "%llu bytes of input would unpack to %llu, past the limit of %d times",
                       (unsigned long long)input_size, (unsigned long long)doc->unpacked_size,
                       ULNA_MAX_EXPANSION);
    }
    return ulna_gltf_ok(doc);
}

void *ulna_gltf_allocate(gltf_document *doc, ulna_arena *arena, uint64_t count, size_t size) {
    if (!ulna_gltf_spend(doc, count * size)) {
        return NULL;
    }
    void *memory = ulna_arena_allocate(arena, count, size, doc->source->error);
    doc->result = memory ? ULNA_OK : ulna_failure(doc->source->error);
    return memory;
}

json_t *ulna_gltf_map_create(gltf_document *doc) {
    json_t *map = json_object();
    if (!map) {
        ulna_gltf_fail(doc, ULNA_ERROR_MEMORY, "out of memory");
    }
    return map;
}

uint32_t ulna_gltf_map_get(const json_t *map, const char *key) {
    const json_t *index = json_object_get(map, key);
    return index ? (uint32_t)json_integer_value(index) : ULNA_NONE;
}

void ulna_gltf_map_put(gltf_document *doc, json_t *map, const char *key, uint32_t index) {
    if (json_object_set_new_nocheck(map, key, json_integer(index)) != 0) {
        ulna_gltf_fail(doc, ULNA_ERROR_MEMORY, "out of memory");
    }
}

void ulna_gltf_unescape(const char *escaped, size_t length, char *key) {
    for (size_t i = 0; i < length; i++) {
        if (escaped[i] == '~' && i + 1 < length && strchr("01", escaped[i + 1])) {
            *key++ = escaped[++i] == '0' ? '~' : '/';
        } else {
            *key++ = escaped[i];
        }
    }
    *key = '\0';
}

static json_t *find_child(const json_t *parent, const char *escaped, size_t length) {
    if (json_is_array(parent)) {
        uint32_t index = 0;
        return ulna_gltf_pointer_index(escaped, &index) == escaped + length
                   ? json_array_get(parent, index)
                   : NULL;
    }
    if (length > MAX_KEY_LENGTH) {
        return NULL;
    }
    char key[MAX_KEY_LENGTH + 1];
    ulna_gltf_unescape(escaped, length, key);
    return json_object_get(parent, key);
}

json_t *ulna_gltf_find(const json_t *object, const char *path) {
    json_t *value = path[0] == '/' ? NULL : json_object_get(object, path);
    while (path[0] == '/' && object) {
        const size_t length = strcspn(++path, "/");
        object = value = find_child(object, path, length);
        path += length;
    }
    return json_is_null(value) ? NULL : value;
}

static void fail_field(gltf_document *doc, const char *path, const char *problem) {
    ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "\"%s\" %s", path + (path[0] == '/'), problem);
}

static json_t *find_typed(gltf_document *doc, const json_t *object, const char *path,
                          json_type type, const char *problem) {
    json_t *value = ulna_gltf_find(object, path);
    if (value && json_typeof(value) != type) {
        fail_field(doc, path, problem);
    }
    return ulna_gltf_ok(doc) ? value : NULL;
}

json_t *ulna_gltf_object(gltf_document *doc, const json_t *object, const char *path) {
    return find_typed(doc, object, path, JSON_OBJECT, "must be an object");
}

json_t *ulna_gltf_list(gltf_document *doc, const json_t *object, const char *path,
                       uint32_t *count) {
    json_t *list = find_typed(doc, object, path, JSON_ARRAY, "must be a list");
    *count = (uint32_t)json_array_size(list);
    return list;
}

const char *ulna_gltf_text(gltf_document *doc, const json_t *object, const char *path) {
    return json_string_value(find_typed(doc, object, path, JSON_STRING, "must be a string"));
}

bool ulna_gltf_flag(gltf_document *doc, const json_t *object, const char *path, bool fallback) {
    const json_t *value = ulna_gltf_find(object, path);
    if (value && !json_is_boolean(value)) {
        fail_field(doc, path, "must be true or false");
    }
    return value ? json_is_true(value) : fallback;
}

static bool is_whole(const json_t *value) {
    return json_is_number(value) && json_number_value(value) == floor(json_number_value(value));
}

uint32_t ulna_gltf_integer(gltf_document *doc, const json_t *object, const char *path,
                           uint32_t fallback) {
    const json_t *value = ulna_gltf_find(object, path);
    const double number = json_number_value(value);
    if (is_whole(value) && number >= 0 && number < GLTF_REQUIRED) {
        return (uint32_t)number;
    }
    if (value || fallback == GLTF_REQUIRED) {
        fail_field(doc, path, value ? "must be a whole number, from 0 to 4 billion" : "is missing");
        return 0;
    }
    return fallback;
}

uint32_t ulna_gltf_choice(gltf_document *doc, const json_t *object, const char *path,
                          const char *const *names, uint32_t fallback) {
    const char *text = ulna_gltf_text(doc, object, path);
    for (uint32_t i = 0; text && names[i]; i++) {
        if (strcmp(text, names[i]) == 0) {
            return i;
        }
    }
    if (text) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "\"%.60s\" is not a known %s", text, path);
    } else if (fallback == GLTF_REQUIRED) {
        fail_field(doc, path, "is missing");
    }
    return fallback == GLTF_REQUIRED ? 0 : fallback;
}

float ulna_gltf_float(const json_t *number) {
    return (float)fmax(-FLT_MAX, fmin(json_number_value(number), FLT_MAX));
}

void ulna_gltf_floats(gltf_document *doc, const json_t *object, const char *path, float *values,
                      uint32_t count) {
    const json_t *value = ulna_gltf_find(object, path);
    for (uint32_t i = 0; value && i < count; i++) {
        const json_t *number = count == 1 ? value : json_array_get(value, i);
        if (!json_is_number(number) || json_array_size(value) > count) {
            char problem[48];
            snprintf(problem, sizeof problem, "must be a list of %u numbers", count);
            fail_field(doc, path, count == 1 ? "must be a number" : problem);
            return;
        }
        values[i] = ulna_gltf_float(number);
    }
}

uint32_t ulna_gltf_index(gltf_document *doc, const json_t *value, const char *what,
                         const char *table) {
    const size_t count = json_array_size(ulna_gltf_find(doc->root, table));
    const double number = json_number_value(value);
    if (!is_whole(value)) {
        fail_field(doc, what, value ? "must be an index" : "is missing");
    } else if (number < 0 || number >= (double)count) {
        const char *last_slash = strrchr(table, '/');
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "\"%s\": index %.0f is out of range (%zu %s)",
                       what + (what[0] == '/'), number, count, last_slash ? last_slash + 1 : table);
    }
    return ulna_gltf_ok(doc) ? (uint32_t)number : ULNA_NONE;
}

uint32_t ulna_gltf_reference(gltf_document *doc, const json_t *object, const char *path,
                             const char *table, bool required) {
    const json_t *value = ulna_gltf_find(object, path);
    return value || required ? ulna_gltf_index(doc, value, path, table) : ULNA_NONE;
}

json_t *ulna_gltf_entry(gltf_document *doc, const json_t *list, uint32_t index) {
    json_t *entry = json_array_get(list, index);
    if (!json_is_object(entry)) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "it must be an object");
    }
    return ulna_gltf_ok(doc) ? entry : NULL;
}

const char *ulna_gltf_copy_name(gltf_document *doc, const json_t *name) {
    const size_t length = json_string_length(name);
    char *copy = length ? GLTF_NEW(doc, doc->model->arena, length + 1, char) : NULL;
    return copy ? memcpy(copy, json_string_value(name), length) : "";
}

void *ulna_gltf_read_table(gltf_document *doc, const char *table, const char *kind,
                           size_t item_size, gltf_entry_reader *read, uint32_t *count) {
    const json_t *list = ulna_gltf_list(doc, doc->root, table, count);
    if (*count > ULNA_MAX_OBJECTS) {
        ulna_gltf_fail(doc, ULNA_ERROR_LIMIT, "the %s count of %u is past the limit of %u", kind,
                       *count, ULNA_MAX_OBJECTS);
    }
    char *items = ulna_gltf_allocate(doc, doc->model->arena, *count, item_size);
    for (uint32_t i = 0; i < *count && ulna_gltf_ok(doc); i++) {
        const json_t *json = ulna_gltf_entry(doc, list, i);
        if (json) {
            read(doc, json, items + i * item_size);
        }
        ulna_arena_release(&doc->temporary);
        ulna_gltf_leave(doc, kind, i, json);
    }
    return items;
}
