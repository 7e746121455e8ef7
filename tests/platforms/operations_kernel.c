#include "operations.h"

#include "runtime/simd/wide_unpack.h"

#define FLOATS(call) wf_store(record(&next, #call) + lane, call)
#define INTEGERS(call) wi_store(record(&next, #call) + lane, call)

static float *record(outcome **next, const char *call) {
    (*next)->call = call;
    return (*next)++->lanes;
}

WIDE_INLINE wi spread(uint32_t bits) {
    uint32_t lanes[WIDE];
    for (int n = 0; n < WIDE; n++) {
        lanes[n] = bits >> n & 1;
    }
    return wi_load(lanes);
}

void ULNA_KERNEL(operate)(const operands *in, outcome outcomes[MAX_OUTCOMES]) {
    for (uint32_t lane = 0; lane < ULNA_LANES; lane += WIDE) {
        outcome *next = outcomes;
        const wf a = wf_load(in->a + lane), b = wf_load(in->b + lane);
        const wi i = wi_load(in->a + lane), j = wi_load(in->b + lane);
        FLOATS(wf_add(a, b));
        FLOATS(wf_sub(a, b));
        FLOATS(wf_mul(a, b));
        FLOATS(wf_div(a, b));
        FLOATS(wf_mul_add(a, b, a));
        FLOATS(wf_sqrt(a));
        FLOATS(wf_min(a, b));
        FLOATS(wf_max(a, b));
        FLOATS(wf_and(a, b));
        FLOATS(wf_xor(a, b));
        FLOATS(wf_select(wf_less(a, b), a, b));
        FLOATS(wf_zip_low(a, b));
        FLOATS(wf_zip_high(a, b));
        FLOATS(wf_shuffle_quads(a, b, 3, 1, 0, 2));
        FLOATS(wf_repeat_quad(in->a));
        FLOATS(wf_from_bits(i));
        FLOATS(wi_to_float(i));
        INTEGERS(spread(wm_bits(wf_less(a, b))));
        INTEGERS(spread(wm_bits(wf_equal(a, b))));
        INTEGERS(wi_add(i, j));
        INTEGERS(wi_sub(i, j));
        INTEGERS(wi_and(i, j));
        INTEGERS(wi_or(i, j));
        INTEGERS(wi_xor(i, j));
        INTEGERS(wi_shift_left(i, in->shift));
        INTEGERS(wi_shift_right(i, in->shift));
        INTEGERS(wi_load_bytes(in->row + lane));
        INTEGERS(wi_unpack(in->row, lane, in->width));
    }
}
