/* From palette matrices to what blocks blend, with one slot in each lane. */
#include "runtime/mesh/skin.h"
#include "runtime/simd/wide_interleave.h"

/* Squared axes may differ by this share before normals need a matrix of their own. */
#define SKEW_TOLERANCE (1.0F / 1024)

/* Enough for axes whose lengths differ a thousandfold. */
enum { POLAR_STEPS = 5 };

typedef struct basis {
    wvec3 x, y, z;
} basis;

WIDE_INLINE basis basis_scale(basis m, wf factor) {
    return (basis){wvec3_scale(m.x, factor), wvec3_scale(m.y, factor), wvec3_scale(m.z, factor)};
}

WIDE_INLINE basis basis_select(wm mask, basis yes, basis no) {
    return (basis){wvec3_select(mask, yes.x, no.x), wvec3_select(mask, yes.y, no.y),
                   wvec3_select(mask, yes.z, no.z)};
}

WIDE_INLINE wf squared_size(basis m) {
    return wf_add(wf_add(wvec3_dot(m.x, m.x), wvec3_dot(m.y, m.y)), wvec3_dot(m.z, m.z));
}

/* Never zero, so that it can be divided by. */
WIDE_INLINE wf size_of(basis m) {
    return wf_sqrt(wf_max(squared_size(m), wf_splat(ULNA_TINY)));
}

/* Whether a matrix does more than rotate, mirror and scale evenly. */
WIDE_INLINE wm is_skewed(basis m) {
    const wf xx = wvec3_dot(m.x, m.x), yy = wvec3_dot(m.y, m.y), zz = wvec3_dot(m.z, m.z);
    const wf stretch = wf_max(wf_abs(wf_sub(xx, yy)), wf_abs(wf_sub(xx, zz)));
    const wf shear = wf_max(wf_max(wf_abs(wvec3_dot(m.x, m.y)), wf_abs(wvec3_dot(m.x, m.z))),
                            wf_abs(wvec3_dot(m.y, m.z)));
    return wf_less(wf_mul(xx, wf_splat(SKEW_TOLERANCE)), wf_max(stretch, wf_add(shear, shear)));
}

/*
 * The inverse transpose, scaled to the size of the matrix. It is the matrix itself where that is
 * not skewed, so nothing jumps at the tolerance; and it is finite for a singular one.
 */
static basis normal_matrix(const basis *m, wf handedness) {
    const wf size = size_of(*m);
    const basis unit = basis_scale(*m, wf_div(wf_splat(1), size));
    const basis cofactors = {wvec3_cross(unit.y, unit.z), wvec3_cross(unit.z, unit.x),
                             wvec3_cross(unit.x, unit.y)};
    return basis_scale(cofactors, wf_div(wf_mul(size, handedness), size_of(cofactors)));
}

/* Newton's iteration for the polar decomposition: the nearest matrix that is not skewed. */
static basis unskew(basis m, wf handedness) {
    for (int step = 0; step < POLAR_STEPS; step++) {
        const basis n = normal_matrix(&m, handedness);
        m = (basis){wvec3_add(m.x, n.x), wvec3_add(m.y, n.y), wvec3_add(m.z, n.z)};
    }
    return m;
}

/* The rotation in a matrix that is not skewed; in its negative, if it mirrors. */
static wquat rotation_of(basis m, wf handedness) {
    m = basis_scale(m, wf_div(wf_mul(handedness, wf_splat(1.7320508F)), size_of(m)));
    /* Each candidate is the rotation times one of its components; the largest is the safest. */
    const wf xy = wf_add(m.x.y, m.y.x), xz = wf_add(m.x.z, m.z.x), yz = wf_add(m.y.z, m.z.y);
    const wf wx = wf_sub(m.y.z, m.z.y), wy = wf_sub(m.z.x, m.x.z), wz = wf_sub(m.x.y, m.y.x);
    const wf above = wf_add(wf_splat(1), m.z.z), below = wf_sub(wf_splat(1), m.z.z);
    const wf sum = wf_add(m.x.x, m.y.y), difference = wf_sub(m.x.x, m.y.y);
    const wquat by_x = {wf_add(below, difference), xy, xz, wx};
    const wquat by_y = {xy, wf_sub(below, difference), yz, wy};
    const wquat by_z = {xz, yz, wf_sub(above, sum), wz};
    const wquat by_w = {wx, wy, wz, wf_add(above, sum)};
    const wf zero = wf_splat(0);
    return wquat_normalize(wquat_select(wf_less(m.z.z, zero),
                                        wquat_select(wf_less(difference, zero), by_y, by_x),
                                        wquat_select(wf_less(sum, zero), by_z, by_w)));
}

