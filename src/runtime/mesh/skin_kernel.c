/*
 * Skinning blocks, with one vertex in each lane.
 *
 * Dual quaternions are blended about the vertex itself. If a joint with rotation q takes a vertex
 * to y, the result is (sum of w y q) / (sum of w q). For rigid joints that is the usual blend, and
 * with scale or shear it still depends on neither the origin nor the unit. As y q is linear in the
 * vertex, the sum is a blend of matrices with quaternions for columns, and directions go through
 * the same matrices.
 */
#include "runtime/mesh/skin.h"
#include "runtime/mesh/stretch.h"
#include "runtime/simd/wide_interleave.h"

/* WIDE vertices of a block. */
typedef struct group {
    const skin_table *table;
    const uint8_t *picks;
    uint32_t pick_count;
    const float *weights; /* Rows lie ULNA_LANES apart. Not read for one pick. */
} group;

/* Blends `count` columns of `height` rows, which begin at `row` and lie four rows apart. */
WIDE_INLINE void blend(group g, int row, int count, int height, wf columns[][4]) {
    const float *from = (const float *)&g.table->rows + row * MESH_BATCH_SLOTS;
    const float *first = from + g.picks[0];
    WIDE_UNROLL
    for (int i = 0; i < count * height; i++) {
        const int column = i / height, part = i % height;
        columns[column][part] = wf_splat(first[(4 * column + part) * MESH_BATCH_SLOTS]);
    }
    if (g.pick_count == 1) {
        return;
    }
    const wf first_weight = wf_load(g.weights);
    WIDE_UNROLL
    for (int i = 0; i < count * height; i++) {
        columns[i / height][i % height] = wf_mul(first_weight, columns[i / height][i % height]);
    }
    for (size_t pick = 1; pick < g.pick_count; pick++) {
        const wf weight = wf_load(g.weights + pick * ULNA_LANES);
        const float *slot = from + g.picks[pick];
        WIDE_UNROLL
        for (int i = 0; i < count * height; i++) {
            const int column = i / height, part = i % height;
            const wf value = wf_splat(slot[(4 * column + part) * MESH_BATCH_SLOTS]);
            columns[column][part] = wf_mul_add(weight, value, columns[column][part]);
        }
    }
}

WIDE_INLINE wquat rotation_of_pick(group g, size_t pick) {
    const float(*rows)[MESH_BATCH_SLOTS] = g.table->rows + SKIN_ROTATION;
    const size_t slot = g.picks[pick];
    return (wquat){wf_splat(rows[0][slot]), wf_splat(rows[1][slot]), wf_splat(rows[2][slot]),
                   wf_splat(rows[3][slot])};
}

/*
 * Writes each weight with the sign that puts its rotation on the side of the vertex's heaviest,
 * so that they never cancel. Returns the inverse of the rotations' sum.
 */
WIDE_INLINE wquat blend_rotations(group g, float *signed_weights) {
    wquat pivot = rotation_of_pick(g, 0);
    if (g.pick_count == 1) {
        return wquat_conjugate(pivot);
    }
    wf heaviest = wf_load(g.weights);
    for (size_t pick = 1; pick < g.pick_count; pick++) {
        const wf weight = wf_load(g.weights + pick * ULNA_LANES);
        pivot = wquat_select(wf_less(heaviest, weight), rotation_of_pick(g, pick), pivot);
        heaviest = wf_max(heaviest, weight);
    }
    const wf zero = wf_splat(0);
    wquat sum = {zero, zero, zero, zero};
    for (size_t pick = 0; pick < g.pick_count; pick++) {
        const wquat rotation = rotation_of_pick(g, pick);
        const wf weight =
            wf_xor(wf_load(g.weights + pick * ULNA_LANES), wf_sign_bit(wquat_dot(pivot, rotation)));
        wf_store(signed_weights + pick * ULNA_LANES, weight);
        sum = wquat_add(sum, wquat_scale(rotation, weight));
    }
    return wquat_scale(wquat_conjugate(sum), wf_div(wf_splat(1), wquat_dot(sum, sum)));
}

