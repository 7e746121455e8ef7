/* From a pose of the source to one of the target. */
#include "runtime/retarget/kernels.h"
#include "runtime/retarget/stance.h"

/*
 * Feet set the body's height while they are near the ground, or hang well below the hips as in a
 * jump. Those of a body that lies or kneels do not. These are shares of the leg.
 */
#define FADE_RANGE 0.3F
#define HANGING_FROM 0.4F

#define UP ((ulna_vec3){0, 1, 0})

typedef struct work {
    const ulna_retarget *retarget;
    ulna_matrix *matrices; /* These two are the source's. */
    ulna_quat *attitudes;
    ulna_quat turns[ULNA_MAX_LINKS];
    ulna_vec3 positions[ULNA_MAX_LINKS];
} work;

static void follow_source(const work *state, const ulna_pose *source) {
    const ulna_retarget *retarget = state->retarget;
    const uint16_t *parents = ulna_skeleton_parents(retarget->source);
    ulna_pose_to_model(retarget->source, source, state->matrices);
    for (uint32_t i = 0; i < retarget->followed_count; i++) {
        const uint32_t joint = retarget->followed[i], parent = parents[joint];
        state->attitudes[joint] =
            quat_mul(parent == ULNA_NO_PARENT ? retarget->facing : state->attitudes[parent],
                     joint_attitude(source, joint));
    }
}

static ulna_vec3 source_position(const work *state, uint32_t joint) {
    return matrix_origin(&state->matrices[joint]);
}

static ulna_quat find_turn(const work *state, const ulna_link *link) {
    const ulna_quat turn = quat_mul(state->attitudes[link->sources[0]], link->offsets[0]);
    if (link->mix > 0) {
        return ulna_quat_slerp(turn, quat_mul(state->attitudes[link->sources[1]], link->offsets[1]),
                               link->mix);
    }
    return turn;
}

static ulna_vec3 hips_position(const work *state) {
    const ulna_retarget *retarget = state->retarget;
    const ulna_vec3 twice = vec3_add(source_position(state, retarget->source_pelvis[0]),
                                     source_position(state, retarget->source_pelvis[1]));
    const ulna_vec3 pelvis = vec3_add_scaled(vec3_scale(quat_rotate(retarget->facing, twice), 0.5F),
                                             UP, -retarget->source_ground);
    return vec3_sub(vec3_scale(pelvis, retarget->info.scale),
                    quat_rotate(state->turns[retarget->hips], retarget->target_pelvis));
}

static void place_links(work *state) {
    const ulna_retarget *retarget = state->retarget;
    for (uint32_t i = 1; i < retarget->link_count; i++) {
        const ulna_link *link = &retarget->links[i];
        if (i == retarget->hips) {
            state->positions[i] = hips_position(state);
        } else if (link->is_placed) {
            const ulna_vec3 offset = vec3_sub(link->rest, retarget->links[link->carrier].rest);
            state->positions[i] = vec3_add(state->positions[link->carrier],
                                           quat_rotate(state->turns[link->carrier], offset));
        }
    }
}

float ulna_retarget_clearance(const ulna_retarget *retarget, const ulna_matrix *source) {
    const ulna_vec3 up = quat_rotate(quat_conjugate(retarget->facing), UP);
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < retarget->contact_count; i++) {
        const ulna_contact *contact = &retarget->contacts[i];
        const ulna_vec3 place = matrix_origin(&source[retarget->links[contact->link].sources[0]]);
        lowest = float_clamp(vec3_dot(place, up) - contact->source_height, -FLT_MAX, lowest);
    }
    return lowest;
}

/* What lifts the target so that its lowest foot clears the ground as the source's does, to scale.
 */
static ulna_vec3 grounding(const work *state) {
    const ulna_retarget *retarget = state->retarget;
    if (!retarget->contact_count) {
        return ULNA_VEC3_ZERO;
    }
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < retarget->contact_count; i++) {
        const ulna_contact *contact = &retarget->contacts[i];
        const float height = state->positions[contact->link].y;
        lowest = float_clamp(height - contact->target_height, -FLT_MAX, lowest);
    }
    const float wanted = ulna_retarget_clearance(retarget, state->matrices) * retarget->info.scale;
    const float hang = state->positions[retarget->hips].y - lowest;
    const float range = FADE_RANGE * retarget->leg_length;
    const float touching = float_clamp(1 - wanted / range, 0, 1);
    const float bearing =
        float_clamp((hang - HANGING_FROM * retarget->leg_length) / range, touching, 1);
    return vec3_scale(UP, (wanted - lowest) * bearing);
}

static void move_joint(const work *state, uint32_t index, ulna_vec3 lift, ulna_pose *pose) {
    const ulna_link *links = state->retarget->links, *link = &links[index];
    /* Below another link, both have been lifted. */
    const ulna_vec3 offset =
        link->above ? quat_rotate(quat_conjugate(state->turns[link->above]),
                                  vec3_sub(state->positions[index], state->positions[link->above]))
                    : vec3_add(state->positions[index], lift);
    const ulna_vec3 change = vec3_sub(offset, vec3_sub(link->rest, links[link->above].rest));
    ulna_transform local = ulna_pose_joint(pose, link->joint);
    local.translation =
        vec3_add(local.translation, matrix_apply_direction(&link->to_parent, change));
    if (vec3_is_finite(local.translation)) {
        ulna_pose_set_joint(pose, link->joint, &local);
    }
}

void ulna_retarget_pose(const ulna_retarget *retarget, const ulna_pose *source, void *scratch,
                        ulna_pose *pose) {
    work state;
    state.retarget = retarget;
    state.matrices = scratch;
    state.attitudes = (ulna_quat *)(state.matrices + retarget->source->joint_count);
    state.turns[ULNA_ORIGIN_LINK] = ULNA_QUAT_IDENTITY;
    state.positions[ULNA_ORIGIN_LINK] = ULNA_VEC3_ZERO;
    follow_source(&state, source);
    for (uint32_t i = 1; i < retarget->link_count; i++) {
        state.turns[i] = find_turn(&state, &retarget->links[i]);
    }
    ULNA_KERNEL_CHOOSE(ulna_limbs_swing)(retarget, state.matrices, state.turns);
    place_links(&state);
    const ulna_vec3 lift = grounding(&state);

    ulna_pose_copy(retarget->standing, pose);
    ULNA_KERNEL_CHOOSE(ulna_links_rotate)(retarget, state.turns, pose);
    for (uint32_t i = 1; i < retarget->link_count; i++) {
        if (retarget->links[i].is_moved) {
            move_joint(&state, i, lift, pose);
        }
    }
}
