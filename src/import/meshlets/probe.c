/*
 * Probes: poses that bend every joint about its own pivot and apply every morph. What a
 * simplification or a dropped influence changes in them stands for what it changes in play. They
 * use no clip, so a mesh-only asset gets the same meshlets.
 */
#include "import/meshlets/job.h"
#include "runtime/base/sort.h"

enum { BENT_COUNT = PROBE_COUNT - 1, MAX_LEVELS_UP = 64 };

/* Of half the angle, which is 60 degrees. */
#define BEND_SINE 0.5F
#define BEND_COSINE 0.8660254F

/* Dropping influences may move a vertex by this share of the mesh's size, and drop this weight. */
#define MAX_SHIFT (1 / 3000.0F)
#define MAX_DROPPED 0.01F

/* From -1 to 1, and the same for the same key. */
static float noise(uint32_t key) {
    uint64_t bits = (key + UINT64_C(1)) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xBB67AE8584CAA73B);
    return (float)(bits >> 40) * 0x1p-23F - 1;
}

static ulna_vec3 in_sizes(const meshlets_job *job, ulna_vec3 position) {
    return vec3_scale(vec3_sub(position, job->low), 1 / job->size);
}

/* A joint's three axes are square to each other, so that no bend goes untried. */
static ulna_matrix bend(const meshlets_job *job, uint32_t slot, uint32_t probe) {
    static const ulna_vec3 axes[BENT_COUNT] = {
        {BEND_SINE, 0, 0}, {0, BEND_SINE, 0}, {0, 0, BEND_SINE}};
    const uint32_t key = 4U * job->shared->skin.joints[slot];
    const ulna_vec3 axis = quat_rotate(
        quat_normalize((ulna_quat){noise(key), noise(key + 1), noise(key + 2), noise(key + 3)}),
        axes[probe]);
    ulna_matrix bind = ULNA_MATRIX_IDENTITY;
    ulna_matrix_invert(&job->shared->skin.inverse_binds[slot], &bind);
    const ulna_vec3 pivot =
        vec3_max(vec3_min(in_sizes(job, matrix_column(&bind, 3)), (ulna_vec3){2, 2, 2}),
                 (ulna_vec3){-1, -1, -1});
    const ulna_quat turn = {axis.x, axis.y, axis.z, BEND_COSINE};
    return ulna_matrix_from_transform(
        &(ulna_transform){vec3_sub(pivot, quat_rotate(turn, pivot)), turn, {1, 1, 1}});
}

/* The slot of the nearest ancestor that the mesh uses, or ULNA_NONE. */
static uint32_t parent_slot(const meshlets_shared *shared, uint32_t slot) {
    uint32_t joint = shared->model->nodes[shared->skin.joints[slot]].parent;
    for (int level = 0; level < MAX_LEVELS_UP && joint != ULNA_NONE; level++) {
        if (shared->joint_slots[joint]) {
            return shared->joint_slots[joint] - 1;
        }
        joint = shared->model->nodes[joint].parent;
    }
    return ULNA_NONE;
}

static int by_value(const void *values, uint32_t a, uint32_t b) {
    return ULNA_COMPARE(((const uint32_t *)values)[a], ((const uint32_t *)values)[b]);
}

static bool make_palettes(meshlets_job *job) {
    const meshlets_shared *shared = job->shared;
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)job->info.vertex_count * ULNA_MAX_INFLUENCES; i++) {
        if (job->all_weights[i] > 0 && shared->slots[job->all_slots[i]].count++ == 0) {
            shared->touched[count++] = job->all_slots[i];
        }
    }
    uint32_t *order = JOB_NEW(job, count, uint32_t);
    if (!order) {
        return false;
    }
    ulna_sort_indices(order, count, by_value, shared->touched); /* Parents first. */
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = shared->touched[order[i]], parent = parent_slot(shared, slot);
        for (uint32_t probe = 0; probe < BENT_COUNT; probe++) {
            const ulna_matrix own = bend(job, slot, probe);
            shared->palettes[slot][probe] =
                parent == ULNA_NONE ? own : ulna_matrix_mul(&shared->palettes[parent][probe], &own);
        }
        shared->joint_slots[shared->skin.joints[slot]] = slot + 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        shared->joint_slots[shared->skin.joints[shared->touched[i]]] = 0;
        shared->slots[shared->touched[i]].count = 0;
    }
    return true;
}

/* Weights differ in sign and size, so that targets do not cancel in every probe. */
static ulna_vec3 morphed(const meshlets_job *job, uint32_t vertex, uint32_t probe) {
    ulna_vec3 position = job->positions[vertex];
    for (uint32_t i = job->first_deltas[vertex]; i < job->first_deltas[vertex + 1]; i++) {
        const float drawn = noise(job->deltas[i].target * BENT_COUNT + probe);
        const float weight = copysignf(0.8F, drawn) + 0.4F * drawn;
        position = vec3_add(position, vec3_scale(job->deltas[i].delta, weight));
    }
    return in_sizes(job, position);
}

static ulna_vec3 add_influence(const meshlets_job *job, ulna_vec3 sum, ulna_vec3 position,
                               uint32_t probe, uint32_t slot, float weight) {
    const ulna_matrix *matrix = &job->shared->palettes[slot][probe];
    return weight > 0 ? vec3_add(sum, vec3_scale(matrix_apply_point(matrix, position), weight))
                      : sum;
}

static bool needs_more_influences(const meshlets_job *job, uint32_t vertex) {
    const uint16_t *slots = job->all_slots + (size_t)vertex * ULNA_MAX_INFLUENCES;
    const float *weights = job->all_weights + (size_t)vertex * ULNA_MAX_INFLUENCES;
    float dropped = 0;
    for (int i = ULNA_CLUSTER_INFLUENCES; i < ULNA_MAX_INFLUENCES; i++) {
        dropped += weights[i];
    }
    bool visible = dropped > MAX_DROPPED;
    for (uint32_t probe = 0; dropped > 0 && probe < BENT_COUNT; probe++) {
        const ulna_vec3 position = morphed(job, vertex, probe);
        ulna_vec3 exact = {0};
        for (int i = 0; i < ULNA_MAX_INFLUENCES; i++) {
            exact = add_influence(job, exact, position, probe, slots[i], weights[i]);
        }
        visible |= vec3_distance(exact, job->probes[vertex].at[probe + 1]) > MAX_SHIFT;
    }
    return visible;
}

bool ulna_meshlets_probe(meshlets_job *job) {
    job->probes = JOB_NEW(job, job->info.vertex_count, probed);
    if (!job->probes || !make_palettes(job)) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < job->info.vertex_count; vertex++) {
        const page_influences *influences = &job->influences[vertex];
        ulna_vec3 *at = job->probes[vertex].at;
        at[0] = in_sizes(job, job->positions[vertex]);
        for (uint32_t probe = 0; probe < BENT_COUNT; probe++) {
            const ulna_vec3 position = morphed(job, vertex, probe);
            for (int i = 0; i < ULNA_CLUSTER_INFLUENCES; i++) {
                at[probe + 1] =
                    add_influence(job, at[probe + 1], position, probe, influences->slots[i],
                                  (float)influences->weights[i] / PAGE_WEIGHT_ONE);
            }
        }
        if (needs_more_influences(job, vertex)) {
            job->classic_reason = "four influences would visibly change it";
            break;
        }
    }
    return true;
}
