/* Prints the trace that the player would print for the packed scene on standard input. */
#include "ps1/player/hardware.h"
#include "ps1/player/trace.h"

#include <stdio.h>
#include <stdlib.h>

void psx_put_char(char character) {
    putchar(character);
}

int main(void) {
    static uint32_t bytes[ULNA_PSX_MAIN_RAM / 4], fast[ULNA_PSX_FAST_SIZE / 4];
    const ulna_psx_scene *scene = (const ulna_psx_scene *)bytes;
    const size_t size = fread(bytes, 1, sizeof bytes, stdin);
    if (scene->magic != ULNA_PSX_SCENE_MAGIC || size < scene->size) {
        fputs("not a packed scene\n", stderr);
        return 1;
    }
    void *memory = malloc(ulna_psx_scene_needs(scene).memory);
    if (!memory) {
        return 1;
    }
    ulna_psx_stage stage;
    ulna_psx_stage_start(&stage, scene, memory, fast);
    for (uint32_t frame = 0; frame < scene->trace_count; frame++) {
        psx_trace_frame(&stage, ulna_psx_stage_draw(&stage), frame * scene->trace_step);
        ulna_psx_stage_advance(&stage, scene->trace_step);
    }
    free(memory);
    return 0;
}
