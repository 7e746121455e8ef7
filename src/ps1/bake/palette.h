/* Pictures as the console's textures: resampled, and quantised to a palette. */
#ifndef ULNA_PS1_BAKE_PALETTE_H
#define ULNA_PS1_BAKE_PALETTE_H

#include "ulna/picture.h"

/* A part of a picture, in UVs, which may reach past its edges. */
typedef struct ps1_window {
    float low[2], high[2];
    ulna_wrap wrap[2];
} ps1_window;

#define PS1_WHOLE_PICTURE ((ps1_window){.high = {1, 1}})

/*
 * Fills `to`, whose size is set, with the mean in linear light of what each pixel covers. Alpha
 * becomes 0 under `cutoff`, which is 0 to 1, and otherwise 255. A cutoff of 0 ignores alpha.
 */
void ulna_ps1_resample(const ulna_picture *from, ps1_window window, float cutoff,
                       const ulna_picture *to);

/*
 * Writes a palette index for each pixel, and the palette as the GPU takes it; alpha under 128 is
 * transparent. `*bits` is 4 or 8. If it is 0, it becomes 4 where that loses nothing, or else 8.
 */
ulna_result ulna_ps1_quantize(const ulna_picture *picture, uint32_t *bits, uint16_t palette[256],
                              uint8_t *texels, ulna_error *error);

#endif
