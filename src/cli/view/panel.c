#include "panel.h"

#include "command.h"

#include <stb_easy_font.h>
#include <string.h>

/* In dots of the font. Below the least width, the dots shrink. */
enum { ROW_HEIGHT = 13, MARGIN = 4, TEXT_TOP = 3, LEAST_WIDTH = 400, MOST_STROKES = 32 };

static const uint8_t BACKGROUND[] = {30, 32, 38, 255}, TRACK[] = {44, 47, 56, 255},
                     BAR[] = {44, 92, 150, 255}, TEXT[] = {228, 230, 235, 255},
                     FAINT[] = {150, 155, 168, 255}, CHOSEN[] = {255, 208, 96, 255},
                     ALARM[] = {255, 120, 104, 255};

typedef struct rectangle {
    uint32_t left, top, right, bottom;
} rectangle;

static void fill(const ulna_picture *picture, rectangle area, const uint8_t color[4]) {
    for (size_t y = area.top; y < area.bottom && y < picture->height; y++) {
        for (size_t x = area.left; x < area.right && x < picture->width; x++) {
            memcpy(picture->pixels + 4 * (y * picture->width + x), color, 4);
        }
    }
}

/* The font has only ASCII. Any other character shows as '?' here, and in full in the title. */
static void write_text(const ulna_picture *picture, const char *text, uint32_t top, uint32_t dot,
                       const uint8_t color[4]) {
    float pen = MARGIN;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if ((*at & 0xC0) == 0x80) {
            continue;
        }
        char letter[] = {(char)(*at >= ' ' && *at <= '~' ? *at : '?'), '\0'};
        float strokes[MOST_STROKES][4][4]; /* Four corners of x, y, z and a colour. */
        const int count = stb_easy_font_print(pen, TEXT_TOP, letter, NULL, strokes, sizeof strokes);
        for (int i = 0; i < count; i++) {
            const float *low = strokes[i][0], *high = strokes[i][2];
            fill(picture,
                 (rectangle){(uint32_t)low[0] * dot, top + (uint32_t)low[1] * dot,
                             (uint32_t)high[0] * dot, top + (uint32_t)high[1] * dot},
                 color);
        }
        pen += (float)stb_easy_font_width(letter);
    }
}

static const uint8_t *text_color(const view_row *row) {
    if (row->kind == VIEW_ROW_HINT || row->kind == VIEW_ROW_WARNING) {
        return row->kind == VIEW_ROW_HINT ? FAINT : ALARM;
    }
    return row->chosen ? CHOSEN : TEXT;
}

void view_panel_paint(view_panel *panel, uint32_t width, uint32_t most_height, double zoom) {
    const uint32_t dot = (uint32_t)fmax(1, fmin(round(2 * zoom), (double)width / LEAST_WIDTH));
    const uint32_t height = panel->row_height = ROW_HEIGHT * dot;
    if (panel->row_count > most_height / height) {
        panel->row_count = most_height / height;
    }
    ulna_picture *picture = &panel->picture;
    free(picture->pixels);
    *picture = (ulna_picture){cli_allocate((size_t)width * height * panel->row_count + 1, 4), width,
                              height * panel->row_count};
    fill(picture, (rectangle){0, 0, width, picture->height}, BACKGROUND);
    for (uint32_t i = 0; i < panel->row_count; i++) {
        const view_row *row = &panel->rows[i];
        if (row->kind == VIEW_ROW_TIMELINE || row->kind == VIEW_ROW_PARAMETER) {
            rectangle bar = {0, i * height + dot, width, (i + 1) * height};
            fill(picture, bar, TRACK);
            bar.right = (uint32_t)lround(fmin(fmax(row->share, 0), 1) * width);
            fill(picture, bar, BAR);
        }
        write_text(picture, row->text, i * height, dot, text_color(row));
    }
}
