/**
 * The console runtime's numbers. The runtime is freestanding C: integers only, no heap, no globals.
 *
 * Space is right-handed and Y-up. Stored data is little-endian and aligned to four bytes.
 */
#ifndef ULNA_PSX_BASE_H
#define ULNA_PSX_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No other machine that builds this is a freestanding MIPS I. */
#if defined(__mips) && __mips == 1 && !__STDC_HOSTED__ && !defined(ULNA_PSX_CONSOLE)
#define ULNA_PSX_CONSOLE
#endif

#ifdef __cplusplus
#define ULNA_PSX_API extern "C"
#else
#define ULNA_PSX_API extern
#endif

enum {
    ULNA_PSX_ONE = 4096,    /**< 1.0 in a matrix, a normal, a quaternion or a light. */
    ULNA_PSX_UNIT = 65536,  /**< 1.0 as a speed or a scale. */
    ULNA_PSX_SECOND = 65536 /**< One second as a ulna_psx_time. */
};

/** An index that refers to nothing. */
#define ULNA_PSX_NONE UINT32_MAX

typedef uint32_t ulna_psx_time;

/** Takes v to `m v / ULNA_PSX_ONE + t`. This is what is baked for each bone and frame. */
typedef struct __attribute__((aligned(4))) ulna_psx_matrix {
    int16_t m[3][3]; /**< Row-major. */
    int16_t t[3];
} ulna_psx_matrix;

/** Scales, then rotates, then moves. */
typedef struct ulna_psx_transform {
    int32_t position[3]; /**< World units, within ULNA_PSX_MAX_POSITION either way. */
    int16_t rotation[4]; /**< A quaternion x, y, z, w, of length ULNA_PSX_ONE. */
    int32_t scale[3];    /**< World units to a model unit; under 8 * ULNA_PSX_UNIT either way. */
} ulna_psx_transform;

enum { ULNA_PSX_MAX_POSITION = 1 << 24 };

#endif