/* `inverse` is from blend_rotations, or NULL for linear skinning. */
WIDE_INLINE wvec3 transform(wf columns[][4], wvec3 v, bool translate, const wquat *inverse) {
    const int height = inverse ? 4 : 3;
    wf parts[4];
    WIDE_UNROLL
    for (int i = 0; i < height; i++) {
        const wf z = wf_mul(columns[2][i], v.z);
        parts[i] = wf_add(wf_sum_products(columns[0][i], v.x, columns[1][i], v.y),
                          translate ? wf_add(z, columns[3][i]) : z);
    }
    if (!inverse) {
        return (wvec3){parts[0], parts[1], parts[2]};
    }
    const wquat result = wquat_mul((wquat){parts[0], parts[1], parts[2], parts[3]}, *inverse);
    return (wvec3){result.x, result.y, result.z};
}

/* A direction that the joints collapse stays as it was. */
WIDE_INLINE wvec3 finish_direction(wvec3 result, wvec3 v, bool raw) {
    if (raw) {
        return result;
    }
    const wf squared = wvec3_dot(result, result), tiny = wf_splat(ULNA_TINY);
    const wf factor = wf_div(wf_splat(1), wf_sqrt(wf_max(squared, tiny)));
    return wvec3_select(wf_less(tiny, squared), wvec3_scale(result, factor), v);
}

/* What a block's normals go through. */
typedef enum normal_path { MATRIX, MATRIX_AND_STRETCH, NORMAL_MATRIX } normal_path;

WIDE_INLINE normal_path path_of(group g) {
    if (!g.table->any_skewed) {
        return MATRIX;
    }
    if (g.table->shares_stretch) {
        return g.pick_count > 1 ? MATRIX_AND_STRETCH : NORMAL_MATRIX;
    }
    for (size_t pick = 0; pick < g.pick_count; pick++) {
        if (g.table->skews[g.picks[pick] / 32] >> g.picks[pick] % 32 & 1) {
            return NORMAL_MATRIX;
        }
    }
    return MATRIX;
}

/* A tangent's w flips where most of the vertex's weight is on joints that mirror. */
WIDE_INLINE wf tangent_sign(group g, const float *signs) {
    if (!g.table->any_mirrored) {
        return wf_load(signs);
    }
    wf handedness[1][4];
    blend(g, SKIN_HANDEDNESS, 1, 1, handedness);
    return wf_xor(wf_load(signs), wf_sign_bit(handedness[0][0]));
}

/* What a copy of the loop is compiled for. */
typedef struct variant {
    bool dual;
    bool plain; /* Positions and normals alone, with no morph. */
} variant;

/* What the loop needs of its job: a copy, which the stores cannot alias. */
typedef struct skinner {
    skin_stream positions, normals, tangents;
    const skin_table *table;
    const uint8_t *sizes;
    mesh_cursor at;
    uint32_t end;
    const float *signs;
    float *signed_weights;
    bool raw;
} skinner;

WIDE_INLINE wvec3 load(const skin_stream *stream, size_t block, size_t lane, variant kind) {
    return wvec3_load(lane + (kind.plain ? stream->bind + block * MESH_BLOCK_FLOATS
                                         : skin_stream_block(stream, block)));
}

WIDE_INLINE void skin_group(skinner *work, group given, size_t lane, variant kind,
                            normal_path path) {
    const size_t block = work->at.block;
    const int height = kind.dual ? 4 : 3;
    group g = given;
    wquat inverse_rotation;
    const wquat *inverse = kind.dual ? &inverse_rotation : NULL;
    if (kind.dual) {
        inverse_rotation = blend_rotations(given, work->signed_weights);
        g.weights = work->signed_weights;
    }
    wf columns[4][4];
    blend(g, SKIN_MATRIX, 4, height, columns);

    const wvec3 position = load(&work->positions, block, lane, kind);
    wvec3_store_packed(work->positions.output, transform(columns, position, true, inverse));
    work->positions.output += 3 * WIDE;
    if (!kind.plain && work->tangents.output) {
        const wvec3 tangent = load(&work->tangents, block, lane, kind);
        const wvec3 turned = transform(columns, tangent, false, inverse);
        wvec4_store_packed(work->tangents.output, finish_direction(turned, tangent, work->raw),
                           tangent_sign(given, work->signs + block * ULNA_LANES + lane));
        work->tangents.output += 4 * WIDE;
    }
    if (kind.plain || work->normals.output) {
        if (path == NORMAL_MATRIX) {
            blend(g, SKIN_NORMAL_MATRIX, 3, height, columns);
        }
        const wvec3 normal = load(&work->normals, block, lane, kind);
        wvec3 turned = transform(columns, normal, false, inverse);
        if (!kind.dual && path == MATRIX_AND_STRETCH) {
            turned = skin_stretch(g.table, turned);
        }
        wvec3_store_packed(work->normals.output, finish_direction(turned, normal, work->raw));
        work->normals.output += 3 * WIDE;
    }
}

