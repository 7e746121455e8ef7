/* Describing a mesh, and reading its blocks back as plain arrays. */
#include "runtime/base/algebra.h"
#include "runtime/mesh/format.h"
#include "runtime/mesh/heaviest.h"

#include <assert.h>

ulna_mesh_info ulna_mesh_describe(const ulna_mesh *mesh) {
    ulna_mesh_info info = {
        .name = ulna_strings_get(mesh, mesh_strings(mesh), mesh->name),
        .joint = mesh->joint,
        .vertex_count = mesh->vertex_count,
        .index_count = mesh->index_count,
        .part_count = mesh->part_count,
        .morph_count = mesh->morph_count,
        .max_influences = mesh->max_influences,
        .skinning =
            mesh->flags & MESH_PREFERS_DUAL ? ULNA_SKINNING_DUAL_QUATERNION : ULNA_SKINNING_LINEAR,
        .rigid = mesh->flags & MESH_RIGID,
        .has_tangents = mesh->flags & MESH_HAS_TANGENTS,
        .indices = MESH_ARRAY(uint32_t, mesh, indices),
        .parts = MESH_ARRAY(ulna_mesh_part, mesh, parts),
        .colors = mesh->flags & MESH_HAS_COLORS ? MESH_ARRAY(float, mesh, colors) : NULL};
    for (uint32_t set = 0; set < ULNA_MAX_UV_SETS; set++) {
        info.uvs[set] =
            mesh->flags >> set & MESH_HAS_UVS ? MESH_ARRAY(float, mesh, uvs[set]) : NULL;
    }
    return info;
}

static const mesh_morph *morph_at(const ulna_mesh *mesh, uint32_t morph) {
    assert(morph < mesh->morph_count);
    return MESH_ARRAY(mesh_morph, mesh, morphs) + morph;
}

const char *ulna_mesh_morph_name(const ulna_mesh *mesh, uint32_t morph) {
    return ulna_strings_get(mesh, mesh_strings(mesh), morph_at(mesh, morph)->name);
}

bool ulna_mesh_mirrored(const ulna_mesh *mesh, const ulna_matrix *palette) {
    return matrix_determinant(&palette[mesh->main_slot]) < 0;
}

static uint32_t lanes_used(const ulna_mesh *mesh, uint32_t block) {
    const uint32_t left = mesh->vertex_count - block * ULNA_LANES;
    return left < ULNA_LANES ? left : ULNA_LANES;
}

/* Copies one block's rows to its vertices' places in `to`, which lie `stride` floats apart. */
static void unpack(const ulna_mesh *mesh, uint32_t block, const float *rows, uint32_t row_count,
                   float *to, size_t stride) {
    to += (size_t)block * ULNA_LANES * stride;
    for (uint32_t lane = 0; lane < lanes_used(mesh, block); lane++) {
        for (uint32_t row = 0; row < row_count; row++) {
            to[lane * stride + row] = rows[row * ULNA_LANES + lane];
        }
    }
}

static void read_rows(const ulna_mesh *mesh, const float *rows, uint32_t row_count, float *to,
                      size_t stride) {
    for (uint32_t block = 0; to && block < mesh_blocks_for(mesh->vertex_count); block++) {
        unpack(mesh, block, rows + (size_t)block * row_count * ULNA_LANES, row_count, to, stride);
    }
}

static void read_block_influences(const ulna_mesh *mesh, mesh_cursor at, uint32_t pick_count,
                                  const uint16_t *slots, const ulna_vertex_streams *streams) {
    for (uint32_t lane = 0; lane < lanes_used(mesh, at.block); lane++) {
        mesh_heaviest heaviest = {0};
        for (uint32_t i = 0; i < pick_count; i++) {
            const float weight = pick_count > 1 ? at.weights[i * ULNA_LANES + lane] : 1;
            mesh_heaviest_offer(&heaviest, slots[at.picks[i]], weight);
        }
        const size_t first = ((size_t)at.block * ULNA_LANES + lane) * ULNA_MAX_INFLUENCES;
        for (size_t i = 0; streams->slots && i < ULNA_MAX_INFLUENCES; i++) {
            streams->slots[first + i] = (uint16_t)heaviest.slots[i];
        }
        if (streams->weights) {
            memcpy(streams->weights + first, heaviest.weights, sizeof heaviest.weights);
        }
    }
}

static void read_influences(const ulna_mesh *mesh, const ulna_vertex_streams *streams) {
    const mesh_batch *batches = MESH_ARRAY(mesh_batch, mesh, batches);
    const uint8_t *sizes = MESH_ARRAY(uint8_t, mesh, block_sizes);
    const uint16_t *slots = MESH_ARRAY(uint16_t, mesh, slots);
    mesh_cursor at = mesh_first_block(mesh);
    for (uint32_t batch = 0; batch < mesh->batch_count; batch++) {
        for (uint32_t i = 0; i < batches[batch].block_count; i++) {
            read_block_influences(mesh, at, sizes[at.block], slots, streams);
            mesh_next_block(&at, sizes[at.block]);
        }
        slots += mesh_stored_slots(batches[batch].slot_count);
    }
}

void ulna_mesh_read_vertices(const ulna_mesh *mesh, const ulna_vertex_streams *streams) {
    read_rows(mesh, MESH_ARRAY(float, mesh, attributes[MESH_POSITION]), 3, streams->positions, 3);
    read_rows(mesh, MESH_ARRAY(float, mesh, attributes[MESH_NORMAL]), 3, streams->normals, 3);
    if (streams->tangents && mesh->flags & MESH_HAS_TANGENTS) {
        read_rows(mesh, MESH_ARRAY(float, mesh, attributes[MESH_TANGENT]), 3, streams->tangents, 4);
        read_rows(mesh, MESH_ARRAY(float, mesh, tangent_signs), 1, streams->tangents + 3, 4);
    }
    if (streams->slots || streams->weights) {
        read_influences(mesh, streams);
    }
}

static void read_track(const ulna_mesh *mesh, mesh_track track, float *to) {
    if (!to) {
        return;
    }
    memset(to, 0, (size_t)mesh->vertex_count * 3 * sizeof *to);
    for (size_t i = track.first; i < track.first + track.count; i++) {
        unpack(mesh, MESH_ARRAY(uint32_t, mesh, delta_blocks)[i],
               MESH_ARRAY(float, mesh, deltas) + i * MESH_BLOCK_FLOATS, 3, to, 3);
    }
}

void ulna_mesh_read_morph(const ulna_mesh *mesh, uint32_t morph, float *positions, float *normals,
                          float *tangents) {
    const mesh_track *tracks = morph_at(mesh, morph)->tracks;
    read_track(mesh, tracks[MESH_POSITION], positions);
    read_track(mesh, tracks[MESH_NORMAL], normals);
    read_track(mesh, tracks[MESH_TANGENT], tangents);
}
