/* Plays the packed scene that follows the program. The CPU builds a frame as the GPU draws the
 * last. */
#include "display.h"
#include "hardware.h"
#include "trace.h"

static void trace_picture(const psx_display *display) {
    for (uint32_t y = 0; y < ULNA_PSX_SCREEN_HEIGHT; y++) {
        uint32_t words[ULNA_PSX_SCREEN_WIDTH / 2];
        psx_display_read_row(display, y, words);
        psx_trace_line("row", words, ULNA_PSX_SCREEN_WIDTH / 2);
    }
}

int main(void) {
    const ulna_psx_scene *scene = (const ulna_psx_scene *)psx_appended;
    if (scene->magic != ULNA_PSX_SCENE_MAGIC) {
        return 1;
    }
    ulna_psx_stage stage;
    ulna_psx_stage_start(&stage, scene, psx_appended + (scene->size + 7) / 8 * 2, psx_scratchpad);
    const uint32_t *list = ulna_psx_stage_draw(&stage);
    psx_display display;
    psx_display_start(&display, scene);

    uint32_t blanks = 1, blanks_so_far = 0;
    for (uint32_t frame = 1; !scene->trace_count || frame <= scene->trace_count; frame++) {
        const bool traced =
            scene->trace_count && (scene->trace_step || frame == scene->trace_count);
        psx_display_draw(&display, list);
        if (traced) {
            psx_trace_frame(&stage, list, blanks_so_far);
        }
        blanks = scene->trace_step ? scene->trace_step : blanks;
        blanks_so_far += blanks;
        ulna_psx_stage_advance(&stage, blanks);
        list = ulna_psx_stage_draw(&stage);
        blanks = psx_display_swap(&display);
        if (traced) {
            trace_picture(&display);
        }
    }
    psx_trace_line("end", NULL, 0);
    return 0;
}
