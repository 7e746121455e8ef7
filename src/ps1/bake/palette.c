/* Splits the cluster of colours with the most error until the palette is full, then refines. */
#include "ps1/bake/palette.h"

#include "runtime/base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHADES = 1 << 15,
    CLEAR = SHADES,       /* The shade of a transparent pixel. */
    SOLID_BLACK = 0x8000, /* The GPU does not draw the colour 0. */
    REFINEMENTS = 4
};

/* How much the eye minds an error in red, green and blue. */
static const int channel_weights[3] = {3, 4, 2};

typedef struct cluster {
    int64_t pixels, sums[3], squares[3];
} cluster;

typedef struct quantizer {
    uint32_t pixels[SHADES + 1];
    uint8_t owners[SHADES + 1];
    uint16_t shades[SHADES]; /* Those in use. */
    uint32_t shade_count;
    cluster clusters[256];
    uint32_t cluster_count;
} quantizer;

static uint32_t shade_of(const uint8_t *pixel) {
    uint32_t shade = 0;
    for (int k = 0; k < 3; k++) {
        shade |= (pixel[k] * 31U + 127) / 255 << 5 * k;
    }
    return pixel[3] < 128 ? CLEAR : shade;
}

static int channel(uint32_t shade, int k) {
    return (int)(shade >> 5 * k & 31);
}

static void total_clusters(quantizer *work) {
    memset(work->clusters, 0, sizeof work->clusters);
    for (uint32_t i = 0; i < work->shade_count; i++) {
        const uint32_t shade = work->shades[i];
        const int64_t pixels = work->pixels[shade];
        cluster *owner = &work->clusters[work->owners[shade]];
        owner->pixels += pixels;
        for (int k = 0; k < 3; k++) {
            owner->sums[k] += pixels * channel(shade, k);
            owner->squares[k] += pixels * channel(shade, k) * channel(shade, k);
        }
    }
}

/* False when every cluster is one shade. */
static bool split_worst(quantizer *work) {
    double most = 0;
    uint32_t worst = 0;
    int axis = 0;
    for (uint32_t i = 0; i < 3 * work->cluster_count; i++) {
        const cluster *each = &work->clusters[i / 3];
        const int k = (int)(i % 3);
        const double spread =
            (double)(each->squares[k] * each->pixels - each->sums[k] * each->sums[k]) *
            channel_weights[k];
        if (spread > most * (double)each->pixels) {
            most = spread / (double)each->pixels;
            worst = i / 3;
            axis = k;
        }
    }
    if (most == 0) {
        return false;
    }
    const cluster *split = &work->clusters[worst];
    for (uint32_t i = 0; i < work->shade_count; i++) {
        const uint32_t shade = work->shades[i];
        if (work->owners[shade] == worst &&
            channel(shade, axis) * split->pixels > split->sums[axis]) {
            work->owners[shade] = (uint8_t)work->cluster_count;
        }
    }
    work->cluster_count++;
    total_clusters(work);
    return true;
}

static void take_means(const quantizer *work, uint16_t *palette) {
    for (uint32_t i = 0; i < work->cluster_count; i++) {
        const cluster *each = &work->clusters[i];
        int64_t mean = 0;
        for (int k = 0; k < 3 && each->pixels; k++) {
            mean |= (each->sums[k] + each->pixels / 2) / each->pixels << 5 * k;
        }
        palette[i] = mean ? (uint16_t)mean : SOLID_BLACK;
    }
}

static uint8_t nearest(uint32_t shade, const uint16_t *palette, uint32_t count) {
    int least = INT32_MAX;
    uint32_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        int distance = 0;
        for (int k = 0; k < 3; k++) {
            const int gap = channel(shade, k) - channel(palette[i], k);
            distance += channel_weights[k] * gap * gap;
        }
        best = distance < least ? i : best;
        least = distance < least ? distance : least;
    }
    return (uint8_t)best;
}

static void choose_colors(quantizer *work, uint32_t room, uint16_t *palette) {
    work->cluster_count = 1;
    total_clusters(work);
    while (work->cluster_count < room && split_worst(work)) {
    }
    take_means(work, palette);
    for (int round = 0; round < REFINEMENTS && work->shade_count > room; round++) {
        for (uint32_t i = 0; i < work->shade_count; i++) {
            work->owners[work->shades[i]] = nearest(work->shades[i], palette, work->cluster_count);
        }
        total_clusters(work);
        take_means(work, palette);
    }
}

ulna_result ulna_ps1_quantize(const ulna_picture *picture, uint32_t *bits, uint16_t palette[256],
                              uint8_t *texels, ulna_error *error) {
    quantizer *work = calloc(1, sizeof *work);
    if (!work) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    const size_t count = (size_t)picture->width * picture->height;
    for (size_t i = 0; i < count; i++) {
        const uint32_t shade = shade_of(picture->pixels + 4 * i);
        if (work->pixels[shade]++ == 0 && shade != CLEAR) {
            work->shades[work->shade_count++] = (uint16_t)shade;
        }
    }
    const uint32_t reserved = work->pixels[CLEAR] > 0;
    *bits = *bits ? *bits : work->shade_count + reserved <= 16 ? 4 : 8;
    memset(palette, 0, 256 * sizeof *palette);
    choose_colors(work, (1U << *bits) - reserved, palette);
    work->owners[CLEAR] = (uint8_t)work->cluster_count;
    for (size_t i = 0; i < count; i++) {
        texels[i] = work->owners[shade_of(picture->pixels + 4 * i)];
    }
    free(work);
    return ULNA_OK;
}
