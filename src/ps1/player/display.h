/* The GPU and the video signal, with two framebuffers: one shown while the other is drawn. */
#ifndef ULNA_PSX_DISPLAY_H
#define ULNA_PSX_DISPLAY_H

#include "ps1/console/scene.h"

typedef struct psx_display {
    const ulna_psx_scene *scene;
    uint32_t back_y;   /* The top of the hidden framebuffer. */
    uint32_t scanline; /* The timer at the last swap. */
} psx_display;

/* Resets the GPU and uploads the scene's textures. The screen stays black until the first swap. */
void psx_display_start(psx_display *display, const ulna_psx_scene *scene);

/* Clears the hidden framebuffer, and starts the DMA that draws a list into it. */
void psx_display_draw(const psx_display *display, const uint32_t *list);

/* Shows what was drawn at the next vertical blank. Returns the blanks since the last swap. */
uint32_t psx_display_swap(psx_display *display);

/* Reads a row of the framebuffer that is shown, two pixels to a word. */
void psx_display_read_row(const psx_display *display, uint32_t y, uint32_t *words);

#endif
