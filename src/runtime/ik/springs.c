/*
 * Spring bones. A tail is a mass in the world, tied to where the pose would put it. Implicit steps
 * only ever lose energy, so no step or stiffness can blow up, and short ones keep the motion alike
 * at every frame rate.
 */
#include "runtime/ik/joints.h"

#define SUBSTEP (ULNA_SECOND / 480)
#define MAX_RATE 1e4F

enum { MAX_SUBSTEPS = 32 };

typedef struct stepping {
    float seconds; /* Of one substep. */
    int count;
} stepping;

static stepping divide_step(ulna_time step) {
    if (step <= 0) {
        return (stepping){0, 0};
    }
    const int count =
        step / SUBSTEP < MAX_SUBSTEPS ? (int)((step - 1) / SUBSTEP) + 1 : MAX_SUBSTEPS;
    return (stepping){(float)(ulna_time_to_seconds(step) / count), count};
}

/* The anchor moves to its new place at the even speed `carried`. */
static void integrate(const ulna_spring *spring, ulna_vec3 gravity, stepping steps,
                      ulna_vec3 carried, ulna_spring_state *state) {
    const float h = steps.seconds;
    const float rate = 2 * (float)ULNA_PI * float_clamp(spring->frequency, 0, MAX_RATE);
    const float damping = 2 * rate * float_clamp(spring->damping, 0, MAX_RATE);
    const float drag = float_clamp(spring->drag, 0, MAX_RATE);
    const float keep = 1 / (1 + h * (damping + drag + h * rate * rate));
    const ulna_vec3 push = vec3_scale(vec3_add_scaled(gravity, carried, -drag), h * keep);
    const float pull = -h * rate * rate * keep;
    ulna_vec3 velocity = vec3_sub(state->velocity, carried);
    for (int i = 0; i < steps.count; i++) {
        velocity = vec3_add_scaled(vec3_add_scaled(push, velocity, keep), state->offset, pull);
        state->offset = vec3_add_scaled(state->offset, velocity, h);
    }
    state->velocity = vec3_add(velocity, carried);
}

/* Takes away the speed at which the tail would leave where the bone and its limit hold it. */
static void hold(ulna_vec3 held, ulna_vec3 bone, bool limited, ulna_vec3 carried,
                 ulna_spring_state *state) {
    const ulna_vec3 along = vec3_normalize_or(vec3_add(bone, held), ULNA_VEC3_ZERO);
    ulna_vec3 velocity = vec3_reject(vec3_sub(state->velocity, carried), along);
    const ulna_vec3 outward = vec3_normalize_or(vec3_reject(held, along), ULNA_VEC3_ZERO);
    if (limited && vec3_dot(velocity, outward) > 0) {
        velocity = vec3_reject(velocity, outward);
    }
    state->offset = held;
    state->velocity = vec3_add(velocity, carried);
}

/* `parent` is in the world. Gives the joint's turn in that space. */
static ulna_quat swing(const ulna_springs *job, uint32_t index, stepping steps,
                       const ulna_matrix *parent, const ulna_pose *pose) {
    const ulna_spring *spring = &job->springs[index];
    const ulna_matrix joint = joint_descend(parent, pose, spring->joint);
    const ulna_vec3 bone = matrix_apply_direction(&joint, spring->tail);
    const ulna_vec3 anchor = vec3_add(matrix_origin(&joint), bone);
    ulna_spring_state state = job->states[index];
    if (!state.started) {
        state = (ulna_spring_state){.anchor = anchor, .started = 1};
    }
    ulna_vec3 carried = ULNA_VEC3_ZERO;
    if (steps.count) {
        carried =
            vec3_scale(vec3_sub(anchor, state.anchor), 1 / (steps.seconds * (float)steps.count));
        integrate(spring, job->gravity, steps, carried, &state);
    }
    ulna_undo undo;
    undo_create(parent, &undo);
    const ulna_vec3 from = undo_apply(&undo, bone);
    ulna_quat turn =
        quat_normalize(turn_between(from, undo_apply(&undo, vec3_add(bone, state.offset))));
    const bool limited = turn_limit(&turn, spring->limit);
    if (steps.count) {
        const ulna_vec3 held = matrix_apply_direction(parent, quat_rotate(turn, from));
        hold(vec3_sub(held, bone), bone, limited, carried, &state);
        state.anchor = anchor;
    }
    const bool sound = vec3_is_finite(state.offset) && vec3_is_finite(state.velocity) &&
                       vec3_is_finite(state.anchor);
    job->states[index] = sound ? state : (ulna_spring_state){0};
    return turn;
}

bool ulna_springs_update(const ulna_springs *job, const ulna_posing *posing) {
    for (uint32_t i = 0; i < job->spring_count; i++) {
        if (job->springs[i].joint >= posing->skeleton->joint_count) {
            return false;
        }
    }
    const stepping steps = divide_step(posing->step);
    const ulna_posing moving = without_matrices(posing);
    ulna_matrix parent = ULNA_MATRIX_IDENTITY;
    uint32_t previous = ULNA_NONE;
    for (uint32_t i = 0; i < job->spring_count; i++) {
        const uint32_t joint = job->springs[i].joint;
        if (ulna_skeleton_parents(posing->skeleton)[joint] == previous) {
            parent = joint_descend(&parent, posing->pose, previous);
        } else {
            ulna_matrix room;
            const ulna_matrix *model = parent_matrix(&moving, joint, &room);
            parent = posing->world ? ulna_matrix_mul(posing->world, model) : *model;
        }
        const ulna_quat turn = swing(job, i, steps, &parent, posing->pose);
        if (job->weight > 0) {
            joint_turn(posing->pose, joint, turn_share(turn, job->weight));
        }
        previous = joint;
    }
    return true;
}
