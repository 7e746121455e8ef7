/* Runs a program. Curves and shapes are constants where they are inlined, so no loop switches. */
#include "runtime/clip/program_format.h"
#include "runtime/clip/span.h"
#include "runtime/packed/packed.h"
#include "runtime/simd/quad.h"
#include "runtime/simd/wide_interleave.h"
#include "runtime/simd/wide_slerp.h"

typedef struct pass_input {
    const ulna_clip *clip;
    const ulna_span *spans;
    const ulna_op *ops, *end;
    void *block;
} pass_input;

WIDE_INLINE void find_even(pass_input in, ulna_time time, ulna_span *spans) {
    for (const ulna_op *op = in.ops; op < in.end; op++) {
        spans[op->find.slot] = ulna_span_even(ulna_const_at(in.clip, op->find.times), time);
    }
}

WIDE_INLINE void find_listed(pass_input in, const ulna_program *program, ulna_time time,
                             ulna_span *spans) {
    const ulna_time late = time > 0 ? time : 0;
    const ulna_time within = late < in.clip->duration ? late : in.clip->duration;
    for (const ulna_op *op = in.ops; op < in.end; op++) {
        const uint32_t *guide = ulna_const_at(program, op->find.guide);
        spans[op->find.slot] =
            ulna_span_search(ulna_const_at(in.clip, op->find.times),
                             guide[within >> op->find.shift], op->find.range, time);
    }
}

/* Offsets within a clip fit in 32 bits. */
WIDE_INLINE const void *key_at(pass_input in, const ulna_op *op, uint32_t arrays) {
    return ulna_const_at(in.clip, op->from + arrays * op->size);
}

WIDE_INLINE qf cubic_value(pass_input in, const ulna_op *op, uint32_t width) {
    const ulna_span *span = &in.spans[op->slot];
    const ulna_hermite weights = ulna_span_hermite(span);
    const qf a = qf_load(key_at(in, op, 3 * span->key), width);
    const qf b = qf_load(key_at(in, op, 3 * span->next), width);
    const qf leaving = qf_load(key_at(in, op, 3 * span->key + 1), width);
    const qf arriving = qf_load(key_at(in, op, 3 * span->next - 1), width);
    return qf_add(qf_add(a, qf_scale(qf_sub(b, a), weights.blend)),
                  qf_add(qf_scale(leaving, weights.leaving), qf_scale(arriving, weights.arriving)));
}

WIDE_INLINE qf linear_value(pass_input in, const ulna_op *op, uint32_t width) {
    const ulna_span *span = &in.spans[op->slot];
    const qf a = qf_load(key_at(in, op, span->key), width);
    const qf b = qf_load(key_at(in, op, span->next), width);
    return qf_add(a, qf_scale(qf_sub(b, a), span->fraction));
}

WIDE_INLINE void store_planar(float *to, const float *from, uint32_t from_stride, uint32_t width) {
    WIDE_UNROLL
    for (uint32_t i = 0; i < width; i++) {
        to[i * ULNA_LANES] = from[i * from_stride];
    }
}

WIDE_INLINE void write_values(pass_input in, ulna_interpolation curve, uint32_t width,
                              bool planar) {
    for (const ulna_op *op = in.ops; op < in.end; op++) {
        void *to = ulna_at(in.block, op->to);
        if (curve == ULNA_STEP && planar) {
            store_planar(to, key_at(in, op, in.spans[op->slot].key), 1, width);
        } else if (curve == ULNA_STEP) {
            memcpy(to, key_at(in, op, in.spans[op->slot].key), width * sizeof(float));
        } else {
            const qf value =
                curve == ULNA_LINEAR ? linear_value(in, op, width) : cubic_value(in, op, width);
            if (planar) {
                float lanes[4];
                qf_store(lanes, value, 4);
                store_planar(to, lanes, 1, width);
            } else {
                qf_store(to, value, width);
            }
        }
    }
}

/* As quat_normalize: a lane without a direction becomes no rotation. */
WIDE_INLINE wquat normalize_any(wquat q) {
    const wf squared = wquat_dot(q, q), zero = wf_splat(0);
    const wm large = wf_less(wf_splat(ULNA_TINY), squared);
    const wm finite = wf_less(squared, wf_splat(INFINITY));
    const wquat unit = wquat_normalize(q), identity = {zero, zero, zero, wf_splat(1)};
    if ((wm_bits(large) & wm_bits(finite)) == (1U << WIDE) - 1) {
        return unit;
    }
    return wquat_select(large, wquat_select(finite, unit, identity), identity);
}

