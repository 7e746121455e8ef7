#include "clock.h"

/* A cycle is 64 / 33,075 of a tick. */
enum {
    TICK_PARTS = ULNA_PSX_CYCLES_PER_SECOND / 1024,
    PARTS_PER_CYCLE = ULNA_PSX_SECOND / 1024,
    BLANKS_AT_ONCE = 64 /* Their parts fit in 32 bits. */
};

ulna_psx_time ulna_psx_clock_tick(ulna_psx_clock *clock, uint32_t blanks) {
    const uint32_t frame = ulna_psx_cycles_per_frame(clock->video) * PARTS_PER_CYCLE;
    ulna_psx_time elapsed = 0;
    while (blanks) {
        const uint32_t taken = blanks < BLANKS_AT_ONCE ? blanks : BLANKS_AT_ONCE;
        const uint32_t parts = clock->remainder + taken * frame;
        elapsed += parts / TICK_PARTS;
        clock->remainder = parts % TICK_PARTS;
        blanks -= taken;
    }
    return elapsed;
}
