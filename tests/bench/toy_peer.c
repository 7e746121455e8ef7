/*
 * A peer for test_bench.py, which does each job in the plainest way, straight from bench/peer.h.
 * TOY_FAULT in the environment names a mistake to make, so that the harness can be seen to notice.
 */
#include "../../bench/peer.h"
#include "runtime/base/algebra.h"

#include <stdlib.h>
#include <string.h>

static bool has_fault(const char *name) {
    const char *fault = getenv("TOY_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static ulna_vec3 mix_vec3(ulna_vec3 a, ulna_vec3 b, float t) {
    return vec3_add(vec3_scale(a, 1 - t), vec3_scale(b, t));
}

static ulna_transform mix(ulna_transform a, ulna_transform b, float t) {
    const ulna_quat p = quat_scale(a.rotation, 1 - t);
    const ulna_quat q = quat_scale(b.rotation, quat_dot(a.rotation, b.rotation) < 0 ? -t : t);
    return (ulna_transform){mix_vec3(a.translation, b.translation, t),
                            quat_normalize((ulna_quat){p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w}),
                            mix_vec3(a.scale, b.scale, t)};
}

static ulna_transform sample(const peer_rig *rig, uint32_t index, float time, uint32_t joint) {
    const peer_clip *clip = &rig->clips[index];
    const float position = time / clip->duration * (float)(clip->frame_count - 1);
    const float frame = fminf(floorf(position), (float)(clip->frame_count - 2));
    const ulna_transform *key = clip->keys + (size_t)frame * rig->joint_count + joint;
    return mix(key[0], key[rig->joint_count], has_fault("no mixing") ? 0 : position - frame);
}

static void write_poses(void *state, void *result) {
    const peer_sample_job *job = state;
    ulna_transform *local = result;
    for (uint32_t clip = 0; clip < job->rig->clip_count; clip++) {
        const float time = job->times[(clip + 1) * job->sample_count - 1];
        for (uint32_t joint = 0; joint < job->rig->joint_count; joint++) {
            *local++ = sample(job->rig, clip, time, joint);
        }
    }
}

static void write_palettes(void *state, void *result) {
    const peer_crowd_job *job = state;
    const peer_rig *rig = job->rig;
    ulna_matrix *palette = result;
    for (uint32_t i = 0; i < job->character_count; i += job->check_step) {
        const size_t moment = (size_t)(job->frame_count - 1) * job->character_count + i;
        const float weight = has_fault("one weight") ? job->weights[0] : job->weights[i];
        for (uint32_t slot = 0; slot < job->slot_count; slot++, palette++) {
            *palette = job->inverse_binds[slot];
            for (uint32_t j = job->slot_joints[slot]; j != ULNA_NONE; j = rig->parents[j]) {
                const ulna_transform local =
                    mix(sample(rig, job->clips[0], job->times[0][moment], j),
                        sample(rig, job->clips[1], job->times[1][moment], j), weight);
                const ulna_matrix matrix = ulna_matrix_from_transform(&local);
                *palette = ulna_matrix_mul(&matrix, palette);
            }
        }
    }
}

static peer_vertex skin(const peer_skin_job *job, const peer_mesh *mesh, uint32_t vertex) {
    peer_vertex sum = {0};
    for (uint32_t i = vertex * PEER_INFLUENCES; i < (vertex + 1) * PEER_INFLUENCES; i++) {
        const ulna_matrix *matrix = &job->palette[mesh->slots[i]];
        const ulna_vec3 position = matrix_apply_point(matrix, mesh->positions[vertex]);
        const ulna_vec3 normal = matrix_apply_direction(matrix, mesh->normals[vertex]);
        sum.position = vec3_add(sum.position, vec3_scale(position, mesh->weights[i]));
        sum.normal = vec3_add(sum.normal, vec3_scale(normal, mesh->weights[i]));
    }
    return has_fault("still normals") ? (peer_vertex){sum.position, mesh->normals[vertex]} : sum;
}

static void write_vertices(void *state, void *result) {
    const peer_skin_job *job = state;
    peer_vertex *vertex = result;
    for (uint32_t mesh = 0; mesh < job->mesh_count; mesh++) {
        for (uint32_t i = 0; i < job->meshes[mesh].vertex_count; i++) {
            *vertex++ = skin(job, &job->meshes[mesh], i);
        }
    }
}

static void do_nothing(void *state) {
    (void)state;
}

static void write_nothing(void *state, void *result) {
    (void)state;
    (void)result;
}

/* The work is all done when the result is asked for, since nobody looks at this peer's times. */
static bool prepare(const char *work, const void *job, peer_side *side) {
    *side = (peer_side){(void *)(uintptr_t)job, do_nothing, NULL, NULL}; // NOLINT(*-int-to-ptr)
    if (has_fault("no result")) {
        side->result = write_nothing;
    } else if (strcmp(work, "sample") == 0 || strcmp(work, "compress") == 0) {
        side->result = write_poses;
    } else if (strcmp(work, "crowd") == 0) {
        side->result = write_palettes;
    } else if (strcmp(work, "skin") == 0) {
        side->result = write_vertices;
    }
    return side->result;
}

const peer_library ulna_bench_peer = {PEER_VERSION + TOY_VERSION_OFFSET, "toy", prepare};
