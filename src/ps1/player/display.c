#include "display.h"

#include "hardware.h"

enum { WIDTH = ULNA_PSX_SCREEN_WIDTH, HEIGHT = ULNA_PSX_SCREEN_HEIGHT };

enum {
    GP0_CLEAR_CACHE = 0x01,
    GP0_FILL = 0x02,
    GP0_UPLOAD = 0xA0,
    GP0_DOWNLOAD = 0xC0,
    GP0_MODE = 0xE1,
    GP0_AREA_START = 0xE3,
    GP0_AREA_END = 0xE4,
    GP0_OFFSET = 0xE5,
    MODE_DITHER = 0x200
};

enum {
    GP1_RESET = 0,
    GP1_BLANK = 3,
    GP1_DMA = 4,
    GP1_START = 5,
    GP1_COLUMNS = 6,
    GP1_LINES = 7,
    GP1_MODE = 8,
    DMA_TO_GP0 = 2,
    MODE_320_WIDE = 1,
    MODE_PAL = 8
};

enum {
    STATUS_TAKES_COMMAND = 1 << 26,
    STATUS_HAS_PIXELS = 1 << 27,
    DMA_BUSY = 1 << 24,
    DMA_SEND_LIST = 0x401,
    DMA_ENABLE_GPU = 0x800,
    VERTICAL_BLANK = 1
};

static void wait_for_status(uint32_t bit) {
    while (!(psx_gpu.control & bit)) {
    }
}

static void wait_until_drawn(void) {
    while (psx_gpu_dma.control & DMA_BUSY) {
    }
    wait_for_status(STATUS_TAKES_COMMAND);
}

static void gp0(uint32_t command, uint32_t argument) {
    wait_until_drawn();
    psx_gpu.data = command << 24 | argument;
}

static void gp0_rectangle(uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    psx_gpu.data = y << 16 | x;
    psx_gpu.data = height << 16 | width;
}

static void gp1(uint32_t command, uint32_t argument) {
    psx_gpu.control = command << 24 | argument;
}

static void upload(const ulna_psx_scene *scene, const ulna_psx_upload *rectangle) {
    const uint32_t *words = ulna_psx_at(scene, rectangle->cells);
    gp0(GP0_UPLOAD, 0);
    gp0_rectangle(rectangle->x, rectangle->y, rectangle->width, rectangle->height);
    for (uint32_t i = 0; i < ((uint32_t)rectangle->width * rectangle->height + 1) / 2; i++) {
        psx_gpu.data = words[i];
    }
}

/* Polls, so the player needs no interrupt handler and nothing of the BIOS. */
static uint32_t wait_for_blank(void) {
    psx_interrupts.pending = ~(uint32_t)VERTICAL_BLANK;
    while (!(psx_interrupts.pending & VERTICAL_BLANK)) {
    }
    return psx_timers[1].count;
}

void psx_display_start(psx_display *display, const ulna_psx_scene *scene) {
    const bool pal = scene->video == ULNA_PSX_PAL;
    const uint32_t first_line = pal ? 43 : 16, first_clock = 0x260;
    psx_interrupts.mask = 0;
    psx_dma_priorities |= DMA_ENABLE_GPU;
    psx_gpu_dma.control = DMA_SEND_LIST;
    psx_timers[1].mode = PSX_TIMER1_SCANLINES;

    gp1(GP1_RESET, 0);
    gp1(GP1_MODE, MODE_320_WIDE | (pal ? MODE_PAL : 0));
    gp1(GP1_COLUMNS, first_clock | (first_clock + WIDTH * 8) << 12);
    gp1(GP1_LINES, first_line | (first_line + HEIGHT) << 10);

    const ulna_psx_upload *uploads = ulna_psx_at(scene, scene->uploads);
    for (uint32_t i = 0; i < scene->upload_count; i++) {
        upload(scene, &uploads[i]);
    }
    gp0(GP0_CLEAR_CACHE, 0);
    *display = (psx_display){.scene = scene, .scanline = wait_for_blank()};
}

void psx_display_draw(const psx_display *display, const uint32_t *list) {
    const uint8_t *background = display->scene->background;
    const uint32_t top = display->back_y;
    gp0(GP0_MODE, display->scene->dither ? MODE_DITHER : 0);
    gp0(GP0_AREA_START, top << 10);
    gp0(GP0_AREA_END, (top + HEIGHT - 1) << 10 | (WIDTH - 1));
    gp0(GP0_OFFSET, top << 11);
    gp0(GP0_FILL, (uint32_t)(background[0] | background[1] << 8 | background[2] << 16));
    gp0_rectangle(0, top, WIDTH, HEIGHT);

    gp1(GP1_DMA, DMA_TO_GP0);
    psx_barrier();
    psx_gpu_dma.address = (uint32_t)(uintptr_t)list & ULNA_PSX_LINK_MASK;
    psx_gpu_dma.count = 0;
    psx_gpu_dma.control = DMA_BUSY | DMA_SEND_LIST;
}

uint32_t psx_display_swap(psx_display *display) {
    wait_until_drawn();
    psx_barrier();
    const uint32_t scanline = wait_for_blank();
    gp1(GP1_START, display->back_y << 10);
    gp1(GP1_BLANK, 0);
    display->back_y = HEIGHT - display->back_y;

    /* Counting scanlines keeps time through frames that take several blanks. */
    const uint32_t lines = (scanline - display->scanline) & 0xFFFF;
    const uint32_t lines_per_frame = display->scene->video == ULNA_PSX_PAL ? 314 : 263;
    display->scanline = scanline;
    return (lines + lines_per_frame / 2) / lines_per_frame;
}

void psx_display_read_row(const psx_display *display, uint32_t y, uint32_t *words) {
    gp0(GP0_DOWNLOAD, 0);
    gp0_rectangle(0, HEIGHT - display->back_y + y, WIDTH, 1);
    wait_for_status(STATUS_HAS_PIXELS);
    for (uint32_t i = 0; i < WIDTH / 2; i++) {
        words[i] = psx_gpu.data;
    }
}
