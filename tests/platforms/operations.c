/* Holds each back end of wide.h to the plain C one, on values that a character never meets. */
#include "operations.h"

#include "hash.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static float awkward_float(uint32_t *seed) {
    static const float edges[] = {0, 1, FLT_MIN / 4, FLT_MIN, FLT_MAX, INFINITY, NAN};
    const uint32_t choice = next_random(seed) % 16;
    const float size = choice < 7 ? edges[choice] : (float)next_random(seed) / 4096;
    return next_random(seed) >> 23 ? -size : size;
}

static operands draw(uint32_t *seed) {
    static const uint32_t widths[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10,
                                      11, 12, 13, 14, 15, 16, 17, 18, 20, 24};
    operands in;
    for (int n = 0; n < ULNA_LANES; n++) {
        in.a[n] = awkward_float(seed);
        in.b[n] = awkward_float(seed);
    }
    for (size_t i = 0; i < sizeof in.row; i++) {
        in.row[i] = (uint8_t)next_random(seed);
    }
    in.shift = next_random(seed) % 32;
    in.width = widths[next_random(seed) % (sizeof widths / sizeof *widths)];
    return in;
}

/* Processors differ in which NaN their arithmetic makes. */
static bool agree(const outcome *got, const outcome *wanted) {
    const bool floats = strncmp(wanted->call, "wf_", 3) == 0;
    for (int n = 0; n < ULNA_LANES; n++) {
        uint32_t a, b;
        memcpy(&a, &got->lanes[n], sizeof a);
        memcpy(&b, &wanted->lanes[n], sizeof b);
        if (a != b && !(floats && isnan(got->lanes[n]) && isnan(wanted->lanes[n]))) {
            fprintf(stderr, "%s: lane %d of %s is %08X, not %08X\n",
                    ulna_isa_name(ulna_isa_current()), n, wanted->call, a, b);
            return false;
        }
    }
    return true;
}

int main(void) {
    for (ulna_isa isa = ULNA_ISA_SCALAR + 1; isa < ULNA_ISA_COUNT; isa++) {
        if (ulna_isa_select(isa, NULL) != ULNA_OK) {
            continue;
        }
        uint32_t seed = 1;
        for (int trial = 0; trial < 1000; trial++) {
            const operands in = draw(&seed);
            outcome got[MAX_OUTCOMES] = {0}, wanted[MAX_OUTCOMES] = {0};
            operate_scalar(&in, wanted);
            ULNA_KERNEL_CHOOSE(operate)(&in, got);
            for (int i = 0; wanted[i].call; i++) {
                if (!agree(&got[i], &wanted[i])) {
                    return 1;
                }
            }
        }
    }
}
