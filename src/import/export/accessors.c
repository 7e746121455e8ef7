#include "import/export/accessors.h"

#include "import/unpack/unpack.h"
#include "runtime/base/algebra.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

ulna_accessor_data ulna_float_data(ulna_accessor_use use, ulna_value_type type, size_t count,
                                   const void *floats) {
    static const char *const vectors[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    static const char *const matrices[] = {"MAT2", "MAT3", "MAT4"};
    const uint32_t components = ulna_value_components(type);
    const char *name =
        type >= ULNA_FLOAT2X2 ? matrices[type - ULNA_FLOAT2X2] : vectors[components - 1];
    return (ulna_accessor_data){use, GLTF_FLOAT, name, components, count, floats};
}

static json_t *add_view(ulna_document *document, uint32_t offset, size_t size, int target) {
    json_t *view =
        json_pack("{s:i,s:I,s:I,s:o*}", "buffer", 0, "byteOffset", (json_int_t)offset, "byteLength",
                  (json_int_t)size, "target", target ? json_integer(target) : NULL);
    return json_integer(ulna_document_push(document, document->root, "/bufferViews", view));
}

json_t *ulna_export_view(ulna_document *document, const void *bytes, size_t size, int target) {
    ulna_buffer_align(&document->binary, 4);
    return add_view(document, ulna_buffer_append(&document->binary, bytes, size), size, target);
}

static void set_bounds(ulna_document *document, json_t *accessor, const ulna_accessor_data *data) {
    const float *values = data->data;
    float low[3], high[3];
    for (uint32_t axis = 0; axis < data->components; axis++) {
        low[axis] = high[axis] = values[axis];
        for (size_t i = axis; i < data->count * data->components; i += data->components) {
            low[axis] = values[i] < low[axis] ? values[i] : low[axis];
            high[axis] = values[i] > high[axis] ? values[i] : high[axis];
        }
    }
    ulna_document_set(document, accessor, "/min", ulna_json_floats(low, data->components));
    ulna_document_set(document, accessor, "/max", ulna_json_floats(high, data->components));
}

/* `storage` is taken over, and put at `place` in the accessor. */
static uint32_t add_accessor(ulna_document *document, const ulna_accessor_data *data,
                             const char *place, json_t *storage) {
    json_t *accessor = json_pack("{s:i,s:s,s:I}", "componentType", data->component_type, "type",
                                 data->type, "count", (json_int_t)data->count);
    ulna_document_set(document, accessor, place, storage);
    if (data->use == ULNA_USE_POSITIONS || data->use == ULNA_USE_TIMES) {
        set_bounds(document, accessor, data);
    }
    return ulna_document_push(document, document->root, "/accessors", accessor);
}

static size_t component_size(int component_type) {
    return component_type >= GLTF_UNSIGNED_INT ? 4 : component_type >= GLTF_SHORT ? 2 : 1;
}

json_t *ulna_export_accessor(ulna_document *document, ulna_accessor_data data) {
    ulna_buffer *binary = &document->binary;
    const size_t size = data.count * data.components * component_size(data.component_type);
    ulna_buffer_align(binary, 4);
    const uint32_t offset = ulna_buffer_append(binary, data.data, size);
    if (!ulna_document_ok(document)) {
        return json_null();
    }
    char content[80];
    snprintf(content, sizeof content, "/%d %d %s %zu %x", (int)data.use, data.component_type,
             data.type, data.count, libdeflate_crc32(0, binary->data + offset, size));
    const json_t *twin = ulna_json_find(document->accessors_by_content, content);
    if (twin && memcmp(binary->data + json_integer_value(json_array_get(twin, 1)),
                       binary->data + offset, size) == 0) {
        binary->size = offset;
        return json_copy(json_array_get(twin, 0));
    }
    const int target = data.use <= ULNA_USE_ATTRIBUTE ? GLTF_ARRAY_BUFFER
                       : data.use == ULNA_USE_INDICES ? GLTF_ELEMENT_ARRAY_BUFFER
                                                      : 0;
    const json_int_t index =
        add_accessor(document, &data, "/bufferView", add_view(document, offset, size, target));
    ulna_document_set(document, document->accessors_by_content, content,
                      json_pack("[II]", index, (json_int_t)offset));
    return json_integer(index);
}

/* If nothing moves, vertex 0 is listed: viewers differ on an accessor without any data. */
static json_t *write_sparse(ulna_document *document, const ulna_vec3 *deltas, uint32_t count,
                            uint32_t moved) {
    ulna_buffer *binary = &document->binary;
    const uint32_t listed = moved ? moved : 1;
    const uint32_t vertices = ulna_buffer_align(binary, 4);
    const uint32_t values = vertices + listed * (uint32_t)sizeof vertices;
    ulna_buffer_append(binary, NULL, listed * (sizeof vertices + sizeof *deltas));
    for (uint32_t vertex = 0, i = 0; vertex < count; vertex++) {
        if (!vec3_is_zero(deltas[vertex])) {
            ulna_buffer_patch(binary, vertices + i * sizeof vertex, &vertex, sizeof vertex);
            ulna_buffer_patch(binary, values + i * sizeof *deltas, &deltas[vertex], sizeof *deltas);
            i++;
        }
    }
    json_t *vertex_view = add_view(document, vertices, listed * sizeof vertices, 0);
    json_t *value_view = add_view(document, values, listed * sizeof *deltas, 0);
    return json_pack("{s:I,s:{s:o,s:i},s:{s:o}}", "count", (json_int_t)listed, "indices",
                     "bufferView", vertex_view, "componentType", GLTF_UNSIGNED_INT, "values",
                     "bufferView", value_view);
}

json_t *ulna_export_deltas(ulna_document *document, ulna_accessor_use use, const ulna_vec3 *deltas,
                           uint32_t count) {
    enum { SPARSE_JSON_SIZE = 150 };
    uint32_t moved = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        moved += !vec3_is_zero(deltas[vertex]);
    }
    const ulna_accessor_data dense = ulna_float_data(use, ULNA_FLOAT3, count, deltas);
    if (moved * (sizeof moved + sizeof *deltas) + SPARSE_JSON_SIZE >= count * sizeof *deltas) {
        return ulna_export_accessor(document, dense);
    }
    return json_integer(
        add_accessor(document, &dense, "/sparse", write_sparse(document, deltas, count, moved)));
}
