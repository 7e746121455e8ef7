/* Model space and palettes. A product takes whole rows in quads, so it needs no gathers. */
#include "runtime/pose/kernels.h"
#include "runtime/simd/wide_algebra.h"
#include "runtime/skeleton/schedule.h"

enum { QUADS = WIDE / 4, PARTS = (3 + QUADS - 1) / QUADS };

typedef struct wmatrix {
    wf parts[PARTS];
} wmatrix;

WIDE_INLINE int rows_in_part(int part) {
    return 3 - part * QUADS < QUADS ? 3 - part * QUADS : QUADS;
}

WIDE_INLINE wmatrix load_matrix(const ulna_matrix *from) {
    wmatrix matrix;
    WIDE_UNROLL
    for (int part = 0; part < PARTS; part++) {
        matrix.parts[part] = wf_load_quads(from->m[part * QUADS], rows_in_part(part));
    }
    return matrix;
}

WIDE_INLINE void store_matrix(ulna_matrix *to, wmatrix matrix) {
    WIDE_UNROLL
    for (int part = 0; part < PARTS; part++) {
        wf_store_quads(to->m[part * QUADS], matrix.parts[part], rows_in_part(part));
    }
}

/* The right-hand matrix has its rows `stride` floats apart. */
WIDE_INLINE wmatrix multiply(wmatrix left, const float *right, size_t stride) {
    static const union {
        uint32_t bits[4];
        float lanes[4];
    } last_column = {{0, 0, 0, UINT32_MAX}};
    const wf x = wf_repeat_quad(right), y = wf_repeat_quad(right + stride);
    const wf z = wf_repeat_quad(right + 2 * stride), w = wf_repeat_quad(last_column.lanes);
    wmatrix product;
    WIDE_UNROLL
    for (int part = 0; part < PARTS; part++) {
        const wf rows = left.parts[part];
        const wf xy = wf_sum_products(wf_shuffle_quads(rows, rows, 0, 0, 0, 0), x,
                                      wf_shuffle_quads(rows, rows, 1, 1, 1, 1), y);
        const wf zw = wf_mul_add(wf_shuffle_quads(rows, rows, 2, 2, 2, 2), z, wf_and(rows, w));
        product.parts[part] = wf_add(xy, zw);
    }
    return product;
}

/* A run's local matrices. Joint n's row r is the quad that holds float n of rows[r][n % 4]. */
typedef struct locals {
    _Alignas(64) float rows[3][4][ULNA_SCHEDULE_RUN];
} locals;

WIDE_INLINE void local_matrices(const float *lanes, size_t first, locals *run) {
    const wvec3 t = wvec3_load(lanes + ULNA_GROUP_TRANSLATION);
    const wbasis b =
        wbasis_from(wquat_load(lanes + ULNA_GROUP_ROTATION), wvec3_load(lanes + ULNA_GROUP_SCALE));
    wf entries[3][4] = {
        {b.x.x, b.y.x, b.z.x, t.x}, {b.x.y, b.y.y, b.z.y, t.y}, {b.x.z, b.y.z, b.z.z, t.z}};
    WIDE_UNROLL
    for (int row = 0; row < 3; row++) {
        wf_transpose_quads(entries[row]);
        WIDE_UNROLL
        for (int i = 0; i < 4; i++) {
            wf_store(&run->rows[row][i][first], entries[row][i]);
        }
    }
}

/* Local matrices are made for a run of joints first, so that no product waits on one. */
void ULNA_KERNEL(ulna_joints_to_model)(const ulna_skeleton *skeleton, const ulna_pose *pose,
                                       ulna_matrix *model) {
    static const ulna_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const size_t joint_count = pose->joint_count;
    for (size_t start = 0; start < joint_count; start += ULNA_SCHEDULE_RUN) {
        const size_t count = ulna_schedule_run_length(joint_count, start);
        locals run;
        for (size_t first = 0; first < count; first += WIDE) {
            local_matrices(pose->groups + ulna_joint_lane((uint32_t)(start + first)), first, &run);
        }
        const uint16_t *parents = ulna_skeleton_parents(skeleton) + start;
        const ulna_schedule_step *step = ulna_skeleton_schedule(skeleton) + start;
        const ulna_schedule_step *end = step + count;
        wmatrix recent[ULNA_SCHEDULE_RECENT];
        recent[0] = recent[1] = recent[2] = load_matrix(&identity);
        while (step < end) {
            WIDE_UNROLL
            for (size_t slot = 0; slot < ULNA_SCHEDULE_RECENT; slot++, step++) {
                if (step == end) {
                    break;
                }
                const size_t joint = step->joint, back = step->back;
                if (back == 0) {
                    const size_t parent = parents[joint];
                    recent[slot] =
                        load_matrix(parent == ULNA_NO_PARENT ? &identity : &model[parent]);
                } else if (back != ULNA_SCHEDULE_RECENT) {
                    recent[slot] = back == 1 ? recent[(slot + 2) % 3] : recent[(slot + 1) % 3];
                }
                recent[slot] = multiply(recent[slot], &run.rows[0][joint % 4][joint / 4 * 4],
                                        sizeof run.rows[0] / sizeof(float));
                store_matrix(&model[start + joint], recent[slot]);
            }
        }
    }
}

/* A crowd's palettes lie end to end in memory that is not in the cache. */
enum { PREFETCH_DISTANCE = 4096 };

void ULNA_KERNEL(ulna_slots_to_palette)(const ulna_skin *skin, const ulna_matrix *model,
                                        ulna_matrix *palette) {
    const ulna_skin slots = *skin;
    for (size_t slot = 0; slot < slots.slot_count; slot++) {
        const wmatrix joint = load_matrix(&model[slots.joints[slot]]);
        wide_prefetch(&palette[slot], PREFETCH_DISTANCE);
        store_matrix(&palette[slot], multiply(joint, slots.inverse_binds[slot].m[0], 4));
    }
}