/* Lanes past `count` repeat the first. */
WIDE_INLINE wquat rotation_values(pass_input in, uint32_t count, ulna_interpolation curve) {
    const float *a[WIDE], *b[WIDE], *spans[WIDE];
    float cubics[WIDE][4];
    WIDE_UNROLL
    for (uint32_t lane = 0; lane < WIDE; lane++) {
        const ulna_op *op = &in.ops[lane < count ? lane : 0];
        const ulna_span *span = &in.spans[op->slot];
        spans[lane] = (const void *)span;
        a[lane] = curve == ULNA_CUBIC ? cubics[lane < count ? lane : 0] : key_at(in, op, span->key);
        b[lane] = key_at(in, op, span->next);
    }
    for (uint32_t lane = 0; curve == ULNA_CUBIC && lane < count; lane++) {
        qf_store(cubics[lane], cubic_value(in, &in.ops[lane], 4), 4);
    }
    const wquat from = normalize_any(wquat_gather(a));
    if (curve != ULNA_LINEAR) {
        return from;
    }
    _Static_assert(offsetof(ulna_span, fraction) == offsetof(ulna_quat, z), "a span is a quad");
    return wquat_slerp(from, normalize_any(wquat_gather(b)), wquat_gather(spans).z);
}

WIDE_INLINE void store_rotations(pass_input in, uint32_t count, wquat q, bool planar) {
    wf v[4] = {q.x, q.y, q.z, q.w};
    if (!planar) {
        wf_transpose_quads(v);
    }
    float values[4 * WIDE];
    WIDE_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        wf_store(values + i * WIDE, v[i]);
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        float *to = ulna_at(in.block, in.ops[lane].to);
        if (planar) {
            store_planar(to, values + lane, WIDE, 4);
        } else {
            memcpy(to, values + lane % 4 * WIDE + lane / 4 * 4, sizeof(ulna_quat));
        }
    }
}

WIDE_INLINE void write_rotations(pass_input in, ulna_interpolation curve, bool planar) {
    for (; in.end - in.ops >= WIDE; in.ops += WIDE) {
        store_rotations(in, WIDE, rotation_values(in, WIDE, curve), planar);
    }
    const uint32_t left = (uint32_t)(in.end - in.ops);
    if (left > 0) {
        store_rotations(in, left, rotation_values(in, left, curve), planar);
    }
}

/* A vector's quad starts a float early, where there is always more of the clip. */
WIDE_INLINE wquat row_keys(pass_input in, const uint32_t *from, uint32_t key, bool rotation) {
    const char *base =
        ulna_const_at(in.clip, key * (rotation ? sizeof(ulna_quat) : sizeof(ulna_vec3)));
    const float *places[WIDE];
    WIDE_UNROLL
    for (uint32_t lane = 0; lane < WIDE; lane++) {
        places[lane] = ULNA_CONST_AT(float, base, from[lane]) - !rotation;
    }
    const wquat quads = wquat_gather(places);
    return rotation ? normalize_any(quads) : (wquat){quads.y, quads.z, quads.w, quads.x};
}

WIDE_INLINE wquat row_values(pass_input in, const uint32_t *from, const ulna_span *span,
                             ulna_interpolation curve, bool rotation) {
    const wquat a = row_keys(in, from, span->key, rotation);
    if (curve == ULNA_STEP) {
        return a;
    }
    const wquat b = row_keys(in, from, span->next, rotation);
    const wf fraction = wf_splat(span->fraction);
    if (rotation) {
        return wquat_slerp(a, b, fraction);
    }
    return (wquat){wf_mul_add(wf_sub(b.x, a.x), fraction, a.x),
                   wf_mul_add(wf_sub(b.y, a.y), fraction, a.y),
                   wf_mul_add(wf_sub(b.z, a.z), fraction, a.z), a.w};
}

