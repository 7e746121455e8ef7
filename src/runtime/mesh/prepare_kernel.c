/* From palette matrices to what blocks blend, with one slot in each lane. */
#include "runtime/mesh/skin.h"
#include "runtime/mesh/stretch.h"
#include "runtime/simd/wide_interleave.h"

/* Squared axes may differ by this share before normals need a matrix of their own. */
#define SKEW_TOLERANCE (1.0F / 1024)

/* Normal matrices that differ by less than this share of their size differ by rounding. */
#define STRETCH_TOLERANCE 0x1p-17F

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
WIDE_INLINE basis normal_matrix(basis m, wf handedness) {
    const wf size = size_of(m);
    const basis unit = basis_scale(m, wf_div(wf_splat(1), size));
    const basis cofactors = {wvec3_cross(unit.y, unit.z), wvec3_cross(unit.z, unit.x),
                             wvec3_cross(unit.x, unit.y)};
    return basis_scale(cofactors, wf_div(wf_mul(size, handedness), size_of(cofactors)));
}

/* Newton's iteration for the polar decomposition: the nearest matrix that is not skewed. */
WIDE_INLINE basis unskew(basis m, wf handedness) {
    for (int step = 0; step < POLAR_STEPS; step++) {
        const basis n = normal_matrix(m, handedness);
        m = (basis){wvec3_add(m.x, n.x), wvec3_add(m.y, n.y), wvec3_add(m.z, n.z)};
    }
    return m;
}

