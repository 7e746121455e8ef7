#include "ps1/preview/raster.h"

#include "ps1/console/fixed.h"

enum { FRACTION_BITS = 12, TOP_BIT = 0x8000 };

/* The texture window replaces the masked bits of a coordinate, in steps of 8 texels. */
static uint32_t in_window(uint32_t coordinate, uint32_t window) {
    const uint32_t mask = (window & 31) * 8, offset = (window >> 10 & 31) * 8;
    return (coordinate & ~mask) | (offset & mask);
}

static uint32_t texel_at(const ulna_ps1_gpu *gpu, uint32_t palette, uint32_t u, uint32_t v) {
    u = in_window(u, gpu->window);
    v = in_window(v, gpu->window >> 5);
    const uint32_t depth = (uint32_t)psx_least((int32_t)(gpu->mode >> 7 & 3), 2),
                   bits = 4U << depth;
    const uint32_t x = (gpu->mode & 15) * 64 + u * bits / 16, y = (gpu->mode >> 4 & 1) * 256 + v;
    const uint32_t stored = gpu->vram[y][x % ULNA_GPU_WIDTH];
    if (bits == 16) {
        return stored;
    }
    const uint32_t index = stored >> (u * bits % 16) & ((1U << bits) - 1);
    return gpu
        ->vram[(palette >> 6) % ULNA_GPU_HEIGHT][((palette & 63) * 16 + index) % ULNA_GPU_WIDTH];
}

static int32_t blend(uint32_t mode, int32_t back, int32_t front) {
    const int32_t results[] = {(back + front) / 2, back + front, back - front, back + front / 4};
    return psx_clamp(results[mode >> 5 & 3], 0, 31);
}

static void draw_pixel(ulna_ps1_gpu *gpu, const ulna_ps1_gpu_paint *paint, int32_t x, int32_t y,
                       const uint8_t attributes[ULNA_GPU_ATTRIBUTES]) {
    static const int32_t dither[4][4] = {
        {-4, 0, -3, 1}, {2, -2, 3, -1}, {-3, 1, -4, 0}, {3, -1, 2, -2}};
    uint32_t texel = 0;
    if (paint->textured) {
        texel = texel_at(gpu, paint->palette, attributes[ULNA_GPU_U], attributes[ULNA_GPU_V]);
        if (texel == 0) {
            return;
        }
    }
    const bool blended = paint->blended && (!paint->textured || texel & TOP_BIT);
    uint16_t *pixel = &gpu->vram[y][x];
    uint32_t value = texel & TOP_BIT;
    for (int channel = 0; channel < 3; channel++) {
        int32_t level = attributes[channel];
        if (paint->textured) {
            /* A colour of 128 leaves the texel as it is, widened to 8 bits. */
            level = (int32_t)(texel >> 5 * channel & 31) * (paint->modulated ? level : 128) / 16;
        }
        level = psx_clamp(level + (paint->dithered ? dither[y & 3][x & 3] : 0), 0, 255) / 8;
        level = blended ? blend(gpu->mode, *pixel >> 5 * channel & 31, level) : level;
        value |= (uint32_t)level << 5 * channel;
    }
    ulna_ps1_gpu_store(gpu, pixel, value);
}

/*
 * An attribute over the screen: affine, for the GPU knows no depth. It rounds to nearest, but its
 * slopes are truncated, so it drifts with the distance from its origin, the leftmost corner.
 */
typedef struct plane {
    int64_t at_origin, per_x, per_y;
} plane;

static plane plane_of(const ulna_ps1_gpu_vertex *a, const ulna_ps1_gpu_vertex *b,
                      const ulna_ps1_gpu_vertex *c, const ulna_ps1_gpu_vertex *origin,
                      int attribute, int32_t area) {
    const int64_t one = 1 << FRACTION_BITS;
    const int64_t to_b = b->attributes[attribute] - a->attributes[attribute];
    const int64_t to_c = c->attributes[attribute] - a->attributes[attribute];
    return (plane){origin->attributes[attribute] * one + one / 2,
                   (to_b * (c->y - a->y) - to_c * (b->y - a->y)) * one / area,
                   (to_c * (b->x - a->x) - to_b * (c->x - a->x)) * one / area};
}

