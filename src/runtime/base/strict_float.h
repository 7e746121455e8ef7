/* Keeps float results the same under any host's compiler flags. Include it before arithmetic. */
#ifndef ULNA_STRICT_FLOAT_H
#define ULNA_STRICT_FLOAT_H

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) ||                                               \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "ulna gives the same bits everywhere only without fast-math; turn it off for these files"
#endif

#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "ulna needs floats evaluated as floats; on 32-bit x86, pass -msse2 -mfpmath=sse"
#endif

/* GCC's pragma resets other options, so it is left out where the build passes the flag. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(ULNA_CONTRACTION_IS_OFF)
#pragma GCC optimize("fp-contract=off")
#endif

#endif