WIDE_INLINE void skin_block(skinner *work, group g, variant kind, normal_path path) {
    WIDE_KEEP_LOOP
    for (size_t lane = 0; lane < ULNA_LANES; lane += WIDE) {
        skin_group(work, g, lane, kind, path);
        g.weights += g.pick_count > 1 ? WIDE : 0;
    }
}

/* Skins blocks for as long as they have `pick_count` picks. */
WIDE_INLINE void skin_run(skinner *work, uint32_t pick_count, variant kind) {
    do {
        const group g = {work->table, work->at.picks, pick_count, work->at.weights};
        const normal_path path = path_of(g);
        /* A plain block has a copy for each path, as a branch within it costs registers. */
        if (!kind.plain) {
            skin_block(work, g, kind, path);
        } else if (path == MATRIX) {
            skin_block(work, g, kind, MATRIX);
        } else if (path == MATRIX_AND_STRETCH) {
            skin_block(work, g, kind, MATRIX_AND_STRETCH);
        } else {
            skin_block(work, g, kind, NORMAL_MATRIX);
        }
        mesh_next_block(&work->at, pick_count);
    } while (work->at.block < work->end && work->sizes[work->at.block] == pick_count);
}

WIDE_INLINE void skin_blocks(skin_job *job, uint32_t block_count, variant kind,
                             float *signed_weights) {
    skinner work = {.positions = job->streams[MESH_POSITION],
                    .normals = job->streams[MESH_NORMAL],
                    .tangents = job->streams[MESH_TANGENT],
                    .table = &job->table,
                    .sizes = MESH_ARRAY(uint8_t, job->mesh, block_sizes),
                    .at = {job->at.block, job->at.picks, job->at.weights},
                    .end = job->at.block + block_count,
                    .signs = MESH_ARRAY(float, job->mesh, tangent_signs),
                    .raw = job->raw_normals};
    work.signed_weights = signed_weights;
    while (work.at.block < work.end) {
        /* The commonest counts have copies with no loop over the picks. */
        const uint32_t pick_count = work.sizes[work.at.block];
        if (kind.plain && pick_count == 1) {
            skin_run(&work, 1, kind);
        } else if (kind.plain && pick_count == 2) {
            skin_run(&work, 2, kind);
        } else {
            skin_run(&work, pick_count, kind);
        }
    }
    /* Field by field: a wider copy would have to wait for the narrow stores before it. */
    job->at.block = work.at.block;
    job->at.picks = work.at.picks;
    job->at.weights = work.at.weights;
    job->streams[MESH_POSITION].output = work.positions.output;
    job->streams[MESH_NORMAL].output = work.normals.output;
    job->streams[MESH_TANGENT].output = work.tangents.output;
}

/* Inlined, these would all pay for each other's stack and setup. */
WIDE_APART void skin_any(skin_job *job, uint32_t block_count) {
    skin_blocks(job, block_count, (variant){0}, NULL);
}

WIDE_APART void skin_plain(skin_job *job, uint32_t block_count) {
    skin_blocks(job, block_count, (variant){.plain = true}, NULL);
}

WIDE_APART void skin_dual(skin_job *job, uint32_t block_count) {
    _Alignas(64) float signed_weights[MESH_BATCH_SLOTS * ULNA_LANES];
    skin_blocks(job, block_count, (variant){.dual = true}, signed_weights);
}

void ULNA_KERNEL(ulna_skin_blocks)(skin_job *job, uint32_t block_count) {
    const skin_stream *streams = job->streams;
    const bool plain = streams[MESH_NORMAL].output && !streams[MESH_TANGENT].output &&
                       !streams[MESH_POSITION].moved && !streams[MESH_NORMAL].moved;
    (job->dual ? skin_dual : plain ? skin_plain : skin_any)(job, block_count);
}
