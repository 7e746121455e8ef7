#include "import/gltf/accessors.h"

#include "import/gltf/buffers.h"
#include "import/gltf/format.h"

#include <math.h>
#include <string.h>

/* In the order of the value types from ULNA_FLOAT on. */
static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                         "MAT2",   "MAT3", "MAT4", NULL};

void ulna_gltf_prepare_data(gltf_document *doc) {
    ulna_arena *scratch = doc->source->scratch;
    uint32_t count = 0;
    ulna_gltf_list(doc, doc->root, "buffers", &count);
    doc->buffers = GLTF_NEW(doc, scratch, count, gltf_span);
    ulna_gltf_list(doc, doc->root, "bufferViews", &count);
    doc->views = GLTF_NEW(doc, scratch, count, gltf_span);
    ulna_gltf_list(doc, doc->root, "accessors", &count);
    doc->accessors = GLTF_NEW(doc, scratch, count, gltf_accessor);
}

/* 0 for an unknown type. */
static uint32_t component_size(uint32_t component_type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return component_type - GLTF_BYTE < sizeof sizes ? sizes[component_type - GLTF_BYTE] : 0;
}

static uint32_t read_unsigned(const unsigned char *bytes, uint32_t component_type) {
    if (component_type == GLTF_UNSIGNED_INT) {
        uint32_t value;
        memcpy(&value, bytes, sizeof value);
        return value;
    }
    return component_type == GLTF_UNSIGNED_BYTE ? bytes[0] : bytes[0] | (uint32_t)bytes[1] << 8;
}

static float read_float(const unsigned char *bytes, uint32_t component_type, bool normalized) {
    float value = 0;
    switch (component_type) {
    case GLTF_BYTE:
        value = (int8_t)bytes[0];
        return normalized ? fmaxf(value / INT8_MAX, -1) : value;
    case GLTF_SHORT:
        value = (int16_t)read_unsigned(bytes, GLTF_UNSIGNED_SHORT);
        return normalized ? fmaxf(value / INT16_MAX, -1) : value;
    case GLTF_UNSIGNED_BYTE:
        return (float)bytes[0] / (normalized ? (float)UINT8_MAX : 1);
    case GLTF_UNSIGNED_SHORT:
        return (float)read_unsigned(bytes, component_type) / (normalized ? (float)UINT16_MAX : 1);
    case GLTF_UNSIGNED_INT:
        return (float)read_unsigned(bytes, component_type);
    default:
        memcpy(&value, bytes, sizeof value);
        return value;
    }
}

static void read_layout(gltf_document *doc, const json_t *json, gltf_accessor *accessor) {
    const uint32_t shape = ulna_gltf_choice(doc, json, "type", type_names, GLTF_REQUIRED);
    accessor->type = ULNA_FLOAT + shape;
    accessor->components = ulna_value_components(accessor->type);
    accessor->count = ulna_gltf_integer(doc, json, "count", GLTF_REQUIRED);
    accessor->component_type = ulna_gltf_integer(doc, json, "componentType", GLTF_REQUIRED);
    accessor->normalized = ulna_gltf_flag(doc, json, "normalized", false);
    const uint32_t size = component_size(accessor->component_type);
    if (size == 0) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%u is not a known componentType",
                       accessor->component_type);
    }
    /* Matrices are stored column by column, and each column is padded to four bytes. */
    const uint32_t columns = ulna_gltf_columns(accessor->type);
    const uint32_t rows = accessor->components / columns;
    const uint32_t column_size = columns > 1 ? (rows * size + 3) / 4 * 4 : rows * size;
    accessor->element_size = columns * column_size;
    for (uint32_t i = 0; i < accessor->components; i++) {
        accessor->offsets[i] = (uint8_t)(i % columns * column_size + i / columns * size);
    }
}

/* Where `count` elements begin in the view that `json` names. `stride` is NULL for packed ones. */
static const unsigned char *locate(gltf_document *doc, const json_t *json, uint32_t count,
                                   uint32_t element_size, uint32_t *stride) {
    const gltf_span view = ulna_gltf_view(doc, json, stride);
    const uint64_t offset = ulna_gltf_integer(doc, json, "byteOffset", 0);
    const uint32_t step = stride && *stride ? *stride : element_size;
    const uint64_t end = offset + (count ? (uint64_t)(count - 1) * step + element_size : 0);
    if (step < element_size) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "a byteStride of %u is less than its element's size",
                       step);
    } else if (end > view.size) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                       "%u elements end at byte %llu, past the %zu bytes of its buffer view", count,
                       (unsigned long long)end, view.size);
    }
    if (stride) {
        *stride = step;
    }
    return ulna_gltf_ok(doc) ? view.data + offset : NULL;
}

static bool expect_unsigned(gltf_document *doc, uint32_t component_type) {
    return component_type == GLTF_UNSIGNED_BYTE || component_type == GLTF_UNSIGNED_SHORT ||
           component_type == GLTF_UNSIGNED_INT ||
           ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "indices must be unsigned integers");
}

