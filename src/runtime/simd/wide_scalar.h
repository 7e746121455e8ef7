/* wide.h in plain C, four lanes at a time. It defines what each operation means. */
#ifndef ULNA_WIDE_SCALAR_H
#define ULNA_WIDE_SCALAR_H

#define WIDE 4
#define ULNA_KERNEL(name) name##_scalar

typedef union wide_lanes {
    float f[WIDE];
    uint32_t u[WIDE];
    int32_t i[WIDE];
} wf, wi, wm;

/* The body of a function that returns `expression` in each lane `n`. */
#define WIDE_EACH(member, expression)                                                              \
    wf result;                                                                                     \
    for (int n = 0; n < WIDE; n++) {                                                               \
        result.member[n] = (expression);                                                           \
    }                                                                                              \
    return result

static inline wf wf_load(const float *from) {
    WIDE_EACH(f, from[n]);
}

static inline void wf_store(float *to, wf a) {
    memcpy(to, a.f, sizeof a.f);
}

static inline wf wf_splat(float value) {
    WIDE_EACH(f, value);
}

static inline wf wf_add(wf a, wf b) {
    WIDE_EACH(f, a.f[n] + b.f[n]);
}

static inline wf wf_sub(wf a, wf b) {
    WIDE_EACH(f, a.f[n] - b.f[n]);
}

static inline wf wf_mul(wf a, wf b) {
    WIDE_EACH(f, a.f[n] * b.f[n]);
}

static inline wf wf_div(wf a, wf b) {
    WIDE_EACH(f, a.f[n] / b.f[n]);
}

static inline wf wf_min(wf a, wf b) {
    WIDE_EACH(f, a.f[n] < b.f[n] ? a.f[n] : b.f[n]);
}

static inline wf wf_max(wf a, wf b) {
    WIDE_EACH(f, a.f[n] > b.f[n] ? a.f[n] : b.f[n]);
}

static inline wf wf_and(wf a, wf b) {
    WIDE_EACH(u, a.u[n] & b.u[n]);
}

static inline wf wf_xor(wf a, wf b) {
    WIDE_EACH(u, a.u[n] ^ b.u[n]);
}

static inline wf wf_sqrt(wf a) {
    WIDE_EACH(f, sqrtf(a.f[n]));
}

static inline wm wf_less(wf a, wf b) {
    WIDE_EACH(u, a.f[n] < b.f[n]);
}

static inline wm wf_equal(wf a, wf b) {
    WIDE_EACH(u, a.f[n] == b.f[n]);
}

static inline wf wf_select(wm mask, wf yes, wf no) {
    WIDE_EACH(u, mask.u[n] ? yes.u[n] : no.u[n]);
}

/* Bit n is lane n. */
static inline uint32_t wm_bits(wm mask) {
    return mask.u[0] | mask.u[1] << 1 | mask.u[2] << 2 | mask.u[3] << 3;
}

/* These four act on each quad alike. */

static inline wf wf_zip_low(wf a, wf b) {
    return (wf){{a.f[0], b.f[0], a.f[1], b.f[1]}};
}

static inline wf wf_zip_high(wf a, wf b) {
    return (wf){{a.f[2], b.f[2], a.f[3], b.f[3]}};
}

static inline wf wf_repeat_quad(const float *from) {
    return wf_load(from);
}

/* The lane numbers must be literals. */
static inline wf wf_shuffle_quads(wf a, wf b, int a0, int a1, int b2, int b3) {
    return (wf){{a.f[a0], a.f[a1], b.f[b2], b.f[b3]}};
}

/* The first `count` quads, a constant; the other lanes read as anything and are not written. */
static inline wf wf_load_quads(const float *from, int count) {
    (void)count;
    return wf_load(from);
}

static inline void wf_store_quads(float *to, wf a, int count) {
    (void)count;
    wf_store(to, a);
}

static inline wi wi_load(const void *from) {
    wi result;
    memcpy(&result, from, sizeof result);
    return result;
}

static inline void wi_store(void *to, wi a) {
    memcpy(to, &a, sizeof a);
}

static inline wi wi_splat(uint32_t value) {
    WIDE_EACH(u, value);
}

static inline wi wi_add(wi a, wi b) {
    WIDE_EACH(u, a.u[n] + b.u[n]);
}

static inline wi wi_sub(wi a, wi b) {
    WIDE_EACH(u, a.u[n] - b.u[n]);
}

static inline wi wi_and(wi a, wi b) {
    WIDE_EACH(u, a.u[n] & b.u[n]);
}

static inline wi wi_or(wi a, wi b) {
    WIDE_EACH(u, a.u[n] | b.u[n]);
}

static inline wi wi_xor(wi a, wi b) {
    WIDE_EACH(u, a.u[n] ^ b.u[n]);
}

/* Shifts are by 0 to 31 bits, and bring in zeros. */
static inline wi wi_shift_left(wi a, uint32_t bits) {
    WIDE_EACH(u, a.u[n] << bits);
}

static inline wi wi_shift_right(wi a, uint32_t bits) {
    WIDE_EACH(u, a.u[n] >> bits);
}

/* The lanes are signed. */
static inline wf wi_to_float(wi a) {
    WIDE_EACH(f, (float)a.i[n]);
}

#endif
