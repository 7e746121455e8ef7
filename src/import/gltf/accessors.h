/* Accessors: typed arrays that may be strided, quantised, sparse, or nothing but zeros. */
#ifndef ULNA_GLTF_ACCESSORS_H
#define ULNA_GLTF_ACCESSORS_H

#include "import/gltf/document.h"

/* Every range in it has been checked against its buffer view. */
typedef struct gltf_accessor {
    uint32_t index;
    uint32_t count;
    ulna_value_type type; /* The float type of the same shape; 0 until it is opened. */
    uint32_t components;
    uint32_t component_type;
    bool normalized;
    uint32_t element_size;
    uint8_t offsets[16]; /* Of each component within an element, a matrix row by row. */

    const unsigned char *data; /* NULL is zeros. */
    uint32_t stride;

    uint32_t sparse_count;
    const uint32_t *sparse_indices; /* Strictly rising. */
    const unsigned char *sparse_values;
} gltf_accessor;

/* 1 for a scalar or a vector. */
static inline uint32_t ulna_gltf_columns(ulna_value_type type) {
    return type > ULNA_FLOAT4 ? type - ULNA_FLOAT4 + 1 : 1;
}

/* Makes the document's tables of opened buffers, views and accessors. */
void ulna_gltf_prepare_data(gltf_document *doc);

/* The accessor that a field refers to. NULL if that is absent, and after a failure. */
const gltf_accessor *ulna_gltf_accessor(gltf_document *doc, const json_t *object, const char *path,
                                        bool required);

/* Fails unless the accessor has this shape and at least `count` elements. */
bool ulna_gltf_expect(gltf_document *doc, const gltf_accessor *accessor, const char *role,
                      ulna_value_type type, uint64_t count);

/* Elements [first, first + count), each cut to `components`, go to every `stride`th word. */
typedef struct gltf_selection {
    uint32_t first, count;
    uint32_t components, stride;
} gltf_selection;

void ulna_gltf_unpack_floats(const gltf_accessor *accessor, gltf_selection wanted, float *floats);

/* For scalars of an unsigned type. */
bool ulna_gltf_expect_indices(gltf_document *doc, const gltf_accessor *accessor);
void ulna_gltf_unpack_indices(const gltf_accessor *accessor, uint32_t *indices);

/* The first element from `first` on that may not be zero, or the accessor's count. */
uint32_t ulna_gltf_next_stored(const gltf_accessor *accessor, uint32_t first);

#endif