WIDE_INLINE void store_vector(float *to, wvec3 v) {
    wf_store(to, v.x);
    wf_store(to + MESH_BATCH_SLOTS, v.y);
    wf_store(to + 2 * MESH_BATCH_SLOTS, v.z);
}

WIDE_INLINE void store_quat(float *to, wquat q) {
    store_vector(to, (wvec3){q.x, q.y, q.z});
    wf_store(to + 3 * MESH_BATCH_SLOTS, q.w);
}

/* `rotation` is NULL for linear skinning. */
WIDE_INLINE void store_column(skin_table *table, int row, uint32_t slot, wvec3 v,
                              const wquat *rotation) {
    if (rotation) {
        store_quat(&table->rows[row][slot],
                   wquat_mul((wquat){v.x, v.y, v.z, wf_splat(0)}, *rotation));
    } else {
        store_vector(&table->rows[row][slot], v);
    }
}

WIDE_INLINE void store_basis(skin_table *table, int row, uint32_t slot, basis m,
                             const wquat *rotation) {
    store_column(table, row, slot, m.x, rotation);
    store_column(table, row + 4, slot, m.y, rotation);
    store_column(table, row + 8, slot, m.z, rotation);
}

/* Lanes past `count` repeat the last slot. */
WIDE_INLINE basis gather(const ulna_matrix *palette, const uint16_t *slots, uint32_t count,
                         wvec3 *translation) {
    const float *matrices[WIDE];
    WIDE_UNROLL
    for (uint32_t lane = 0; lane < WIDE; lane++) {
        matrices[lane] = (const float *)&palette[slots[lane < count ? lane : count - 1]];
    }
    wf x[4], y[4], z[4];
    wf_gather_fours(matrices, 0, x);
    wf_gather_fours(matrices, 4, y);
    wf_gather_fours(matrices, 8, z);
    *translation = (wvec3){x[3], y[3], z[3]};
    return (basis){{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}};
}

WIDE_INLINE void prepare(skin_table *table, const ulna_matrix *palette, const uint16_t *slots,
                         uint32_t slot_count, bool dual) {
    uint32_t any_skewed = 0, any_mirrored = 0;
    for (uint32_t slot = 0; slot < slot_count; slot += WIDE) {
        wvec3 translation;
        const basis m = gather(palette, slots + slot, slot_count - slot, &translation);
        const wm skewed = is_skewed(m);
        const wm mirrored = wf_less(wvec3_dot(wvec3_cross(m.x, m.y), m.z), wf_splat(0));
        const wf handedness = wf_select(mirrored, wf_splat(-1), wf_splat(1));
        any_skewed |= wm_bits(skewed);
        any_mirrored |= wm_bits(mirrored);
        wf_store(&table->rows[SKIN_HANDEDNESS][slot], handedness);
        wf_store(&table->rows[SKIN_SKEW][slot], wf_select(skewed, wf_splat(1), wf_splat(0)));

        wquat rotation;
        const wquat *factor = dual ? &rotation : NULL;
        if (dual) {
            const basis even = wm_bits(skewed) ? basis_select(skewed, unskew(m, handedness), m) : m;
            rotation = rotation_of(even, handedness);
            store_quat(&table->rows[SKIN_ROTATION][slot], rotation);
        }
        store_basis(table, SKIN_MATRIX, slot, m, factor);
        store_column(table, SKIN_MATRIX + 12, slot, translation, factor);
        if (wm_bits(skewed)) {
            const basis n = basis_select(skewed, normal_matrix(&m, handedness), m);
            store_basis(table, SKIN_NORMAL_MATRIX, slot, n, factor);
        } else {
            store_basis(table, SKIN_NORMAL_MATRIX, slot, m, factor);
        }
    }
    table->skewed = any_skewed;
    table->mirrored = any_mirrored;
}

void ULNA_KERNEL(ulna_skin_prepare)(skin_job *job, const ulna_matrix *palette,
                                    const uint16_t *slots, uint32_t slot_count) {
    if (job->dual) {
        prepare(&job->table, palette, slots, slot_count, true);
    } else {
        prepare(&job->table, palette, slots, slot_count, false);
    }
}
