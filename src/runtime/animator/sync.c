#include "runtime/animator/sync.h"

#include "runtime/animator/clock.h"
#include "runtime/animator/sides.h"

static ulna_time marker_time(const ulna_clip *clip, uint32_t index) {
    return ulna_clip_marker(clip, index).time;
}

/* 0 if they cannot be used. One at the end of a loop repeats one at its start. */
static uint32_t usable_markers(const ulna_clip *clip) {
    uint32_t count = ulna_clip_marker_count(clip);
    const ulna_time duration = ulna_clip_duration(clip);
    count -= count > 1 && marker_time(clip, 0) == 0 && marker_time(clip, count - 1) == duration;
    if (duration == 0 || count > ULNA_MAX_SYNC_MARKERS) {
        return 0;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (marker_time(clip, i) == marker_time(clip, i - 1)) {
            return 0;
        }
    }
    return count;
}

static bool same_phase(ulna_gait from, uint32_t from_index, ulna_gait to, uint32_t to_index) {
    const char *name = ulna_clip_marker(from.clip, from_index).name;
    char other[ULNA_SIDE_NAME_SIZE];
    for (size_t at = 0; from.mirrored != to.mirrored && ulna_other_side(name, &at, other);) {
        for (uint32_t i = 0; i < usable_markers(from.clip); i++) {
            if (strcmp(other, ulna_clip_marker(from.clip, i).name) == 0) {
                return strcmp(other, ulna_clip_marker(to.clip, to_index).name) == 0;
            }
        }
    }
    return strcmp(name, ulna_clip_marker(to.clip, to_index).name) == 0;
}

/* The marker of `to` that stands for the first of `from`, or ULNA_NONE. */
static uint32_t find_shift(ulna_gait from, ulna_gait to, uint32_t count) {
    if (usable_markers(to.clip) != count) {
        return ULNA_NONE;
    }
    for (uint32_t shift = 0; shift < count; shift++) {
        uint32_t matched = 0;
        while (matched < count && same_phase(from, matched, to, (matched + shift) % count)) {
            matched++;
        }
        if (matched == count) {
            return shift;
        }
    }
    return ULNA_NONE;
}

static ulna_time gap_after(const ulna_clip *clip, uint32_t index, uint32_t count) {
    const ulna_time next = index + 1 < count ? marker_time(clip, index + 1)
                                             : marker_time(clip, 0) + ulna_clip_duration(clip);
    return next - marker_time(clip, index);
}

ulna_time ulna_matching_time(ulna_gait from, ulna_time time, ulna_gait to) {
    const ulna_time duration = ulna_clip_duration(from.clip);
    const uint32_t count = usable_markers(from.clip);
    const uint32_t shift = count ? find_shift(from, to, count) : ULNA_NONE;
    if (shift == ULNA_NONE) {
        return duration ? ulna_rescale(time, duration, ulna_clip_duration(to.clip)) : 0;
    }
    time += time < marker_time(from.clip, 0) ? duration : 0;
    uint32_t index = count - 1;
    while (marker_time(from.clip, index) > time) {
        index--;
    }
    const uint32_t match = (index + shift) % count;
    const ulna_time past =
        ulna_rescale(time - marker_time(from.clip, index), gap_after(from.clip, index, count),
                     gap_after(to.clip, match, count));
    return (marker_time(to.clip, match) + past) % ulna_clip_duration(to.clip);
}

uint32_t ulna_segment_room(const ulna_clip *clip) {
    return usable_markers(clip) + 1;
}

/* The first that has markers, or else the first that moves. */
static const ulna_bound_point *leader_of(const ulna_bound_state *state) {
    const ulna_bound_point *leader = state->points;
    for (uint32_t i = state->stored.points.count; i-- > 0;) {
        const ulna_bound_point *point = &state->points[i];
        if (usable_markers(point->clip.clip) ||
            (point->clip.duration > 0 && !usable_markers(leader->clip.clip))) {
            leader = point;
        }
    }
    return leader;
}

/* `starts` are the leader's, and end with its duration. */
static void cut_point(ulna_bound_point *point, const ulna_bound_point *leader,
                      const ulna_time *starts, uint32_t count, bool by_markers) {
    const ulna_gait lead = {leader->clip.clip, leader->mirror};
    const ulna_gait own = {point->clip.clip, point->mirror};
    const ulna_time duration = point->clip.duration;
    ulna_segment *segments = point->segments;
    for (uint32_t i = 0; i < count; i++) {
        const ulna_time start = by_markers ? ulna_matching_time(lead, starts[i], own) : 0;
        segments[i].start = start + (i > 0 && start < segments[i - 1].start ? duration : 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        const ulna_time end = i + 1 < count ? segments[i + 1].start : segments[0].start + duration;
        segments[i].length = end - segments[i].start;
        segments[i].pace =
            (double)(segments[i].length > 0 ? segments[i].length : starts[i + 1] - starts[i]);
    }
    point->wrap = segments[0].start > 0 ? duration : ULNA_NEVER;
}

void ulna_state_segment(ulna_bound_state *state) {
    const ulna_bound_point *leader = leader_of(state);
    const bool by_markers = state->stored.points.count > 1 && state->stored.mode == ULNA_LOOP;
    ulna_time starts[ULNA_MAX_SEGMENTS + 1] = {0};
    uint32_t count = 1;
    for (uint32_t i = 0; by_markers && i < usable_markers(leader->clip.clip); i++) {
        starts[count] = marker_time(leader->clip.clip, i);
        count += starts[count] > 0 && starts[count] < leader->clip.duration;
    }
    starts[count] = leader->clip.duration;
    state->segment_count = count;
    for (uint32_t i = 0; i < state->stored.points.count; i++) {
        cut_point(&state->points[i], leader, starts, count, by_markers);
    }
}
