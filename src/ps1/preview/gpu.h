/*
 * The console's GPU in software: polygons of every kind, fills, uploads and drawing settings.
 * Lines, rectangles and copies, which the console runtime never sends, are refused.
 */
#ifndef ULNA_PS1_GPU_H
#define ULNA_PS1_GPU_H

#include "ulna/picture.h"

enum { ULNA_GPU_WIDTH = 1024, ULNA_GPU_HEIGHT = 512 };

/* All zeros is the GPU after a reset, whose drawing area is one pixel. */
typedef struct ulna_ps1_gpu {
    uint16_t vram[ULNA_GPU_HEIGHT][ULNA_GPU_WIDTH];
    /* The last word of each of the commands E1 to E6. */
    uint32_t mode, window, top_left, bottom_right, offset, mask;
} ulna_ps1_gpu;

/* Runs whole commands, as if written to the GP0 port. */
ulna_result ulna_ps1_gpu_execute(ulna_ps1_gpu *gpu, const uint32_t *words, size_t count,
                                 ulna_error *error);

/* Fills `picture` from the top left of video RAM. A channel's top five bits are the pixel's. */
void ulna_ps1_gpu_display(const ulna_ps1_gpu *gpu, uint32_t zoom, const ulna_picture *picture);

#endif
