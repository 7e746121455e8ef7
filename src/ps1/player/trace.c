#include "trace.h"

#include "hardware.h"
#include "ps1/console/fixed.h"

static void put_number(char separator, uint32_t value) {
    psx_put_char(separator);
    for (int shift = 28; shift >= 0; shift -= 4) {
        if (value >> shift || !shift) {
            psx_put_char("0123456789abcdef"[value >> shift & 15]);
        }
    }
}

void psx_trace_line(const char *tag, const uint32_t *words, uint32_t count) {
    psx_put_char('@');
    while (*tag) {
        psx_put_char(*tag++);
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && words[end] == words[first]) {
            end++;
        }
        put_number(' ', words[first]);
        if (end - first > 1) {
            put_number('*', end - first);
        }
    }
    psx_put_char('\n');
}

static void trace_animator(uint32_t object, const ulna_psx_animator *animator) {
    const uint32_t state[] = {object, animator->enabled, animator->state, animator->current.clip,
                              animator->current.time};
    psx_trace_line("animator", state, sizeof state / sizeof *state);

    ulna_psx_matrix pose[ULNA_PSX_MAX_BONES];
    ulna_psx_animator_pose(animator, pose);
    for (uint32_t bone = 0; bone < animator->skin->bone_count; bone++) {
        uint32_t numbers[12];
        for (uint32_t i = 0; i < 12; i++) {
            numbers[i] = psx_pair(i < 9 ? pose[bone].m[i / 3][i % 3] : pose[bone].t[i - 9], 0);
        }
        psx_trace_line("bone", numbers, 12);
    }
}

void psx_trace_frame(const ulna_psx_stage *stage, const uint32_t *list, uint32_t blanks) {
    psx_trace_line("frame", (const uint32_t[]){blanks, stage->time}, 2);
    for (uint32_t object = 0; object < stage->scene->object_count; object++) {
        if (stage->actors[object].animator.skin) {
            trace_animator(object, &stage->actors[object].animator);
        }
    }
    for (const uint32_t *link = list; link; link = ulna_psx_stage_next(stage, link)) {
        if (*link >> 24) {
            psx_trace_line("packet", link + 1, *link >> 24);
        }
    }
}
