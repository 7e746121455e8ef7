/* The meshlets blob: a header, and the arrays of ulna/meshlets.h in the order of the layout. */
#ifndef ULNA_MESHLETS_FORMAT_H
#define ULNA_MESHLETS_FORMAT_H

#include "runtime/base/blob.h"
#include "ulna/meshlets.h"

enum {
    PAGE_POSITION_BITS = 21,
    PAGE_UV_BITS = 22,
    PAGE_JOINT_BITS = 5,
    PAGE_WEIGHT_ONE = 4096,
    PAGE_FRACTION_ONE = 32767
};

_Static_assert(sizeof(ulna_page_vertex) == 24, "the size that shaders read");
_Static_assert(ULNA_CLUSTER_JOINTS == 1 << PAGE_JOINT_BITS, "a vertex reaches its whole table");

typedef enum meshlets_array {
    MESHLETS_PARTS,
    MESHLETS_CLUSTERS,
    MESHLETS_GROUPS,
    MESHLETS_GROUP_SLOTS,
    MESHLETS_JOINTS,
    MESHLETS_MORPHS,
    MESHLETS_TRIANGLES,
    MESHLETS_VERTICES,
    MESHLETS_TANGENTS, /* The side streams are empty, or as long as the vertices. */
    MESHLETS_COLORS,
    MESHLETS_SECOND_UVS,
    MESHLETS_MORPH_INDICES,
    MESHLETS_ARRAYS
} meshlets_array;

struct ulna_meshlets {
    uint32_t mesh; /* Rises through an asset's list. */
    uint32_t level_count;
    ulna_bounds bounds;
    ulna_page_grid grid;
    uint32_t counts[MESHLETS_ARRAYS];
    uint32_t offsets[MESHLETS_ARRAYS + 1]; /* They follow from the counts. The last is the size. */
};

#define MESHLETS_ARRAY(type, meshlets, array)                                                      \
    ULNA_CONST_AT(type, meshlets, (meshlets)->offsets[array])

size_t ulna_meshlets_item_size(meshlets_array array);

/* Works out the offsets. False if the blob would pass 4 GiB. */
bool ulna_meshlets_lay_out(const uint32_t *counts, uint32_t *offsets);

/* Checks the blob at `meshlets`, of which `room` bytes may be read. The meshes must be valid. */
ulna_result ulna_meshlets_validate(const ulna_meshlets *meshlets, size_t room,
                                   const ulna_asset *asset, ulna_error *error);

static inline uint32_t page_vertex_joint(const ulna_page_vertex *vertex, uint32_t influence) {
    return vertex->uv[influence / 2] >> (PAGE_UV_BITS + influence % 2 * PAGE_JOINT_BITS) &
           (ULNA_CLUSTER_JOINTS - 1);
}

/* The nearest of a grid's numbers, or 0 for a value that is far off the grid. */
static inline uint32_t grid_number(float value, float origin, float step) {
    const double number = ((double)value - origin) / step + 0.5;
    return number > 0 && number < UINT32_MAX ? (uint32_t)number : 0;
}

static inline uint32_t triangle_corner(uint32_t triangle, uint32_t corner) {
    return triangle >> 8 * corner & 0xFF;
}

#endif