/* Of two that tie, the one whose predecessor in the packet is the other. */
static const ulna_ps1_gpu_vertex *leftmost(const ulna_ps1_gpu_vertex corners[3]) {
    for (int i = 0; i < 2; i++) {
        if (corners[i].x < corners[i + 1].x && corners[i].x <= corners[(i + 2) % 3].x) {
            return &corners[i];
        }
    }
    return &corners[2];
}

/* The first column at or right of a downward edge, on a row that it crosses. */
static int32_t edge_column(const ulna_ps1_gpu_vertex *top, const ulna_ps1_gpu_vertex *bottom,
                           int32_t y) {
    const int32_t height = bottom->y - top->y, run = (bottom->x - top->x) * (y - top->y);
    return top->x + run / height + (run % height > 0);
}

static void order_by_row(const ulna_ps1_gpu_vertex **upper, const ulna_ps1_gpu_vertex **lower) {
    if ((*upper)->y > (*lower)->y) {
        const ulna_ps1_gpu_vertex *higher = *lower;
        *lower = *upper;
        *upper = higher;
    }
}

/* Pixels are sampled at whole coordinates. Top and left edges are drawn; the others are not. */
void ulna_ps1_gpu_draw_triangle(ulna_ps1_gpu *gpu, const ulna_ps1_gpu_paint *paint,
                                const ulna_ps1_gpu_vertex corners[3]) {
    const ulna_ps1_gpu_vertex *a = &corners[0], *b = &corners[1], *c = &corners[2];
    order_by_row(&a, &b);
    order_by_row(&b, &c);
    order_by_row(&a, &b);
    const ulna_ps1_gpu_vertex *origin = leftmost(corners);
    const int32_t width = psx_most(a->x, psx_most(b->x, c->x)) - origin->x;
    const int32_t area = (b->x - a->x) * (c->y - a->y) - (c->x - a->x) * (b->y - a->y);
    if (area == 0 || width >= ULNA_GPU_WIDTH || c->y - a->y >= ULNA_GPU_HEIGHT) {
        return;
    }
    plane planes[ULNA_GPU_ATTRIBUTES];
    for (int i = 0; i < ULNA_GPU_ATTRIBUTES; i++) {
        planes[i] = plane_of(a, b, c, origin, i, area);
    }
    const int32_t left = (int32_t)(gpu->top_left & 1023),
                  top = (int32_t)(gpu->top_left >> 10 & 511);
    const int32_t right = (int32_t)(gpu->bottom_right & 1023) + 1;
    const int32_t bottom = (int32_t)(gpu->bottom_right >> 10 & 511) + 1;
    for (int32_t y = psx_most(a->y, top); y < psx_least(c->y, bottom); y++) {
        const int32_t one_side = edge_column(a, c, y);
        const int32_t other_side = y < b->y ? edge_column(a, b, y) : edge_column(b, c, y);
        const int32_t end = psx_least(psx_most(one_side, other_side), right);
        for (int32_t x = psx_most(psx_least(one_side, other_side), left); x < end; x++) {
            uint8_t attributes[ULNA_GPU_ATTRIBUTES];
            for (int i = 0; i < ULNA_GPU_ATTRIBUTES; i++) {
                const plane *p = &planes[i];
                const int64_t value =
                    p->at_origin + p->per_x * (x - origin->x) + p->per_y * (y - origin->y);
                attributes[i] = (uint8_t)(value >> FRACTION_BITS);
            }
            draw_pixel(gpu, paint, x, y, attributes);
        }
    }
}
