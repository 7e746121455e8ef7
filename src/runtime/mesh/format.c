#include "runtime/mesh/format.h"

#include "runtime/mesh/validate.h"

/* Rows of ULNA_LANES floats, each on a cache line of its own. */
static uint32_t reserve_rows(uint64_t *size, uint64_t count) {
    return ulna_blob_reserve(size, count, ULNA_LANES * sizeof(float), ULNA_BEST_ALIGNMENT);
}

bool ulna_mesh_lay_out(const ulna_mesh *mesh, mesh_layout *layout) {
    const uint64_t vertices = mesh->vertex_count;
    const uint64_t blocks = mesh_blocks_for(mesh->vertex_count);
    const uint32_t flags = mesh->flags;
    uint64_t size = sizeof *mesh;
    for (uint32_t i = 0; i < MESH_ATTRIBUTES; i++) {
        layout->attributes[i] =
            reserve_rows(&size, i < mesh_attribute_count(mesh) ? 3 * blocks : 0);
    }
    layout->tangent_signs = reserve_rows(&size, flags & MESH_HAS_TANGENTS ? blocks : 0);
    layout->weights = reserve_rows(&size, mesh->weight_row_count);
    layout->deltas = reserve_rows(&size, 3 * (uint64_t)mesh->delta_count);
    for (uint32_t set = 0; set < ULNA_MAX_UV_SETS; set++) {
        layout->uvs[set] =
            ULNA_RESERVE(&size, flags >> set & MESH_HAS_UVS ? 2 * vertices : 0, float);
    }
    layout->colors = ULNA_RESERVE(&size, flags & MESH_HAS_COLORS ? 4 * vertices : 0, float);
    layout->indices = ULNA_RESERVE(&size, mesh->index_count, uint32_t);
    layout->parts = ULNA_RESERVE(&size, mesh->part_count, ulna_mesh_part);
    layout->morphs = ULNA_RESERVE(&size, mesh->morph_count, mesh_morph);
    layout->delta_blocks = ULNA_RESERVE(&size, mesh->delta_count, uint32_t);
    layout->batches = ULNA_RESERVE(&size, mesh->batch_count, mesh_batch);
    layout->slots = ULNA_RESERVE(&size, mesh->slot_count, uint16_t);
    layout->block_sizes = ULNA_RESERVE(&size, blocks, uint8_t);
    layout->picks = ULNA_RESERVE(&size, mesh->pick_count, uint8_t);
    layout->strings = ULNA_RESERVE(&size, mesh->strings_size, char);
    size = ulna_round_up(size, ULNA_BLOB_ALIGNMENT);
    layout->size = (uint32_t)size;
    return size <= UINT32_MAX;
}

size_t ulna_mesh_stored_size(const ulna_mesh *mesh) {
    return mesh->layout.size;
}
