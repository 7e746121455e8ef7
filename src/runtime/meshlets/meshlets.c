/* Finding a mesh's meshlets, and reading them. */
#include "runtime/asset/container.h"
#include "runtime/base/algebra.h"
#include "runtime/meshlets/format.h"

#include <assert.h>

size_t ulna_meshlets_item_size(meshlets_array array) {
    static const size_t sizes[MESHLETS_ARRAYS] = {[MESHLETS_PARTS] = sizeof(ulna_range),
                                                  [MESHLETS_CLUSTERS] = sizeof(ulna_cluster),
                                                  [MESHLETS_GROUPS] = sizeof(ulna_cluster_group),
                                                  [MESHLETS_GROUP_SLOTS] = sizeof(uint32_t),
                                                  [MESHLETS_JOINTS] = sizeof(ulna_bounds_joint),
                                                  [MESHLETS_MORPHS] = sizeof(ulna_bounds_morph),
                                                  [MESHLETS_TRIANGLES] = sizeof(uint32_t),
                                                  [MESHLETS_VERTICES] = sizeof(ulna_page_vertex),
                                                  [MESHLETS_TANGENTS] = sizeof(uint32_t),
                                                  [MESHLETS_COLORS] = 4 * sizeof(uint16_t),
                                                  [MESHLETS_SECOND_UVS] = 2 * sizeof(float),
                                                  [MESHLETS_MORPH_INDICES] = sizeof(uint32_t)};
    return sizes[array];
}

bool ulna_meshlets_lay_out(const uint32_t *counts, uint32_t *offsets) {
    uint64_t size = sizeof(ulna_meshlets);
    for (meshlets_array array = 0; array < MESHLETS_ARRAYS; array++) {
        offsets[array] = ulna_blob_reserve(&size, counts[array], ulna_meshlets_item_size(array),
                                           ULNA_BLOB_ALIGNMENT);
    }
    size = ulna_round_up(size, ULNA_BLOB_ALIGNMENT);
    offsets[MESHLETS_ARRAYS] = (uint32_t)size;
    return size <= UINT32_MAX;
}

const ulna_meshlets *ulna_asset_meshlets(const ulna_asset *asset, uint32_t mesh) {
    const ulna_section list = ulna_asset_section(asset, ULNA_SECTION_MESHLETS);
    uint32_t low = 0, high = list.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const ulna_meshlets *meshlets = ulna_section_blob(list, middle).bytes;
        if (meshlets->mesh == mesh) {
            return meshlets;
        }
        if (meshlets->mesh < mesh) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

static const void *stream(const ulna_meshlets *meshlets, meshlets_array array) {
    return meshlets->counts[array] ? ulna_const_at(meshlets, meshlets->offsets[array]) : NULL;
}

ulna_meshlets_info ulna_meshlets_describe(const ulna_meshlets *meshlets) {
    return (ulna_meshlets_info){
        .bytes = meshlets,
        .size = meshlets->offsets[MESHLETS_ARRAYS],
        .bounds = meshlets->bounds,
        .grid = meshlets->grid,
        .level_count = meshlets->level_count,
        .part_count = meshlets->counts[MESHLETS_PARTS],
        .cluster_count = meshlets->counts[MESHLETS_CLUSTERS],
        .group_count = meshlets->counts[MESHLETS_GROUPS],
        .vertex_count = meshlets->counts[MESHLETS_VERTICES],
        .triangle_count = meshlets->counts[MESHLETS_TRIANGLES],
        .parts = MESHLETS_ARRAY(ulna_range, meshlets, MESHLETS_PARTS),
        .clusters = MESHLETS_ARRAY(ulna_cluster, meshlets, MESHLETS_CLUSTERS),
        .groups = MESHLETS_ARRAY(ulna_cluster_group, meshlets, MESHLETS_GROUPS),
        .group_slots = MESHLETS_ARRAY(uint32_t, meshlets, MESHLETS_GROUP_SLOTS),
        .joints = MESHLETS_ARRAY(ulna_bounds_joint, meshlets, MESHLETS_JOINTS),
        .morphs = MESHLETS_ARRAY(ulna_bounds_morph, meshlets, MESHLETS_MORPHS),
        .triangles = MESHLETS_ARRAY(uint32_t, meshlets, MESHLETS_TRIANGLES),
        .vertices = MESHLETS_ARRAY(ulna_page_vertex, meshlets, MESHLETS_VERTICES),
        .tangents = stream(meshlets, MESHLETS_TANGENTS),
        .colors = stream(meshlets, MESHLETS_COLORS),
        .second_uvs = stream(meshlets, MESHLETS_SECOND_UVS),
        .morph_indices = stream(meshlets, MESHLETS_MORPH_INDICES)};
}

static float on_grid(uint32_t word, uint32_t bits, float origin, float step) {
    return origin + (float)(word & ((UINT32_C(1) << bits) - 1)) * step;
}

static float signed_fraction(uint32_t half) {
    return ((float)(half & 0x7FFF) - (float)(half & 0x8000)) / PAGE_FRACTION_ONE;
}

static ulna_vec3 unpack_direction(uint32_t word) {
    ulna_vec3 v = {signed_fraction(word), signed_fraction(word >> 16), 0};
    v.z = 1 - fabsf(v.x) - fabsf(v.y);
    const float fold = v.z < 0 ? -v.z : 0;
    v.x += v.x < 0 ? fold : -fold;
    v.y += v.y < 0 ? fold : -fold;
    return vec3_normalize_or(v, v);
}

ulna_cluster_vertex ulna_meshlets_vertex(const ulna_meshlets *meshlets, const ulna_cluster *cluster,
                                         uint32_t vertex) {
    assert(vertex < cluster->vertices.count);
    const ulna_page_vertex *packed = MESHLETS_ARRAY(ulna_page_vertex, meshlets, MESHLETS_VERTICES) +
                                     cluster->vertices.first + vertex;
    const ulna_bounds_joint *table =
        MESHLETS_ARRAY(ulna_bounds_joint, meshlets, MESHLETS_JOINTS) + cluster->bounds.joints.first;
    const ulna_page_grid *grid = &meshlets->grid;
    ulna_cluster_vertex unpacked = {.normal = unpack_direction(packed->normal), .weights = {1}};
    float position[3];
    for (int i = 0; i < 3; i++) {
        position[i] = on_grid(packed->position[i], PAGE_POSITION_BITS, grid->position_origin[i],
                              grid->position_step);
        unpacked.weights[i + 1] =
            (float)(packed->position[i] >> PAGE_POSITION_BITS) / PAGE_WEIGHT_ONE;
        unpacked.weights[0] -= unpacked.weights[i + 1];
    }
    unpacked.position = (ulna_vec3){position[0], position[1], position[2]};
    for (int i = 0; i < 2; i++) {
        unpacked.uv[i] = on_grid(packed->uv[i], PAGE_UV_BITS, grid->uv_origin[i], grid->uv_step);
    }
    for (uint32_t i = 0; i < ULNA_CLUSTER_INFLUENCES; i++) {
        unpacked.slots[i] = table[page_vertex_joint(packed, i)].slot;
    }
    if (meshlets->counts[MESHLETS_TANGENTS]) {
        const uint32_t word =
            MESHLETS_ARRAY(uint32_t, meshlets, MESHLETS_TANGENTS)[cluster->vertices.first + vertex];
        const ulna_vec3 tangent = unpack_direction(word);
        memcpy(unpacked.tangent, &tangent, sizeof tangent);
        unpacked.tangent[3] = word & 1 ? -1 : 1;
    }
    return unpacked;
}
