/* Arrays in a glTF document's binary chunk. Each call returns an index, as JSON. */
#ifndef ULNA_EXPORT_ACCESSORS_H
#define ULNA_EXPORT_ACCESSORS_H

#include "import/export/document.h"
#include "import/gltf/format.h"

/* glTF lets an accessor serve only one of these. */
typedef enum ulna_accessor_use {
    ULNA_USE_POSITIONS,
    ULNA_USE_ATTRIBUTE,
    ULNA_USE_INDICES,
    ULNA_USE_TIMES,
    ULNA_USE_KEYS,
    ULNA_USE_INVERSE_BINDS
} ulna_accessor_use;

typedef struct ulna_accessor_data {
    ulna_accessor_use use;
    int component_type;
    const char *type; /* Such as "VEC3". */
    uint32_t components;
    size_t count;     /* Not zero. */
    const void *data; /* Packed. NULL is zeros. */
} ulna_accessor_data;

ulna_accessor_data ulna_float_data(ulna_accessor_use use, ulna_value_type type, size_t count,
                                   const void *floats);

/* `target` may be 0. */
json_t *ulna_export_view(ulna_document *document, const void *bytes, size_t size, int target);

/* Equal arrays share one accessor: channels' times, and the meshes of instances. */
json_t *ulna_export_accessor(ulna_document *document, ulna_accessor_data data);

/* A morph target's xyz deltas for every vertex, stored sparsely if that is smaller. */
json_t *ulna_export_deltas(ulna_document *document, ulna_accessor_use use, const ulna_vec3 *deltas,
                           uint32_t count);

#endif
