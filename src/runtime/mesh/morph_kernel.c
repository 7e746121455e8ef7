#include "runtime/mesh/skin.h"
#include "runtime/simd/wide.h"

void ULNA_KERNEL(ulna_skin_morph)(const ulna_mesh *mesh, mesh_track track, float weight,
                                  const skin_stream *stream) {
    const skin_stream local = *stream; /* Stores cannot alias a copy. */
    const uint32_t *blocks = MESH_ARRAY(uint32_t, mesh, delta_blocks) + track.first;
    const float *deltas = MESH_ARRAY(float, mesh, deltas) + (size_t)track.first * MESH_BLOCK_FLOATS;
    const wf factor = wf_splat(weight);
    for (uint32_t i = 0; i < track.count; i++, deltas += MESH_BLOCK_FLOATS) {
        const size_t block = blocks[i];
        const float *from = skin_stream_block(&local, block);
        float *to = local.morphed + block * MESH_BLOCK_FLOATS;
        local.moved[block] = true;
        WIDE_UNROLL
        for (int at = 0; at < MESH_BLOCK_FLOATS; at += WIDE) {
            wf_store(to + at, wf_mul_add(factor, wf_load(deltas + at), wf_load(from + at)));
        }
    }
}
