/* Blend spaces: which clips have weight, and how much. */
#ifndef ULNA_SPACE_H
#define ULNA_SPACE_H

#include "runtime/animator/logic.h"

static inline uint32_t ulna_triangle_room(uint32_t point_count) {
    return 2 * point_count;
}

/* Fills a plane's triangles and the scale of its axes. */
void ulna_plane_triangulate(ulna_bound_state *state);

void ulna_plane_weigh(const ulna_bound_state *state, const float *parameters, ulna_voice *voice);

static inline void ulna_line_weigh(const ulna_bound_state *state, float value, ulna_voice *voice) {
    const ulna_bound_point *points = state->points;
    uint32_t low = 0;
    for (uint32_t i = 1; i + 1 < state->stored.points.count; i++) {
        low += value >= points[i].at[0];
    }
    const float from = points[low].at[0], to = points[low + 1].at[0];
    const float above = value - from, below = to - value;
    const bool nearer_to_high = below < above;
    const float gap = below < above ? below : above;
    voice->points[0] = (uint8_t)(low + nearer_to_high);
    voice->points[1] = (uint8_t)(low + !nearer_to_high);
    voice->shares[0] = gap > 0 ? gap / (to - from) : 0;
}

/* Sets a voice's points and shares from the parameters. */
static inline void ulna_voice_weigh(const ulna_bound_state *state, const float *parameters,
                                    ulna_voice *voice) {
    if (state->stored.kind == ULNA_STATE_LINE) {
        ulna_line_weigh(state, parameters[state->stored.blend[0]], voice);
    } else if (state->stored.kind == ULNA_STATE_PLANE) {
        ulna_plane_weigh(state, parameters, voice);
    }
}

#endif
