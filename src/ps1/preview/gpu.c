#include "ps1/preview/gpu.h"

#include "ps1/preview/raster.h"
#include "runtime/base/error.h"

/* A command is the top byte of its first word. */
enum {
    NOTHING = 0x00,
    CLEAR_CACHE = 0x01,
    FILL = 0x02,
    POLYGON = 0x20,
    UPLOAD = 0xA0,
    FIRST_SETTING = 0xE1,
    LAST_SETTING = 0xE6,
    KIND_BITS = 0xE0,
};

/* The low bits of a polygon's command. */
enum { RAW = 1, BLENDED = 2, TEXTURED = 4, QUAD = 8, SHADED = 16 };

enum { MODE_PAGE_BITS = 0x1FF, MODE_DITHER = 0x200 };

static int32_t signed_11_bits(uint32_t bits) {
    return (int32_t)((bits & 0x7FF) ^ 0x400) - 0x400;
}

static void fill(ulna_ps1_gpu *gpu, const uint32_t *words) {
    const uint32_t colour =
        (words[0] >> 3 & 31) | (words[0] >> 6 & 0x3E0) | (words[0] >> 9 & 0x7C00);
    /* A fill works in runs of 16 pixels, and heeds neither the drawing area nor the mask. */
    const uint32_t left = words[1] & 0x3F0, width = ((words[2] & 0x3FF) + 15) & ~15U;
    const uint32_t top = words[1] >> 16, height = words[2] >> 16 & 0x1FF;
    for (uint32_t y = top; y < top + height; y++) {
        for (uint32_t x = left; x < left + width; x++) {
            gpu->vram[y % ULNA_GPU_HEIGHT][x % ULNA_GPU_WIDTH] = (uint16_t)colour;
        }
    }
}

/* A side of zero means the whole video RAM's. */
static uint32_t upload_width(uint32_t size) {
    return (size - 1) % ULNA_GPU_WIDTH + 1;
}

static uint32_t upload_pixels(uint32_t size) {
    return upload_width(size) * (((size >> 16) - 1) % ULNA_GPU_HEIGHT + 1);
}

static void upload(ulna_ps1_gpu *gpu, const uint32_t *words) {
    const uint32_t width = upload_width(words[2]), count = upload_pixels(words[2]);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t x = (words[1] + i % width) % ULNA_GPU_WIDTH;
        const uint32_t y = ((words[1] >> 16) + i / width) % ULNA_GPU_HEIGHT;
        ulna_ps1_gpu_store(gpu, &gpu->vram[y][x], words[3 + i / 2] >> i % 2 * 16 & 0xFFFF);
    }
}

static void draw_polygon(ulna_ps1_gpu *gpu, const uint32_t *words) {
    const uint32_t command = words[0] >> 24, corner_count = command & QUAD ? 4 : 3;
    ulna_ps1_gpu_vertex corners[4];
    uint32_t colour = 0, texture[4] = {0};
    for (uint32_t i = 0; i < corner_count; i++) {
        colour = i == 0 || command & SHADED ? *words++ : colour;
        const uint32_t position = *words++;
        texture[i] = command & TEXTURED ? *words++ : 0;
        corners[i] = (ulna_ps1_gpu_vertex){
            signed_11_bits(position) + signed_11_bits(gpu->offset),
            signed_11_bits(position >> 16) + signed_11_bits(gpu->offset >> 11),
            {(uint8_t)colour, (uint8_t)(colour >> 8), (uint8_t)(colour >> 16), (uint8_t)texture[i],
             (uint8_t)(texture[i] >> 8)}};
    }
    ulna_ps1_gpu_paint paint = {.textured = command & TEXTURED,
                                .modulated = (command & (TEXTURED | RAW)) == TEXTURED,
                                .blended = command & BLENDED,
                                .palette = texture[0] >> 16};
    paint.dithered =
        gpu->mode & MODE_DITHER && (paint.textured ? paint.modulated : command & SHADED);
    if (paint.textured) {
        /* A polygon's page stays in force after it. */
        gpu->mode = (gpu->mode & ~(uint32_t)MODE_PAGE_BITS) | (texture[1] >> 16 & MODE_PAGE_BITS);
    }
    for (uint32_t first = 0; first + 3 <= corner_count; first++) {
        ulna_ps1_gpu_draw_triangle(gpu, &paint, &corners[first]);
    }
}

/* In words; zero for a command that is not known. May be more than `available`. */
static size_t command_length(const uint32_t *words, size_t available) {
    const uint32_t command = words[0] >> 24;
    if ((command & KIND_BITS) == POLYGON) {
        const size_t corners = command & QUAD ? 4 : 3;
        return corners * (command & TEXTURED ? 2 : 1) + (command & SHADED ? corners : 1);
    }
    if (command == UPLOAD) {
        return available < 3 ? 3 : 3 + (upload_pixels(words[2]) + 1) / 2;
    }
    if (command == FILL) {
        return 3;
    }
    return command == NOTHING || command == CLEAR_CACHE ||
           (command >= FIRST_SETTING && command <= LAST_SETTING);
}

static void run_command(ulna_ps1_gpu *gpu, const uint32_t *words) {
    const uint32_t command = words[0] >> 24;
    if ((command & KIND_BITS) == POLYGON) {
        draw_polygon(gpu, words);
    } else if (command == UPLOAD) {
        upload(gpu, words);
    } else if (command == FILL) {
        fill(gpu, words);
    } else if (command >= FIRST_SETTING) {
        uint32_t *const settings[] = {&gpu->mode,         &gpu->window, &gpu->top_left,
                                      &gpu->bottom_right, &gpu->offset, &gpu->mask};
        *settings[command - FIRST_SETTING] = words[0];
    }
}

ulna_result ulna_ps1_gpu_execute(ulna_ps1_gpu *gpu, const uint32_t *words, size_t count,
                                 ulna_error *error) {
    while (count) {
        const size_t length = command_length(words, count);
        if (length == 0) {
            return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                             "the preview does not draw the GPU command %02X", words[0] >> 24);
        }
        if (length > count) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "the GPU command %02X needs %zu words, and has %zu", words[0] >> 24,
                             length, count);
        }
        run_command(gpu, words);
        words += length;
        count -= length;
    }
    return ULNA_OK;
}

void ulna_ps1_gpu_display(const ulna_ps1_gpu *gpu, uint32_t zoom, const ulna_picture *picture) {
    uint8_t *out = picture->pixels;
    for (uint32_t y = 0; y < picture->height; y++) {
        for (uint32_t x = 0; x < picture->width; x++) {
            const uint32_t pixel = gpu->vram[y / zoom][x / zoom];
            for (int channel = 0; channel < 3; channel++) {
                const uint32_t level = pixel >> 5 * channel & 31;
                *out++ = (uint8_t)(level << 3 | level >> 2);
            }
            *out++ = 255;
        }
    }
}
