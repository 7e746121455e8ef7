/*
 * Most steps take no transition and meet no event. Tables made at binding show that at a glance.
 * They may fail to vouch for such a step, and then the full tests decide.
 */
#ifndef ULNA_CALM_H
#define ULNA_CALM_H

#include "runtime/animator/clock.h"

enum { ULNA_CELLS = 64 };

/* Fills a state's guards, once those of the machines around it are filled. */
void ulna_state_guard(const ulna_graph_view *view, ulna_bound_state *state);

/* Fills the cells of a state's segments. */
void ulna_state_mark_cells(ulna_bound_state *state);

static inline bool ulna_guards_hold(const ulna_bound_state *state, const float *parameters) {
    for (uint32_t i = 0; i < state->guards.count; i++) {
        const ulna_guard *guard = &state->guards.list[i];
        const float value = parameters[guard->parameter];
        if (value <= guard->low || value >= guard->high) {
            return false;
        }
    }
    return state->guards.complete;
}

/* Both lie from 0 up to ULNA_CELLS. */
static inline uint64_t ulna_cells_between(double low, double high) {
    return UINT64_MAX << (int)low & UINT64_MAX >> (ULNA_CELLS - 1 - (int)high);
}

/* For a voice's heaviest clip, on a step that stays within the segment. */
static inline bool ulna_cells_are_clear(const ulna_bound_state *state, const ulna_voice *voice,
                                        ulna_time distance) {
    const ulna_segment *own = &state->points[voice->points[0]].segments[voice->segment];
    if (!own->busy_cells) {
        return true;
    }
    const double here = (double)voice->offset / (double)voice->length * ULNA_CELLS;
    const double there = here + (double)distance * own->cells_per_flick;
    const double low = here < there ? here : there, high = here > there ? here : there;
    return low >= 0 && high < ULNA_CELLS && !(own->busy_cells & ulna_cells_between(low, high));
}

#endif
