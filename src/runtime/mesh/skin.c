#include "runtime/mesh/skin.h"

#include "runtime/mesh/validate.h"

#include <assert.h>

static size_t attribute_floats(const ulna_mesh *mesh) {
    return (size_t)mesh_blocks_for(mesh->vertex_count) * MESH_BLOCK_FLOATS;
}

/* Scratch holds each attribute's morphed blocks from a cache line on, then each one's marks. */
size_t ulna_mesh_scratch_size(const ulna_mesh *mesh) {
    if (mesh->delta_count == 0) {
        return 0;
    }
    const size_t each =
        attribute_floats(mesh) * sizeof(float) + mesh_blocks_for(mesh->vertex_count);
    return (size_t)ulna_round_up(ULNA_MESH_BEST_ALIGNMENT + mesh_attribute_count(mesh) * each,
                                 ULNA_MESH_BEST_ALIGNMENT);
}

static void lend_scratch(const ulna_mesh *mesh, void *scratch, uint32_t attribute,
                         skin_stream *stream) {
    assert(scratch);
    const size_t blocks = mesh_blocks_for(mesh->vertex_count);
    float *floats = ULNA_AT(float, scratch, (0 - (uintptr_t)scratch) % ULNA_MESH_BEST_ALIGNMENT);
    uint8_t *marks = (uint8_t *)(floats + mesh_attribute_count(mesh) * attribute_floats(mesh));
    stream->morphed = floats + attribute * attribute_floats(mesh);
    stream->moved = memset(marks + attribute * blocks, 0, blocks);
}

static void morph(const ulna_mesh *mesh, const ulna_skinning *skinning, uint32_t attribute,
                  skin_stream *stream) {
    const mesh_morph *morphs = MESH_ARRAY(mesh_morph, mesh, morphs);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        const float weight = skinning->morph_weights[i];
        if (weight != 0 && morphs[i].tracks[attribute].count > 0) {
            if (!stream->moved) {
                lend_scratch(mesh, skinning->scratch, attribute, stream);
            }
            ULNA_KERNEL_CHOOSE(ulna_skin_morph)(mesh, morphs[i].tracks[attribute], weight, stream);
        }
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
    ULNA_KERNEL_CHOOSE(ulna_skin_blocks)(job, 1);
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
        if (outputs[i] && skinning->morph_weights) {
            morph(mesh, skinning, i, &job.streams[i]);
        }
    }

    const bool has_partial = mesh->vertex_count % ULNA_LANES != 0;
    const mesh_batch *batches = MESH_ARRAY(mesh_batch, mesh, batches);
    const uint16_t *slots = MESH_ARRAY(uint16_t, mesh, slots);
    for (uint32_t i = 0; i < mesh->batch_count; i++) {
        const bool ends_partial = has_partial && i + 1 == mesh->batch_count;
        ULNA_KERNEL_CHOOSE(ulna_skin_prepare)
        (&job, skinning->palette, slots, batches[i].slot_count);
        ULNA_KERNEL_CHOOSE(ulna_skin_blocks)(&job, batches[i].block_count - ends_partial);
        slots += mesh_stored_slots(batches[i].slot_count);
    }
    if (has_partial) {
        skin_partial_block(&job);
    }
}
