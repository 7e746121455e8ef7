#include "runtime/property/blend.h"
#include "runtime/simd/wide.h"

void ULNA_KERNEL(ulna_floats_mix)(const float *a, const float *b, float share, size_t count,
                                  float *out) {
    size_t i = 0;
    for (; i + WIDE <= count; i += WIDE) {
        const wf from = wf_load(a + i);
        wf_store(out + i, wf_mul_add(wf_sub(wf_load(b + i), from), wf_splat(share), from));
    }
    for (; i < count; i++) {
        out[i] = (b[i] - a[i]) * share + a[i];
    }
}

void ULNA_KERNEL(ulna_floats_add)(const float *a, const float *b, float weight, size_t count,
                                  float *out) {
    size_t i = 0;
    for (; i + WIDE <= count; i += WIDE) {
        wf_store(out + i, wf_mul_add(wf_load(b + i), wf_splat(weight), wf_load(a + i)));
    }
    for (; i < count; i++) {
        out[i] = b[i] * weight + a[i];
    }
}
