/** Turns vertical blanks into time, so that a clip lasts as long in PAL as in NTSC. */
#ifndef ULNA_PSX_CLOCK_H
#define ULNA_PSX_CLOCK_H

#include "base.h"

/** Not interlaced: 59.826 and 49.761 frames a second. */
typedef enum ulna_psx_video { ULNA_PSX_NTSC, ULNA_PSX_PAL } ulna_psx_video;

enum { ULNA_PSX_CYCLES_PER_SECOND = 33868800 };

static inline uint32_t ulna_psx_cycles_per_frame(uint32_t video) {
    return video == ULNA_PSX_PAL ? 680628 : 566124;
}

/** Starts with `video` set and the rest zero. */
typedef struct ulna_psx_clock {
    uint32_t video; /**< A ulna_psx_video. */
    uint32_t remainder;
} ulna_psx_clock;

/** The time that `blanks` more frames take. Fractions carry over, so the sum never drifts. */
ULNA_PSX_API ulna_psx_time ulna_psx_clock_tick(ulna_psx_clock *clock, uint32_t blanks);

#endif