static void read_sparse(gltf_document *doc, const json_t *json, gltf_accessor *accessor) {
    const uint32_t count = ulna_gltf_integer(doc, json, "/sparse/count", GLTF_REQUIRED);
    const uint32_t type =
        ulna_gltf_integer(doc, json, "/sparse/indices/componentType", GLTF_REQUIRED);
    const size_t size = component_size(type);
    expect_unsigned(doc, type);
    const unsigned char *stored =
        locate(doc, ulna_gltf_object(doc, json, "/sparse/indices"), count, (uint32_t)size, NULL);
    accessor->sparse_values = locate(doc, ulna_gltf_object(doc, json, "/sparse/values"), count,
                                     accessor->element_size, NULL);
    uint32_t *indices = GLTF_NEW(doc, doc->source->scratch, count, uint32_t);
    for (uint32_t i = 0; stored && indices && i < count; i++) {
        indices[i] = read_unsigned(stored + i * size, type);
        if (indices[i] >= accessor->count || (i > 0 && indices[i] <= indices[i - 1])) {
            ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "sparse index %u is out of %s", indices[i],
                           indices[i] >= accessor->count ? "range" : "order");
            return;
        }
    }
    accessor->sparse_count = count;
    accessor->sparse_indices = indices;
}

const gltf_accessor *ulna_gltf_accessor(gltf_document *doc, const json_t *object, const char *path,
                                        bool required) {
    const uint32_t index = ulna_gltf_reference(doc, object, path, "accessors", required);
    if (index == ULNA_NONE) {
        return NULL;
    }
    gltf_accessor *accessor = &doc->accessors[index];
    if (accessor->type) {
        return accessor;
    }
    const json_t *json = ulna_gltf_entry(doc, json_object_get(doc->root, "accessors"), index);
    accessor->index = index;
    read_layout(doc, json, accessor);
    if (ulna_gltf_find(json, "bufferView")) {
        accessor->data =
            locate(doc, json, accessor->count, accessor->element_size, &accessor->stride);
    }
    if (ulna_gltf_object(doc, json, "sparse")) {
        read_sparse(doc, json, accessor);
    }
    return ulna_gltf_leave(doc, "accessor", index, json) ? accessor : NULL;
}

bool ulna_gltf_expect(gltf_document *doc, const gltf_accessor *accessor, const char *role,
                      ulna_value_type type, uint64_t count) {
    if (accessor->type != type) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%s must be %s, but accessor %u is %s", role,
                       type_names[type - ULNA_FLOAT], accessor->index,
                       type_names[accessor->type - ULNA_FLOAT]);
    } else if (accessor->count < count) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%s needs %llu elements, but accessor %u has %u",
                       role, (unsigned long long)count, accessor->index, accessor->count);
    }
    return ulna_gltf_ok(doc);
}

/* The position of the first sparse index that is `first` or more. */
static uint32_t first_sparse_from(const gltf_accessor *accessor, uint32_t first) {
    uint32_t low = 0, high = accessor->sparse_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (accessor->sparse_indices[middle] < first) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t ulna_gltf_next_stored(const gltf_accessor *accessor, uint32_t first) {
    if (accessor->data) {
        return first;
    }
    const uint32_t next = first_sparse_from(accessor, first);
    return next < accessor->sparse_count ? accessor->sparse_indices[next] : accessor->count;
}

static inline void unpack_element(const gltf_accessor *accessor, const unsigned char *element,
                                  uint32_t components, float *floats) {
    for (uint32_t i = 0; i < components; i++) {
        floats[i] = element ? read_float(element + accessor->offsets[i], accessor->component_type,
                                         accessor->normalized)
                            : 0;
    }
}

void ulna_gltf_unpack_floats(const gltf_accessor *accessor, gltf_selection wanted, float *floats) {
    const unsigned char *data =
        accessor->data ? accessor->data + (size_t)wanted.first * accessor->stride : NULL;
    if (data && accessor->component_type == GLTF_FLOAT && accessor->type <= ULNA_FLOAT4 &&
        wanted.components == wanted.stride && accessor->stride == wanted.stride * sizeof(float)) {
        memcpy(floats, data, (size_t)wanted.count * accessor->stride);
    } else {
        for (size_t i = 0; i < wanted.count; i++) {
            unpack_element(accessor, data ? data + i * accessor->stride : NULL, wanted.components,
                           floats + i * wanted.stride);
        }
    }
    const uint32_t end = first_sparse_from(accessor, wanted.first + wanted.count);
    for (size_t i = first_sparse_from(accessor, wanted.first); i < end; i++) {
        const size_t place = accessor->sparse_indices[i] - wanted.first;
        unpack_element(accessor, accessor->sparse_values + i * accessor->element_size,
                       wanted.components, floats + place * wanted.stride);
    }
}

bool ulna_gltf_expect_indices(gltf_document *doc, const gltf_accessor *accessor) {
    return ulna_gltf_expect(doc, accessor, "\"indices\"", ULNA_FLOAT, 0) &&
           expect_unsigned(doc, accessor->component_type);
}

void ulna_gltf_unpack_indices(const gltf_accessor *accessor, uint32_t *indices) {
    const uint32_t type = accessor->component_type;
    for (size_t i = 0; i < accessor->count; i++) {
        indices[i] =
            accessor->data ? read_unsigned(accessor->data + i * accessor->stride, type) : 0;
    }
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        indices[accessor->sparse_indices[i]] =
            read_unsigned(accessor->sparse_values + i * accessor->element_size, type);
    }
}
