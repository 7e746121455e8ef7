/* Drawing one triangle into video RAM. */
#ifndef ULNA_PS1_RASTER_H
#define ULNA_PS1_RASTER_H

#include "ps1/preview/gpu.h"

enum { ULNA_GPU_RED, ULNA_GPU_GREEN, ULNA_GPU_BLUE, ULNA_GPU_U, ULNA_GPU_V, ULNA_GPU_ATTRIBUTES };

typedef struct ulna_ps1_gpu_vertex {
    int32_t x, y; /* With the drawing offset added. */
    uint8_t attributes[ULNA_GPU_ATTRIBUTES];
} ulna_ps1_gpu_vertex;

/* What a polygon's command says. The texture page and the blending are in the GPU's mode. */
typedef struct ulna_ps1_gpu_paint {
    bool textured, modulated, blended, dithered;
    uint32_t palette;
} ulna_ps1_gpu_paint;

void ulna_ps1_gpu_draw_triangle(ulna_ps1_gpu *gpu, const ulna_ps1_gpu_paint *paint,
                                const ulna_ps1_gpu_vertex corners[3]);

/* Writes a pixel under the rules of the mask bit. */
static inline void ulna_ps1_gpu_store(const ulna_ps1_gpu *gpu, uint16_t *pixel, uint32_t value) {
    if (!(gpu->mask & 2 && *pixel & 0x8000)) {
        *pixel = (uint16_t)(value | (gpu->mask & 1) << 15);
    }
}

#endif
