#include "import/model/srgb.h"
#include "ps1/bake/palette.h"

enum { MOST_TAPS = 32 }; /* Along each side of a pixel. */

/* The source's rows or columns that one row or column of the result covers. */
typedef struct taps {
    uint32_t at[MOST_TAPS];
    uint32_t count;
} taps;

static uint32_t wrap_into(double uv, ulna_wrap wrap, uint32_t size) {
    if (wrap == ULNA_WRAP_REPEAT) {
        uv -= floor(uv);
    } else if (wrap == ULNA_WRAP_MIRROR) {
        uv = 1 - fabs(uv - 2 * floor(uv / 2) - 1);
    }
    return (uint32_t)fmin(fmax(uv * size, 0), size - 1);
}

static taps find_taps(const ps1_window *window, int axis, uint32_t place, uint32_t to_size,
                      uint32_t from_size) {
    const double step = ((double)window->high[axis] - window->low[axis]) / to_size;
    taps found = {.count = (uint32_t)fmin(fmax(ceil(step * from_size - 0.01), 1), MOST_TAPS)};
    for (uint32_t i = 0; i < found.count; i++) {
        const double uv = window->low[axis] + (place + (i + 0.5) / found.count) * step;
        found.at[i] = wrap_into(uv, window->wrap[axis], from_size);
    }
    return found;
}

static void average(const ulna_picture *from, const taps *columns, const taps *rows,
                    const float linear[256], float cutoff, uint8_t *pixel) {
    float sums[3] = {0}, cover = 0;
    for (uint32_t y = 0; y < rows->count; y++) {
        for (uint32_t x = 0; x < columns->count; x++) {
            const uint8_t *tap =
                from->pixels + 4 * ((size_t)rows->at[y] * from->width + columns->at[x]);
            const float alpha = cutoff > 0 ? (float)tap[3] / 255 : 1;
            for (int k = 0; k < 3; k++) {
                sums[k] += linear[tap[k]] * alpha;
            }
            cover += alpha;
        }
    }
    for (int k = 0; k < 3; k++) {
        pixel[k] = cover > 0 ? ulna_linear_to_srgb_byte(sums[k] / cover) : 0;
    }
    pixel[3] = cover >= cutoff * (float)(rows->count * columns->count) ? 255 : 0;
}

void ulna_ps1_resample(const ulna_picture *from, ps1_window window, float cutoff,
                       const ulna_picture *to) {
    float linear[256];
    for (int i = 0; i < 256; i++) {
        linear[i] = ulna_srgb_to_linear((float)i / 255);
    }
    uint8_t *pixel = to->pixels;
    for (uint32_t y = 0; y < to->height; y++) {
        const taps rows = find_taps(&window, 1, y, to->height, from->height);
        for (uint32_t x = 0; x < to->width; x++, pixel += 4) {
            const taps columns = find_taps(&window, 0, x, to->width, from->width);
            average(from, &columns, &rows, linear, cutoff, pixel);
        }
    }
}
