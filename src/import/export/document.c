#include "import/export/document.h"

#include "import/gltf/document.h"
#include "import/gltf/format.h"
#include "runtime/base/blob.h"

#include <stdlib.h>

static void require(ulna_document *document, bool succeeded) {
    if (!succeeded && document->error->code == ULNA_OK) {
        ulna_error_set(document->error, ULNA_ERROR_MEMORY, "out of memory, writing glTF");
    }
}

void ulna_document_use_extension(ulna_document *document, const char *name, bool required) {
    require(document, json_object_set_new(document->extensions_used, name, json_null()) == 0);
    if (required) {
        require(document,
                json_object_set_new(document->extensions_required, name, json_null()) == 0);
    }
}

json_t *ulna_json_find(json_t *base, const char *pointer) {
    return *pointer ? ulna_gltf_find(base, pointer) : base;
}

/* Adds the missing objects along a pointer. A `leaf` is put at its end, and is not taken over. */
static json_t *walk(ulna_document *document, json_t *at, const char *pointer, json_t *leaf) {
    char *name = malloc(strlen(pointer) + 1);
    require(document, name != NULL);
    bool in_extensions = false, in_extras = false;
    at = name ? at : NULL;
    while (*pointer && at) {
        const size_t length = strcspn(++pointer, "/");
        ulna_gltf_unescape(pointer, length, name);
        pointer += length;
        const bool is_leaf = leaf && !*pointer;
        if (json_is_object(at) && (is_leaf || !json_object_get(at, name))) {
            json_t *added = is_leaf ? json_incref(leaf) : json_object();
            require(document, json_object_set_new(at, name, added) == 0);
            if (in_extensions && !in_extras) {
                ulna_document_use_extension(document, name, false);
            }
        }
        in_extensions = strcmp(name, "extensions") == 0;
        in_extras |= strcmp(name, "extras") == 0;
        at = json_object_get(at, name);
    }
    free(name);
    return at;
}

json_t *ulna_document_reach(ulna_document *document, json_t *base, const char *pointer) {
    return walk(document, base, pointer, NULL);
}

json_t *ulna_document_set(ulna_document *document, json_t *base, const char *pointer,
                          json_t *value) {
    require(document, base && value);
    json_t *placed = value ? walk(document, base, pointer, value) : NULL;
    json_decref(value);
    return placed;
}

uint32_t ulna_document_push(ulna_document *document, json_t *base, const char *pointer,
                            json_t *value) {
    json_t *array = ulna_json_find(base, pointer);
    array = array ? array : ulna_document_set(document, base, pointer, json_array());
    require(document, json_array_append_new(array, value) == 0);
    return (uint32_t)json_array_size(array) - 1;
}

json_t *ulna_document_item(ulna_document *document, const char *table, uint32_t index) {
    return json_array_get(ulna_json_find(document->root, table), index);
}

json_t *ulna_document_add(ulna_document *document, const char *table, const char *name) {
    json_t *item = json_pack("{s:s*}", "name", name && *name ? name : NULL);
    const uint32_t index = ulna_document_push(document, document->root, table, item);
    return ulna_document_ok(document) ? ulna_document_item(document, table, index) : NULL;
}

float ulna_gltf_component(ulna_value_type type, const void *values, size_t index) {
    if (type >= ULNA_FLOAT2X2) {
        const size_t side = (size_t)type - ULNA_FLOAT2X2 + 2, within = index % (side * side);
        index += within % side * side + within / side - within;
    }
    if (type >= ULNA_FLOAT) {
        return ((const float *)values)[index];
    }
    if (type >= ULNA_UINT) {
        return (float)((const uint32_t *)values)[index];
    }
    return type >= ULNA_INT ? (float)((const int32_t *)values)[index]
                            : (float)((const uint8_t *)values)[index];
}

static json_t *json_component(ulna_value_type type, const void *values, size_t index) {
    const float component = ulna_gltf_component(type, values, index);
    return type == ULNA_BOOL ? json_boolean(component != 0) : json_real(component);
}

static json_t *json_components(ulna_value_type type, const void *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(array, json_component(type, values, i)) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

json_t *ulna_json_floats(const float *values, size_t count) {
    return json_components(ULNA_FLOAT, values, count);
}

json_t *ulna_json_value(const ulna_property *property, const void *value) {
    const size_t count = (size_t)property->count * ulna_value_components(property->type);
    return count == 1 ? json_component(property->type, value, 0)
                      : json_components(property->type, value, count);
}

static void list_extensions(ulna_document *document, const char *list, json_t *set) {
    for (void *at = json_object_iter(set); at; at = json_object_iter_next(set, at)) {
        ulna_document_push(document, document->root, list, json_string(json_object_iter_key(at)));
    }
}

static int append_text(const char *text, size_t size, void *file) {
    ulna_buffer_append(file, text, size);
    return 0;
}

static void write_file(ulna_document *document, ulna_buffer *file) {
    const uint32_t json_start = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE;
    ulna_buffer_append(file, NULL, json_start);
    require(document, json_dump_callback(document->root, append_text, file, JSON_COMPACT) == 0);
    const uint32_t json_end = ulna_buffer_append(file, "   ", -file->size % 4);
    const uint32_t json_size = (uint32_t)ulna_round_up(json_end, 4) - json_start;

    const uint32_t binary_header[] = {ulna_buffer_align(&document->binary, 4), GLB_CHUNK_BIN};
    ulna_buffer_append(file, binary_header, document->binary.size ? sizeof binary_header : 0);
    ulna_buffer_absorb(file, &document->binary);

    const uint32_t header[] = {GLB_MAGIC, GLB_VERSION, (uint32_t)file->size, json_size,
                               GLB_CHUNK_JSON};
    ulna_buffer_patch(file, 0, header, sizeof header);
}

ulna_result ulna_document_finish(ulna_document *document, ulna_bytes *glb) {
    list_extensions(document, "/extensionsUsed", document->extensions_used);
    list_extensions(document, "/extensionsRequired", document->extensions_required);
    if (document->binary.size > 0) {
        ulna_document_push(document, document->root, "/buffers",
                           json_pack("{s:I}", "byteLength", (json_int_t)document->binary.size));
    }
    ulna_buffer file = {0};
    write_file(document, &file);
    json_decref(document->root);
    json_decref(document->extensions_used);
    json_decref(document->extensions_required);
    json_decref(document->accessors_by_content);
    ulna_arena_release(&document->scratch);
    if (document->error->code != ULNA_OK) {
        free(file.data);
        return document->error->code;
    }
    return ulna_buffer_finish(&file, glb, document->error);
}
