#include "runtime/mesh/skin.h"

#include "runtime/mesh/validate.h"

#include <assert.h>

/* It begins at the first cache line within the caller's memory. */
typedef struct morph_scratch {
    float windows[MESH_ATTRIBUTES][SKIN_WINDOW * MESH_BLOCK_FLOATS];
    skin_track tracks[];
} morph_scratch;

size_t ulna_mesh_scratch_size(const ulna_mesh *mesh) {
    const size_t size = ULNA_BEST_ALIGNMENT + sizeof(morph_scratch) +
                        (size_t)mesh->morph_count * MESH_ATTRIBUTES * sizeof(skin_track);
    return mesh->delta_count ? (size_t)ulna_round_up(size, ULNA_BEST_ALIGNMENT) : 0;
}

static void add_track(skin_job *job, void *memory, skin_track track) {
    assert(memory);
    morph_scratch *scratch =
        ULNA_AT(morph_scratch, memory, (0 - (uintptr_t)memory) % ULNA_BEST_ALIGNMENT);
    job->streams[track.attribute].morphed = scratch->windows[track.attribute];
    job->tracks = scratch->tracks;
    job->tracks[job->track_count++] = track;
}

/* Lists the tracks that move an attribute which is wanted. */
static void list_tracks(skin_job *job, const float *weights, void *scratch) {
    const mesh_morph *morphs = MESH_ARRAY(mesh_morph, job->mesh, morphs);
    job->track_count = 0;
    for (uint32_t i = 0; weights && i < job->mesh->morph_count; i++) {
        for (uint32_t attribute = 0; weights[i] != 0 && attribute < MESH_ATTRIBUTES; attribute++) {
            const mesh_track track = morphs[i].tracks[attribute];
            if (track.count > 0 && job->streams[attribute].output) {
                add_track(
                    job, scratch,
                    (skin_track){track.first, track.first + track.count, attribute, weights[i]});
            }
        }
    }
}

static void morph_and_skin(skin_job *job, uint32_t block_count) {
    while (block_count > 0) {
        const uint32_t room =
            job->track_count ? SKIN_WINDOW - job->at.block % SKIN_WINDOW : block_count;
        if (job->track_count && room == SKIN_WINDOW) {
            ULNA_KERNEL_CHOOSE(ulna_skin_morph)(job);
        }
        const uint32_t count = block_count < room ? block_count : room;
        ULNA_KERNEL_CHOOSE(ulna_skin_blocks)(job, count);
        block_count -= count;
    }
}

/* Skins the last block aside, and copies out the vertices that exist. */
static void skin_partial_block(skin_job *job) {
    const size_t vertex_count = job->mesh->vertex_count - job->at.block * ULNA_LANES;
    _Alignas(64) float aside[MESH_ATTRIBUTES][4 * ULNA_LANES];
    float *outputs[MESH_ATTRIBUTES];
    for (int i = 0; i < MESH_ATTRIBUTES; i++) {
        outputs[i] = job->streams[i].output;
        job->streams[i].output = outputs[i] ? aside[i] : NULL;
    }
    morph_and_skin(job, 1);
    for (int i = 0; i < MESH_ATTRIBUTES; i++) {
        if (outputs[i]) {
            const size_t components = i == MESH_TANGENT ? 4 : 3;
            memcpy(outputs[i], aside[i], vertex_count * components * sizeof(float));
        }
    }
}

void ulna_mesh_skin(const ulna_mesh *mesh, const ulna_skinning *skinning) {
    assert(skinning->palette && skinning->positions);
    skin_job job; /* No initialiser, which would clear the whole table. */
    job.mesh = mesh;
    job.dual = skinning->method == ULNA_SKINNING_DUAL_QUATERNION && !(mesh->flags & MESH_RIGID);
    job.raw_normals = skinning->raw_normals;
    job.at = mesh_first_block(mesh);

    float *const outputs[MESH_ATTRIBUTES] = {skinning->positions, skinning->normals,
                                             mesh->flags & MESH_HAS_TANGENTS ? skinning->tangents
                                                                             : NULL};
    for (uint32_t i = 0; i < MESH_ATTRIBUTES; i++) {
        job.streams[i] =
            (skin_stream){.bind = MESH_ARRAY(float, mesh, attributes[i]), .output = outputs[i]};
    }
    list_tracks(&job, skinning->morph_weights, skinning->scratch);

    const bool has_partial = mesh->vertex_count % ULNA_LANES != 0;
    const mesh_batch *batches = MESH_ARRAY(mesh_batch, mesh, batches);
    const uint16_t *slots = MESH_ARRAY(uint16_t, mesh, slots);
    for (uint32_t i = 0; i < mesh->batch_count; i++) {
        const bool ends_partial = has_partial && i + 1 == mesh->batch_count;
        ULNA_KERNEL_CHOOSE(ulna_skin_prepare)
        (&job, skinning->palette, slots, batches[i].slot_count);
        morph_and_skin(&job, batches[i].block_count - ends_partial);
        slots += mesh_stored_slots(batches[i].slot_count);
    }
    if (has_partial) {
        skin_partial_block(&job);
    }
}
