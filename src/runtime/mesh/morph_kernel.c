#include "runtime/mesh/skin.h"
#include "runtime/simd/wide.h"

/* Adds a track's deltas for the blocks before `end_block`. */
static void add_track(const ulna_mesh *mesh, skin_track *track, uint32_t end_block,
                      skin_stream *stream) {
    const uint32_t *blocks = MESH_ARRAY(uint32_t, mesh, delta_blocks);
    const float *deltas = MESH_ARRAY(float, mesh, deltas);
    const wf weight = wf_splat(track->weight);
    skin_stream local = *stream; /* Stores cannot alias a copy. */
    size_t next = track->next;
    for (const size_t end = track->end; next < end && blocks[next] < end_block; next++) {
        const size_t place = blocks[next] % SKIN_WINDOW;
        const float *from = skin_stream_block(&local, blocks[next]);
        const float *delta = deltas + next * MESH_BLOCK_FLOATS;
        float *to = local.morphed + place * MESH_BLOCK_FLOATS;
        local.moved |= UINT32_C(1) << place;
        WIDE_UNROLL
        for (int at = 0; at < MESH_BLOCK_FLOATS; at += WIDE) {
            wf_store(to + at, wf_mul_add(weight, wf_load(delta + at), wf_load(from + at)));
        }
    }
    track->next = (uint32_t)next;
    stream->moved = local.moved;
}

void ULNA_KERNEL(ulna_skin_morph)(skin_job *job) {
    for (int i = 0; i < MESH_ATTRIBUTES; i++) {
        job->streams[i].moved = 0;
    }
    for (skin_track *track = job->tracks; track < job->tracks + job->track_count; track++) {
        add_track(job->mesh, track, job->at.block + SKIN_WINDOW, &job->streams[track->attribute]);
    }
}
