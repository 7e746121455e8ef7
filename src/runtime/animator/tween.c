/* Posing less often: a copy of the logic runs ahead, and the poses in between are blends. */
#include "runtime/animator/logic.h"
#include "ulna/detail.h"

/* Two poses follow it, and then the copy of the logic. */
struct ulna_tween {
    uint64_t start;
    ulna_time span; /* 0 before the first pose. */
    uint32_t stagger;
    uint32_t later; /* Which pose lies at the end of the span. */
    uint32_t unused[10];
};

size_t ulna_tween_size(const ulna_animator *animator) {
    return sizeof(ulna_tween) + 2 * (size_t)animator->pose_size +
           (size_t)ulna_round_up(ulna_logic_size(animator), 64);
}

ulna_tween *ulna_tween_create(const ulna_animator *animator, uint32_t stagger, void *memory) {
    ulna_tween *tween = memset(memory, 0, ulna_tween_size(animator));
    tween->stagger = stagger;
    return tween;
}

static void *part(const ulna_animator *animator, ulna_tween *tween, uint32_t index) {
    return ulna_at(tween + 1, (uint64_t)index * animator->pose_size);
}

static void look_ahead(const ulna_animator *animator, const ulna_logic *logic, ulna_time interval,
                       ulna_tween *tween, const ulna_pose_job *job) {
    const uint64_t end = tween->start + (uint64_t)tween->span;
    if (tween->span > 0 && logic->clock - end < (uint64_t)interval) {
        tween->later = !tween->later;
        tween->start = end;
        tween->span = interval;
    } else {
        /* The golden ratio spreads neighbouring numbers evenly over the interval. */
        const double share = (uint32_t)(tween->stagger * 2654435769U) * 0x1p-32;
        ulna_animator_pose(animator, logic, job, part(animator, tween, !tween->later));
        tween->start = logic->clock;
        tween->span = interval - (ulna_time)(share * (double)interval);
    }
    ulna_logic *ahead = memcpy(part(animator, tween, 2), logic, ulna_logic_size(animator));
    ulna_animator_advance(animator, ahead, tween->span - (ulna_time)(logic->clock - tween->start),
                          NULL);
    ulna_animator_pose(animator, ahead, job, part(animator, tween, tween->later));
}

bool ulna_animator_pose_every(const ulna_animator *animator, const ulna_logic *logic,
                              ulna_time interval, ulna_tween *tween, const ulna_pose_job *job,
                              ulna_pose *pose) {
    const ulna_pose_job plain = {job->scratch, NULL, job->inputs, job->input_count};
    if (interval <= 0) {
        tween->span = 0;
        ulna_animator_pose(animator, logic, &plain, pose);
        return true;
    }
    const bool due = logic->clock - tween->start >= (uint64_t)tween->span;
    if (due) {
        look_ahead(animator, logic, interval < ULNA_MAX_STEP ? interval : ULNA_MAX_STEP, tween,
                   &plain);
    }
    const double share = (double)(logic->clock - tween->start) / (double)tween->span;
    const ulna_pose_layer later = {part(animator, tween, tween->later), (float)share, NULL};
    ulna_pose_copy(part(animator, tween, !tween->later), pose);
    ulna_pose_override(animator->skeleton, &later, pose);
    return due;
}
