#include "import/export/track.h"

#include "import/base/number.h"
#include "import/base/order.h"
#include "import/export/properties.h"
#include "runtime/base/algebra.h"

#include <string.h>

/* Each interpolation can follow those before it, given keys around their steps. */
static ulna_interpolation richest_interpolation(const ulna_track_source *source) {
    ulna_interpolation richest = ULNA_STEP;
    for (uint32_t i = 0; i < source->piece_count; i++) {
        const ulna_sampler *sampler = source->pieces[i].sampler;
        if (sampler->key_count > 1 && sampler->interpolation > richest) {
            richest = sampler->interpolation;
        }
    }
    return richest;
}

static float to_seconds(ulna_time time) {
    return (float)ulna_time_to_seconds(time);
}

static ulna_time *gather_times(ulna_document *document, const ulna_track_source *source,
                               ulna_track *track) {
    size_t room = 1, count = 0;
    for (uint32_t i = 0; i < source->piece_count; i++) {
        room += 2 * (size_t)source->pieces[i].sampler->key_count;
    }
    ulna_time *times = ULNA_SCRATCH(document, room, ulna_time);
    if (!times) {
        return NULL;
    }
    bool reaches_end = false; /* In floats: a last step may lie a few flicks short of it. */
    for (uint32_t i = 0; i < source->piece_count; i++) {
        const ulna_sampler *sampler = source->pieces[i].sampler;
        reaches_end |=
            to_seconds(sampler->times[sampler->key_count - 1]) == to_seconds(source->end);
        const bool jumps = sampler->interpolation == ULNA_STEP && track->interpolation != ULNA_STEP;
        for (uint32_t key = 0; key < sampler->key_count; key++) {
            if (jumps && key > 0) {
                times[count++] = sampler->times[key] - 1;
            }
            times[count++] = sampler->times[key];
        }
    }
    if ((source->end > 0 && !reaches_end) || count == 0) {
        times[count++] = source->end;
    }
    if (source->piece_count > 1) {
        ulna_sort_times(times, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || times[i] != times[track->key_count - 1]) {
            times[track->key_count++] = times[i];
        }
    }
    return times;
}

/*
 * Keys a flick apart make a step, and round to one float. The one on a frame keeps that float, and
 * its twin takes the next. At every common rate, a frame is an even number of flicks.
 */
static void round_times(const ulna_time *times, ulna_track *track) {
    float *seconds = track->seconds;
    for (uint32_t key = 0; key < track->key_count; key++) {
        seconds[key] = to_seconds(times[key]);
        if (key > 0 && seconds[key] <= seconds[key - 1] && times[key - 1] % 2 == 0 &&
            times[key] % 2 != 0) {
            seconds[key] = nextafterf(seconds[key - 1], FLT_MAX);
        }
    }
    for (uint32_t key = track->key_count - 1; key > 0; key--) {
        if (seconds[key - 1] >= seconds[key]) {
            seconds[key - 1] = nextafterf(seconds[key], 0);
        }
    }
}

/* One component of a sampler. */
typedef struct curve {
    const ulna_sampler *sampler;
    size_t width, component;
} curve;

enum { IN_TANGENT, VALUE, OUT_TANGENT };

static double key_part(const curve *of, size_t key, size_t part) {
    const size_t row = of->sampler->interpolation == ULNA_CUBIC ? key * 3 + part : key;
    return ulna_gltf_component(of->sampler->type, of->sampler->values,
                               row * of->width + of->component);
}

typedef struct curve_point {
    double value, slope;
} curve_point;

/* On the span that begins at key `next - 1`, ends included. Outside the keys, the curve holds. */
static curve_point evaluate(const curve *of, uint32_t next, ulna_time time) {
    const ulna_sampler *sampler = of->sampler;
    const double start = key_part(of, next > 0 ? next - 1 : 0, VALUE);
    if (next == 0 || next == sampler->key_count || sampler->interpolation == ULNA_STEP) {
        return (curve_point){start, 0};
    }
    const double length = ulna_time_to_seconds(sampler->times[next] - sampler->times[next - 1]);
    const double u = ulna_time_to_seconds(time - sampler->times[next - 1]) / length;
    const double mean = (key_part(of, next, VALUE) - start) / length;
    if (sampler->interpolation == ULNA_LINEAR) {
        return (curve_point){start + mean * length * u, mean};
    }
    const double leaving = key_part(of, next - 1, OUT_TANGENT);
    const double arriving = key_part(of, next, IN_TANGENT);
    const double square = 3 * mean - 2 * leaving - arriving, cube = leaving + arriving - 2 * mean;
    return (curve_point){start + length * u * (leaving + u * (square + u * cube)),
                         u == 1 ? arriving : leaving + u * (2 * square + 3 * u * cube)};
}

