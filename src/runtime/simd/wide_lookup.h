/* Looking floats up in a small table, where the back end does that faster than plain stores. */
#ifndef ULNA_WIDE_LOOKUP_H
#define ULNA_WIDE_LOOKUP_H

#include "runtime/simd/wide_unpack.h"

#if defined(ULNA_WIDE_AVX512)
#define WIDE_HAS_LOOKUP

/* The table is `pairs` pairs of vectors, 2 to 4. Lanes with an index of 128 or more get
 * `otherwise`. */
WIDE_INLINE wf wf_look_up(const wf *table, int pairs, const uint8_t *indices, wf otherwise) {
    const wi wanted = wi_load_bytes(indices);
    const wm odd = _mm512_test_epi32_mask(wanted, wi_splat(32));
    wf found = wf_select(odd, _mm512_permutex2var_ps(table[2], wanted, table[3]),
                         _mm512_permutex2var_ps(table[0], wanted, table[1]));
    if (pairs > 2) {
        wf high = _mm512_permutex2var_ps(table[4], wanted, table[5]);
        if (pairs > 3) {
            high = wf_select(odd, _mm512_permutex2var_ps(table[6], wanted, table[7]), high);
        }
        found = wf_select(_mm512_test_epi32_mask(wanted, wi_splat(64)), high, found);
    }
    return wf_select(_mm512_test_epi32_mask(wanted, wi_splat(128)), otherwise, found);
}

#endif

#endif
