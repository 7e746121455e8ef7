#include "runtime/skeleton/schedule.h"

/* Rough cycles: to issue a product, to finish it, and to fetch its parent back from memory. */
enum { ISSUE = 4, LATENCY = 11, RELOAD = 17 };

/* What being ready a cycle sooner counts for, and catching a parent as it leaves the registers. */
enum { SOONER = 8, LAST_CHANCE = 30 };

enum { PENDING = UINT8_MAX };

typedef struct run {
    size_t count;
    uint8_t parents[ULNA_SCHEDULE_RUN]; /* PENDING for none within the run. */
    uint8_t places[ULNA_SCHEDULE_RUN];  /* Each joint's step, or PENDING. */
} run;

static run run_at(const ulna_skeleton *skeleton, size_t start) {
    run joints = {.count = ulna_schedule_run_length(skeleton->joint_count, start)};
    for (size_t joint = 0; joint < joints.count; joint++) {
        const size_t parent = ulna_skeleton_parents(skeleton)[start + joint];
        joints.parents[joint] =
            parent == ULNA_NO_PARENT || parent < start ? PENDING : (uint8_t)(parent - start);
        joints.places[joint] = PENDING;
    }
    return joints;
}

static bool is_ready(const run *joints, size_t joint) {
    const uint8_t parent = joints->parents[joint];
    return joints->places[joint] == PENDING &&
           (parent == PENDING || joints->places[parent] != PENDING);
}

static uint8_t steps_back(const run *joints, size_t joint, size_t step) {
    const uint8_t parent = joints->parents[joint];
    const size_t back = parent == PENDING ? 0 : step - joints->places[parent];
    return back <= ULNA_SCHEDULE_RECENT ? (uint8_t)back : 0;
}

/* Takes whichever joint can start soonest, and of those the one with the longest limb below it. */
static void schedule_run(run joints, ulna_schedule_step *steps) {
    int limbs[ULNA_SCHEDULE_RUN] = {0}, finishes[ULNA_SCHEDULE_RUN] = {0};
    for (size_t joint = joints.count; joint-- > 0;) {
        const uint8_t parent = joints.parents[joint];
        if (parent != PENDING && limbs[parent] < limbs[joint] + LATENCY) {
            limbs[parent] = limbs[joint] + LATENCY;
        }
    }
    int now = 0;
    for (size_t step = 0; step < joints.count; step++) {
        int least = INT32_MAX, chosen_start = now;
        for (size_t joint = 0; joint < joints.count; joint++) {
            if (!is_ready(&joints, joint)) {
                continue;
            }
            const uint8_t parent = joints.parents[joint], back = steps_back(&joints, joint, step);
            const int at_hand = parent == PENDING ? 0 : finishes[parent] + (back ? 0 : RELOAD);
            const int start = at_hand > now ? at_hand : now;
            const int cost =
                start * SOONER - limbs[joint] - (back == ULNA_SCHEDULE_RECENT ? LAST_CHANCE : 0);
            if (cost < least) {
                least = cost;
                chosen_start = start;
                steps[step] = (ulna_schedule_step){(uint8_t)joint, back};
            }
        }
        joints.places[steps[step].joint] = (uint8_t)step;
        finishes[steps[step].joint] = chosen_start + LATENCY;
        now = chosen_start + ISSUE;
    }
}

void ulna_schedule_create(ulna_skeleton *skeleton) {
    ulna_schedule_step *steps = ULNA_AT(ulna_schedule_step, skeleton, skeleton->schedule);
    for (size_t start = 0; start < skeleton->joint_count; start += ULNA_SCHEDULE_RUN) {
        schedule_run(run_at(skeleton, start), steps + start);
    }
}

bool ulna_schedule_is_valid(const ulna_skeleton *skeleton) {
    if (!ULNA_HOLDS(skeleton->size, skeleton->schedule, skeleton->joint_count,
                    ulna_schedule_step)) {
        return false;
    }
    for (size_t start = 0; start < skeleton->joint_count; start += ULNA_SCHEDULE_RUN) {
        run joints = run_at(skeleton, start);
        for (size_t i = 0; i < joints.count; i++) {
            const ulna_schedule_step step = ulna_skeleton_schedule(skeleton)[start + i];
            if (step.joint >= joints.count || !is_ready(&joints, step.joint) ||
                step.back != steps_back(&joints, step.joint, i)) {
                return false;
            }
            joints.places[step.joint] = (uint8_t)i;
        }
    }
    return true;
}