static float *track_row(const ulna_track *track, size_t key, size_t part) {
    return track->values +
           (track->interpolation == ULNA_CUBIC ? key * 3 + part : key) * track->width;
}

static void write_piece(const ulna_track_piece *piece, const ulna_time *times, ulna_track *track) {
    const ulna_sampler *sampler = piece->sampler;
    const size_t components = ulna_value_components(sampler->type);
    curve of = {sampler, components * sampler->array_size, 0};
    const bool copies_keys = sampler->type >= ULNA_FLOAT && sampler->type <= ULNA_FLOAT4 &&
                             sampler->interpolation != ULNA_CUBIC &&
                             track->interpolation != ULNA_CUBIC;
    uint32_t next = 0;
    for (uint32_t key = 0; key < track->key_count; key++) {
        const uint32_t before = next;
        next += next < sampler->key_count && sampler->times[next] == times[key];
        if (copies_keys && next > before) {
            memcpy(track_row(track, key, VALUE) + piece->first * components,
                   (const float *)sampler->values + before * of.width, of.width * sizeof(float));
            continue;
        }
        for (of.component = 0; of.component < of.width; of.component++) {
            const size_t column = piece->first * components + of.component;
            const curve_point after = evaluate(&of, next, times[key]);
            track_row(track, key, VALUE)[column] = ulna_narrow(after.value);
            if (track->interpolation == ULNA_CUBIC) {
                track_row(track, key, IN_TANGENT)[column] =
                    ulna_narrow(evaluate(&of, before, times[key]).slope);
                track_row(track, key, OUT_TANGENT)[column] = ulna_narrow(after.slope);
            }
        }
    }
}

/* Tangents shrink with their key, which keeps the curve where all keys are equally long. */
static void normalize_rotations(ulna_track *track) {
    for (uint32_t key = 0; key < track->key_count; key++) {
        ulna_quat rotation;
        memcpy(&rotation, track_row(track, key, VALUE), sizeof rotation);
        const ulna_quat unit = ulna_export_rotation(rotation);
        memcpy(track_row(track, key, VALUE), &unit, sizeof unit);
        const double shrink = quat_dot(unit, unit) / fmaxf(quat_dot(unit, rotation), ULNA_TINY);
        for (int i = 0; track->interpolation == ULNA_CUBIC && i < 4; i++) {
            float *in = track_row(track, key, IN_TANGENT),
                  *out = track_row(track, key, OUT_TANGENT);
            in[i] = ulna_narrow(in[i] * shrink);
            out[i] = ulna_narrow(out[i] * shrink);
        }
    }
}

bool ulna_track_merge(ulna_document *document, const ulna_track_source *source, ulna_track *track) {
    const ulna_property *property = &source->property;
    *track = (ulna_track){.interpolation = richest_interpolation(source),
                          .width = (size_t)property->count * ulna_value_components(property->type)};
    const ulna_time *times = gather_times(document, source, track);
    const size_t rows = (size_t)track->key_count * (track->interpolation == ULNA_CUBIC ? 3 : 1);
    track->seconds = ULNA_SCRATCH(document, track->key_count, float);
    track->values = ulna_arena_allocate(&document->scratch, rows, track->width * sizeof(float),
                                        document->error);
    if (!times || !track->seconds || !track->values) {
        return false;
    }
    round_times(times, track);
    for (uint32_t key = 0; key < track->key_count; key++) {
        for (size_t i = 0; i < track->width; i++) {
            track_row(track, key, VALUE)[i] = ulna_gltf_component(property->type, source->rest, i);
        }
    }
    for (uint32_t i = 0; i < source->piece_count; i++) {
        write_piece(&source->pieces[i], times, track);
    }
    if (property->quaternion) {
        normalize_rotations(track);
    }
    return true;
}
