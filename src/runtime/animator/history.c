#include "runtime/animator/history.h"

#include "runtime/pose/layout.h"

/* The first two are the last two poses. */
enum { ORIGIN = 2, DRIFT, POSE_COUNT };

/* Past this many times one step's motion, coasting would only magnify rounding. */
#define FARTHEST 64

uint64_t ulna_trail_size(uint32_t pose_size) {
    return sizeof(ulna_trail) + (uint64_t)POSE_COUNT * pose_size;
}

size_t ulna_history_size(const ulna_animator *animator) {
    return animator->history_size;
}

ulna_history *ulna_history_create(const ulna_animator *animator, void *memory) {
    return animator->history_size ? memset(memory, 0, animator->history_size) : memory;
}

static ulna_pose *pose_of(const ulna_animator *animator, ulna_trail *trail, uint32_t index) {
    return ulna_at(trail + 1, (uint64_t)index * animator->pose_size);
}

/* Scales switch parts on and off, and coasting would multiply such a jump. */
static void hold_scales(ulna_pose *drift) {
    for (uint32_t group = 0; group < ulna_group_count(drift->joint_count); group++) {
        for (uint32_t i = ULNA_GROUP_SCALE; i < ULNA_GROUP_FLOATS; i++) {
            drift->groups[group * ULNA_GROUP_FLOATS + i] = 1;
        }
    }
}

static void begin(const ulna_animator *animator, ulna_trail *trail, ulna_time span) {
    const ulna_pose *last = pose_of(animator, trail, trail->newest);
    ulna_pose_copy(last, pose_of(animator, trail, ORIGIN));
    trail->span = span;
    trail->drift_gap = trail->gap;
    if (trail->gap > 0) {
        ulna_pose *drift = pose_of(animator, trail, DRIFT);
        ulna_pose_copy(last, drift);
        ulna_pose_difference(animator->skeleton, drift, pose_of(animator, trail, !trail->newest),
                             drift);
        hold_scales(drift);
    }
}

bool ulna_trail_follow(const ulna_animator *animator, ulna_trail *trail, const ulna_mixer *mixer,
                       uint64_t clock) {
    /* The logic may have been rolled back without its history. */
    const uint64_t passed = clock - trail->clock;
    trail->has_pose = trail->has_pose && passed <= ULNA_MAX_STEP;
    if (!trail->has_pose || !mixer->inertial) {
        trail->span = 0;
    } else if (trail->starts != mixer->starts) {
        begin(animator, trail, mixer->fade_left + (ulna_time)passed);
    }
    trail->starts = mixer->starts;
    return trail->span > 0 && trail->span >= mixer->fade_left;
}

void ulna_trail_blend(const ulna_animator *animator, ulna_trail *trail, const ulna_mixer *mixer,
                      const ulna_pose *target, ulna_pose *coasting) {
    const double span = (double)trail->span, elapsed = span - (double)mixer->fade_left;
    ulna_pose_copy(pose_of(animator, trail, ORIGIN), coasting);
    if (trail->drift_gap > 0) {
        /* Starts at full speed, and never gets farther than a quarter of the span would take it. */
        const double steps = elapsed * span / (span + 4 * elapsed) / (double)trail->drift_gap;
        const ulna_pose_layer drift = {pose_of(animator, trail, DRIFT),
                                       steps < FARTHEST ? (float)steps : FARTHEST, NULL};
        ulna_pose_add(animator->skeleton, &drift, coasting);
    }
    const double share = elapsed / span;
    const ulna_pose_layer towards = {target, (float)(share * share * (3 - 2 * share)), NULL};
    ulna_pose_override(animator->skeleton, &towards, coasting);
}

void ulna_trail_record(const ulna_animator *animator, ulna_trail *trail, const ulna_mixer *mixer,
                       uint64_t clock, const ulna_pose *pose) {
    if (clock != trail->clock) {
        trail->gap = (ulna_time)(clock - trail->clock);
        trail->newest = !trail->newest;
    }
    if (!trail->has_pose || trail->cuts != mixer->cuts) {
        trail->gap = 0;
    }
    trail->clock = clock;
    trail->cuts = mixer->cuts;
    trail->has_pose = true;
    ulna_pose_copy(pose, pose_of(animator, trail, trail->newest));
}