/* The rotation in a matrix that is not skewed; in its negative, if it mirrors. */
WIDE_INLINE wquat rotation_of(basis m, wf handedness) {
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

WIDE_INLINE wvec3 load_column(const skin_table *table, int row, uint32_t slot) {
    const float(*rows)[MESH_BATCH_SLOTS] = table->rows + row;
    return (wvec3){wf_load(&rows[0][slot]), wf_load(&rows[1][slot]), wf_load(&rows[2][slot])};
}

WIDE_INLINE basis load_basis(const skin_table *table, int row, uint32_t slot) {
    return (basis){load_column(table, row, slot), load_column(table, row + 4, slot),
                   load_column(table, row + 8, slot)};
}

WIDE_INLINE void store_column(skin_table *table, int row, uint32_t slot, wvec3 v) {
    wf_store(&table->rows[row][slot], v.x);
    wf_store(&table->rows[row + 1][slot], v.y);
    wf_store(&table->rows[row + 2][slot], v.z);
}

WIDE_INLINE void store_quat(skin_table *table, int row, uint32_t slot, wquat q) {
    store_column(table, row, slot, (wvec3){q.x, q.y, q.z});
    wf_store(&table->rows[row + 3][slot], q.w);
}

WIDE_INLINE void store_basis(skin_table *table, int row, uint32_t slot, basis m) {
    store_column(table, row, slot, m.x);
    store_column(table, row + 4, slot, m.y);
    store_column(table, row + 8, slot, m.z);
}

/* `rows[r][c]` is that number of each lane's matrix. */
WIDE_INLINE void gather_rows(const ulna_matrix *palette, const uint16_t *slots, uint32_t left,
                             wf rows[3][4]) {
    if (WIDE > 4 && left <= 4) {
        /* One quad holds them all, as for a prop or any small part, and the rest repeat it. */
        WIDE_UNROLL
        for (int i = 0; i < 12; i++) {
            rows[i / 4][i % 4] = wf_repeat_quad(palette[slots[i % 4]].m[i / 4]);
        }
    } else {
        const float *matrices[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            matrices[lane] = (const float *)&palette[slots[lane]];
        }
        WIDE_UNROLL
        for (size_t i = 0; i < 12; i++) {
            rows[i / 4][i % 4] = wf_gather_quads(matrices + i % 4, i / 4 * 4);
        }
    }
    WIDE_UNROLL
    for (int row = 0; row < 3; row++) {
        wf_transpose_quads(rows[row]);
        WIDE_UNROLL
        for (int i = 0; i < 4; i++) {
            const wm negligible = wf_less(wf_abs(rows[row][i]), wf_splat(MESH_NEGLIGIBLE));
            rows[row][i] = wf_select(negligible, wf_splat(0), rows[row][i]);
        }
    }
}

static void gather_matrices(skin_table *table, const ulna_matrix *palette, const uint16_t *slots,
                            uint32_t slot_count) {
    uint32_t any_skewed = 0, any_mirrored = 0;
    for (uint32_t slot = 0; slot < slot_count; slot += WIDE) {
        wf rows[3][4];
        gather_rows(palette, slots + slot, slot_count - slot, rows);
        const wf *x = rows[0], *y = rows[1], *z = rows[2];
        const basis m = {{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}};
        store_basis(table, SKIN_MATRIX, slot, m);
        store_column(table, SKIN_MATRIX + 12, slot, (wvec3){x[3], y[3], z[3]});

        const wm mirrored = wf_less(wvec3_dot(wvec3_cross(m.x, m.y), m.z), wf_splat(0));
        wf_store(&table->rows[SKIN_HANDEDNESS][slot],
                 wf_select(mirrored, wf_splat(-1), wf_splat(1)));
        any_mirrored |= wm_bits(mirrored);
        any_skewed |= wm_bits(is_skewed(m));
    }
    table->any_skewed = any_skewed;
    table->any_mirrored = any_mirrored;
}

static void derive_normal_matrices(skin_table *table, uint32_t slot_count) {
    memset(table->skews, 0, sizeof table->skews);
    for (uint32_t slot = 0; slot < slot_count; slot += WIDE) {
        const basis m = load_basis(table, SKIN_MATRIX, slot);
        const wf handedness = wf_load(&table->rows[SKIN_HANDEDNESS][slot]);
        const wm skewed = is_skewed(m);
        store_basis(table, SKIN_NORMAL_MATRIX, slot,
                    basis_select(skewed, normal_matrix(m, handedness), m));
        table->skews[slot / 32] |= wm_bits(skewed) << slot % 32;
    }
}

/* For the first slot's matrix M and normal matrix N, N / M, which is N N^T over a number. */
static void derive_stretch(skin_table *table) {
    float n[3][3], squared = 0;
    for (int i = 0; i < 9; i++) {
        n[i / 3][i % 3] = table->rows[SKIN_NORMAL_MATRIX + i / 3 * 4 + i % 3][0];
    }
    for (int i = 0; i < 3; i++) {
        squared += n[0][i] * table->rows[SKIN_MATRIX + i][0];
    }
    const float factor = squared > ULNA_TINY ? 1 / squared : 0;
    for (int i = 0; i < 9; i++) {
        const int a = i / 3, b = i % 3;
        table->stretch[a][b] = (n[0][a] * n[0][b] + n[1][a] * n[1][b] + n[2][a] * n[2][b]) * factor;
    }
}

/* True where one ancestor's uneven scale is all that skews the slots, as on a squashed body. */
static bool shares_stretch(const skin_table *table, uint32_t slot_count) {
    for (uint32_t slot = 0; slot < slot_count; slot += WIDE) {
        const basis m = load_basis(table, SKIN_MATRIX, slot);
        const basis n = load_basis(table, SKIN_NORMAL_MATRIX, slot);
        const basis error = {wvec3_sub(skin_stretch(table, m.x), n.x),
                             wvec3_sub(skin_stretch(table, m.y), n.y),
                             wvec3_sub(skin_stretch(table, m.z), n.z)};
        const wf allowed = wf_mul(squared_size(m), wf_splat(STRETCH_TOLERANCE * STRETCH_TOLERANCE));
        if (wm_bits(wf_less(squared_size(error), allowed)) != (1U << WIDE) - 1) {
            return false;
        }
    }
    return true;
}

/* Finds each slot's rotation, and multiplies the columns of its matrices by it. */
static void derive_rotations(skin_table *table, uint32_t slot_count) {
    const int end = table->any_skewed ? SKIN_NORMAL_MATRIX + 12 : SKIN_NORMAL_MATRIX;
    for (uint32_t slot = 0; slot < slot_count; slot += WIDE) {
        basis m = load_basis(table, SKIN_MATRIX, slot);
        const wf handedness = wf_load(&table->rows[SKIN_HANDEDNESS][slot]);
        if (table->any_skewed) {
            m = basis_select(is_skewed(m), unskew(m, handedness), m);
        }
        const wquat rotation = rotation_of(m, handedness);
        store_quat(table, SKIN_ROTATION, slot, rotation);
        for (int row = SKIN_MATRIX; row < end; row += 4) {
            const wvec3 v = load_column(table, row, slot);
            store_quat(table, row, slot, wquat_mul((wquat){v.x, v.y, v.z, wf_splat(0)}, rotation));
        }
    }
}

void ULNA_KERNEL(ulna_skin_prepare)(skin_job *job, const ulna_matrix *palette,
                                    const uint16_t *slots, uint32_t slot_count) {
    gather_matrices(&job->table, palette, slots, slot_count);
    if (job->table.any_skewed) {
        derive_normal_matrices(&job->table, slot_count);
    }
    job->table.shares_stretch = false;
    if (job->dual) {
        derive_rotations(&job->table, slot_count);
    } else if (job->table.any_skewed && slot_count > 1) {
        derive_stretch(&job->table);
        job->table.shares_stretch = shares_stretch(&job->table, slot_count);
    }
}
