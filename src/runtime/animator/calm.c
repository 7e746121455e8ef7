#include "runtime/animator/calm.h"

/* More than rounding moves a time by, in flicks of a clip and in those of a blend. */
enum { SLACK = 4 };

/* Where a condition fails, or part of that. */
static ulna_guard guard_against(ulna_stored_condition test) {
    /* No parameter lies this near to zero without being zero. */
    const float room = test.value == 0 ? ULNA_LEAST_NUMBER : 0;
    const ulna_guard below = {test.parameter, -FLT_MAX, test.value};
    const ulna_guard above = {test.parameter, test.value, FLT_MAX};
    switch (test.comparison) {
    case ULNA_IS_NOT:
        return (ulna_guard){test.parameter, test.value - room, test.value + room};
    case ULNA_IS:
        return test.value > 0 ? below : above;
    case ULNA_ABOVE:
        return (ulna_guard){test.parameter, -FLT_MAX, test.value + room};
    case ULNA_BELOW:
        return (ulna_guard){test.parameter, test.value - room, FLT_MAX};
    default:
        return test.comparison == ULNA_AT_LEAST ? below : above;
    }
}

/* False if there is no room. */
static bool add_guard(ulna_guards *guards, ulna_guard added) {
    for (ulna_guard *guard = guards->list; guard < guards->list + guards->count; guard++) {
        if (guard->parameter == added.parameter) {
            guard->low = added.low > guard->low ? added.low : guard->low;
            guard->high = added.high < guard->high ? added.high : guard->high;
            return true;
        }
    }
    if (guards->count == ULNA_MAX_GUARDS) {
        return false;
    }
    guards->list[guards->count++] = added;
    return true;
}

void ulna_state_guard(const ulna_graph_view *view, ulna_bound_state *state) {
    ulna_guards *guards = &state->guards;
    *guards = state->outer ? state->outer->guards : (ulna_guards){.complete = true};
    const ulna_run ways = state->stored.transitions;
    for (uint32_t i = ways.first; i < ways.first + ways.count && guards->complete; i++) {
        const ulna_run tests = view->transitions[i].conditions;
        guards->complete =
            tests.count > 0 && add_guard(guards, guard_against(view->conditions[tests.first]));
    }
}

/* The cells within the slack of a time. */
static uint64_t cells_near(const ulna_segment *segment, ulna_time time) {
    const double scale = ULNA_CELLS / (double)segment->length;
    const double cell = (double)(time - segment->start) * scale;
    const double slack = SLACK * (scale + segment->cells_per_flick);
    if (cell + slack < 0 || cell - slack >= ULNA_CELLS) {
        return 0;
    }
    return ulna_cells_between(cell - slack > 0 ? cell - slack : 0,
                              cell + slack < ULNA_CELLS ? cell + slack : ULNA_CELLS - 1);
}

static uint64_t busy_cells(const ulna_bound_point *point, const ulna_segment *segment) {
    const ulna_bound_clip *clip = &point->clip;
    if (segment->length == 0 || clip->event_count > ULNA_CELLS) {
        return UINT64_MAX;
    }
    const bool wraps = point->wrap != ULNA_NEVER;
    uint64_t cells = wraps ? cells_near(segment, point->wrap) : 0;
    for (uint32_t i = 0; i < clip->event_count; i++) {
        cells |= cells_near(segment, clip->events[i].time);
        cells |= wraps ? cells_near(segment, point->wrap + clip->events[i].time) : 0;
    }
    return cells;
}

void ulna_state_mark_cells(ulna_bound_state *state) {
    ulna_bound_point *end = state->points + state->stored.points.count;
    for (uint32_t i = 0; i < state->segment_count; i++) {
        double shortest = DBL_MAX;
        for (const ulna_bound_point *point = state->points; point < end; point++) {
            shortest = point->segments[i].pace < shortest ? point->segments[i].pace : shortest;
        }
        for (ulna_bound_point *point = state->points; point < end; point++) {
            point->segments[i].cells_per_flick = ULNA_CELLS / (shortest > 1 ? shortest : 1);
            point->segments[i].busy_cells = busy_cells(point, &point->segments[i]);
        }
    }
}