WIDE_INLINE void write_rows(pass_input in, ulna_interpolation curve, bool rotation) {
    static const uint32_t bits[ULNA_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                              256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (; in.ops < in.end; in.ops += ULNA_ROW_OPS) {
        const ulna_row *row = (const void *)in.ops;
        for (uint32_t first = 0; first < ULNA_LANES && row->lanes >> first; first += WIDE) {
            const wquat q =
                row_values(in, row->from + first, &in.spans[row->slot], curve, rotation);
            const wi chosen = wi_and(wi_splat(row->lanes), wi_load(bits + first));
            const wm written = wf_less(wf_splat(0), wi_to_float(chosen));
            float *to = ULNA_AT(float, in.block, row->to) + first;
            if (rotation) {
                wquat_store(to, wquat_select(written, q, wquat_load(to)));
            } else {
                wvec3_store(to, wvec3_select(written, (wvec3){q.x, q.y, q.z}, wvec3_load(to)));
            }
        }
    }
}

WIDE_INLINE void write_shape(pass_input in, ulna_interpolation curve, ulna_op_shape shape) {
    switch (shape) {
    case ULNA_SHAPE_1:
        write_values(in, curve, 1, false);
        break;
    case ULNA_SHAPE_2:
        write_values(in, curve, 2, false);
        break;
    case ULNA_SHAPE_3:
        write_values(in, curve, 3, false);
        break;
    case ULNA_SHAPE_4:
        write_values(in, curve, 4, false);
        break;
    case ULNA_SHAPE_PLANAR_3:
        write_values(in, curve, 3, true);
        break;
    case ULNA_SHAPE_PLANAR_4:
        write_values(in, curve, 4, true);
        break;
    case ULNA_SHAPE_ROW_3:
    case ULNA_SHAPE_ROW_ROTATION:
        if (curve != ULNA_CUBIC && shape == ULNA_SHAPE_ROW_3) {
            write_rows(in, curve, false);
        } else if (curve != ULNA_CUBIC) {
            write_rows(in, curve, true);
        }
        break;
    default:
        write_rotations(in, curve, shape == ULNA_SHAPE_PLANAR_ROTATION);
    }
}

WIDE_INLINE void write_keys(pass_input in, uint32_t kind) {
    const ulna_op_shape shape = kind % ULNA_SHAPE_COUNT;
    if (kind / ULNA_SHAPE_COUNT == ULNA_STEP) {
        write_shape(in, ULNA_STEP, shape);
    } else if (kind / ULNA_SHAPE_COUNT == ULNA_LINEAR) {
        write_shape(in, ULNA_LINEAR, shape);
    } else {
        write_shape(in, ULNA_CUBIC, shape);
    }
}

WIDE_INLINE void write_booleans(pass_input in) {
    for (const ulna_op *op = in.ops; op < in.end; op++) {
        const void *from = key_at(in, op, in.spans[op->slot].key);
        if (op->size == 1) {
            memcpy(ulna_at(in.block, op->to), from, 1);
        } else {
            memcpy(ulna_at(in.block, op->to), from, op->size);
        }
    }
}

WIDE_INLINE void write_streams(pass_input in, ulna_time time) {
    for (const ulna_op *op = in.ops; op < in.end; op++) {
        ulna_stream_sample(ulna_const_at(in.clip, op->from), time, ulna_at(in.block, op->to));
    }
}

WIDE_INLINE void write_copies(pass_input in, bool planar) {
    for (const ulna_op *op = in.ops; op < in.end; op++) {
        void *to = ulna_at(in.block, op->to);
        const void *from = ulna_at(in.block, op->from);
        if (planar) {
            store_planar(to, from, ULNA_LANES, op->size == sizeof(ulna_vec3) ? 3 : 4);
        } else {
            memcpy(to, from, op->size);
        }
    }
}

void ULNA_KERNEL(ulna_program_passes)(const ulna_program *program, ulna_time time, void *block) {
    ulna_span spans[ULNA_SPAN_SLOTS];
    const ulna_pass *passes = ulna_const_at(program, program->passes);
    pass_input in = {program->clip, spans, program->ops, program->ops, block};
    for (uint32_t i = 0; i < program->pass_count; i++, in.ops = in.end) {
        in.end = in.ops + passes[i].count;
        switch (passes[i].kind) {
        case ULNA_PASS_FIND_EVEN:
            find_even(in, time, spans);
            break;
        case ULNA_PASS_FIND_LISTED:
            find_listed(in, program, time, spans);
            break;
        case ULNA_PASS_BOOLEANS:
            write_booleans(in);
            break;
        case ULNA_PASS_STREAMS:
            write_streams(in, time);
            break;
        case ULNA_PASS_COPY:
        case ULNA_PASS_COPY_PLANAR:
            write_copies(in, passes[i].kind == ULNA_PASS_COPY_PLANAR);
            break;
        default:
            write_keys(in, passes[i].kind);
        }
    }
}
