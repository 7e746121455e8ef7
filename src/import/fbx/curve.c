/* Evaluating a curve. */
#include "import/fbx/curve.h"

enum { MOST_STEPS = 60 };

#define SETTLED_STEP 1e-9

static double bezier(double a, double b, double c, double d, double u) {
    const double v = 1 - u;
    return v * v * (v * a + 3 * u * b) + u * u * (3 * v * c + u * d);
}

/*
 * The parameter at which a weighted segment has come `share` of its time. Newton's steps find it,
 * and halving takes over wherever one would leave the range that is known to hold it.
 */
static double solve_time(const fbx_key *key, double share) {
    const double linear = 3.0 * key->out_weight;
    const double square = 3 * (1.0 - key->next_in_weight) - 2 * linear, cube = 1 - linear - square;
    double low = 0, high = 1, u = share;
    for (int i = 0; i < MOST_STEPS; i++) {
        const double miss = u * (linear + u * (square + u * cube)) - share;
        const double slope = linear + u * (2 * square + 3 * u * cube);
        const double step = slope > 0 ? miss / slope : INFINITY;
        if (miss == 0 || fabs(step) < SETTLED_STEP) {
            return miss == 0 ? u : u - step;
        }
        *(miss < 0 ? &low : &high) = u;
        u = u - step > low && u - step < high ? u - step : (low + high) / 2;
    }
    return u;
}

static inline double segment_value(const fbx_key *key, ulna_time time) {
    const double from = key[0].value, to = key[1].value;
    if (key->segment < FBX_LINEAR) {
        return key->segment == FBX_HOLD ? from : to;
    }
    const double length = (double)(key[1].time - key[0].time);
    const double share = (double)(time - key->time) / length;
    if (key->segment == FBX_LINEAR) {
        return from + share * (to - from);
    }
    const bool plain =
        key->out_weight == FBX_PLAIN_WEIGHT && key->next_in_weight == FBX_PLAIN_WEIGHT;
    const double seconds = length / (double)ULNA_SECOND;
    const double rise = seconds * key->out_weight * key->out_slope;
    const double fall = seconds * key->next_in_weight * key->next_in_slope;
    return from +
           bezier(0, rise, to - from - fall, to - from, plain ? share : solve_time(key, share));
}

static bool segment_holds(const fbx_curve *curve, uint32_t index, ulna_time time) {
    return index + 1 < curve->count && curve->keys[index].time <= time &&
           time < curve->keys[index + 1].time;
}

/* For a time from the first key to the last. */
static double inner_value(fbx_curve *curve, ulna_time time) {
    const fbx_key *keys = curve->keys;
    if (time >= curve->last) {
        return keys[curve->count - 1].value;
    }
    uint32_t index = curve->cursor + (time >= keys[curve->cursor + 1].time);
    if (!segment_holds(curve, index, time)) {
        index = 0;
        for (uint32_t end = curve->count - 1; index + 1 < end;) {
            const uint32_t middle = index + (end - index) / 2;
            *(keys[middle].time <= time ? &index : &end) = middle;
        }
    }
    curve->cursor = index;
    return time == keys[index].time ? keys[index].value : segment_value(&keys[index], time);
}

/* Per flick, on the inner side of the first or last key. */
static double end_slope(const fbx_curve *curve, bool after) {
    const fbx_key *key = &curve->keys[after ? curve->count - 2 : 0];
    if (key->segment == FBX_CUBIC) {
        return (after ? key->next_in_slope : key->out_slope) / (double)ULNA_SECOND;
    }
    return key->segment == FBX_LINEAR && key[1].time > key[0].time
               ? ((double)key[1].value - key[0].value) / (double)(key[1].time - key[0].time)
               : 0;
}

static double outer_value(fbx_curve *curve, bool after, ulna_time distance) {
    const fbx_extrapolation *rule = after ? &curve->after : &curve->before;
    const double first = curve->keys[0].value, last = curve->keys[curve->count - 1].value;
    const double direction = after ? 1 : -1;
    if (rule->mode == FBX_STAY) {
        return after ? last : first;
    }
    if (rule->mode == FBX_KEEP_SLOPE) {
        return (after ? last : first) + direction * (double)distance * end_slope(curve, after);
    }
    const ulna_time period = curve->last - curve->first;
    int64_t cycle = distance / period;
    ulna_time phase = distance % period;
    if (rule->cycles >= 0 && cycle >= rule->cycles) {
        cycle = rule->cycles - 1;
        phase = period;
    }
    if (rule->mode == FBX_MIRROR && cycle % 2 == 0) {
        phase = period - phase;
    }
    const double value = inner_value(curve, after ? curve->first + phase : curve->last - phase);
    return rule->mode == FBX_REPEAT_RELATIVE
               ? value + direction * (double)(cycle + 1) * (last - first)
               : value;
}

double ulna_fbx_curve_value(fbx_curve *curve, ulna_time time) {
    if (curve->count == 1) {
        return curve->keys[0].value;
    }
    if (time < curve->first) {
        return outer_value(curve, false, curve->first - time);
    }
    return time > curve->last ? outer_value(curve, true, time - curve->last)
                              : inner_value(curve, time);
}

void ulna_fbx_curve_values(fbx_curve *curve, const ulna_time *times, size_t count, double *values) {
    const fbx_key *key = &curve->keys[curve->cursor], *last = &curve->keys[curve->count - 1];
    for (size_t i = 0; i < count; i++) {
        const ulna_time time = times[i];
        key += key < last && time >= key[1].time;
        if (key < last && time > key[0].time && time < key[1].time) {
            values[i] = segment_value(key, time);
        } else if (key < last && time == key[0].time && time < key[1].time) {
            values[i] = key->value;
        } else {
            values[i] = ulna_fbx_curve_value(curve, time);
            key = &curve->keys[curve->cursor];
        }
    }
    curve->cursor = (uint32_t)(key - curve->keys);
}
