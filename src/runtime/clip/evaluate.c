#include "runtime/clip/evaluate.h"

#include "runtime/base/trig.h"
#include "runtime/clip/span.h"

static ulna_quat rotation_at(const float *from) {
    return quat_normalize((ulna_quat){from[0], from[1], from[2], from[3]});
}

static void mix_floats(const float *a, const float *b, size_t count, ulna_interpolation curve,
                       const ulna_span *span, float *value) {
    if (curve == ULNA_LINEAR) {
        for (size_t i = 0; i < count; i++) {
            value[i] = a[i] + (b[i] - a[i]) * span->fraction;
        }
        return;
    }
    const ulna_hermite weights = ulna_span_hermite(span);
    const float *leaving = a + count, *arriving = b - count;
    for (size_t i = 0; i < count; i++) {
        value[i] = (a[i] + (b[i] - a[i]) * weights.blend) +
                   (leaving[i] * weights.leaving + arriving[i] * weights.arriving);
    }
}

void ulna_span_evaluate(const ulna_sampler *sampler, ulna_span span, bool quaternion, void *value) {
    const size_t size = (size_t)ulna_value_size(sampler->type) * sampler->array_size;
    const size_t key_size = sampler->values_size / sampler->key_count;
    const size_t tangents = sampler->interpolation == ULNA_CUBIC ? size : 0;
    const void *a = ulna_const_at(sampler->values, span.key * key_size + tangents);
    const void *b = ulna_const_at(sampler->values, span.next * key_size + tangents);
    const ulna_interpolation curve = ulna_keys_curve(sampler->interpolation, sampler->key_count);
    const bool slerps = quaternion && curve == ULNA_LINEAR;
    if (curve == ULNA_STEP) {
        memcpy(value, a, size);
    } else if (!slerps) {
        mix_floats(a, b, size / sizeof(float), curve, &span, value);
    }
    for (size_t at = 0; quaternion && at < size; at += sizeof(ulna_quat)) {
        const ulna_quat rotation =
            slerps ? ulna_quat_slerp(rotation_at(ulna_const_at(a, at)),
                                     rotation_at(ulna_const_at(b, at)), span.fraction)
                   : rotation_at(ulna_at(value, at));
        memcpy(ulna_at(value, at), &rotation, sizeof rotation);
    }
}

void ulna_sampler_evaluate(const ulna_sampler *sampler, ulna_time time, bool quaternion,
                           void *value) {
    ulna_span_evaluate(sampler, ulna_span_listed(sampler->times, sampler->key_count, time),
                       quaternion, value);
}
