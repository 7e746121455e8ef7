#include "runtime/retarget/stance.h"

#include "runtime/ik/triangle.h"
#include "runtime/retarget/label.h"

/* A spine that leans less than 30 degrees from an axis is curved, not tilted. */
#define UPRIGHT_COSINE 0.866F

/* Legs spread past 15 degrees were turned out whole, feet and all, as in CMU's rest pose. */
#define SPREAD_SINE 0.26F

/* The two sides of a body that stands agree within 10 degrees. */
#define EVEN_COSINE 0.985F

/* A foot that is this share of the leg above the other one is in the air. */
#define LIFTED 0.1F

ulna_matrix ulna_stance_matrix(const ulna_stance *stance, uint32_t joint) {
    return joint == ULNA_NO_PARENT ? ULNA_MATRIX_IDENTITY
                                   : ulna_pose_socket(stance->skeleton, stance->pose, joint);
}

ulna_vec3 ulna_stance_position(const ulna_stance *stance, uint32_t joint) {
    const ulna_matrix matrix = ulna_stance_matrix(stance, joint);
    return matrix_origin(&matrix);
}

ulna_quat ulna_stance_attitude(const ulna_stance *stance, uint32_t joint) {
    ulna_quat attitude = ULNA_QUAT_IDENTITY;
    for (; joint != ULNA_NO_PARENT; joint = ulna_skeleton_parents(stance->skeleton)[joint]) {
        attitude = quat_mul(joint_attitude(stance->pose, joint), attitude);
    }
    return quat_normalize(attitude);
}

ulna_vec3 ulna_stance_span(const ulna_stance *stance, uint32_t from, uint32_t to) {
    return from == ULNA_NONE || to == ULNA_NONE
               ? ULNA_VEC3_ZERO
               : vec3_sub(ulna_stance_position(stance, to), ulna_stance_position(stance, from));
}

/* The child that lies farthest from a joint, or ULNA_NONE. */
static uint32_t farthest_child(const ulna_skeleton *skeleton, uint32_t joint) {
    uint32_t found = ULNA_NONE;
    float farthest = 0;
    for (uint32_t child = joint + 1; child < skeleton->joint_count; child++) {
        const ulna_joint each = ulna_skeleton_joint(skeleton, child);
        if (each.parent == joint && vec3_length(each.rest.translation) > farthest) {
            found = child;
            farthest = vec3_length(each.rest.translation);
        }
    }
    return found;
}

uint32_t ulna_stance_bone_end(const ulna_stance *stance, uint32_t bone) {
    const uint32_t *joints = stance->bones.joints;
    if (!bone_is_limb(bone)) {
        const ulna_side_bone part = bone_part(bone);
        const bool has_next = part >= ULNA_BONE_THUMB && part < ULNA_SIDE_BONE_COUNT &&
                              (part - ULNA_BONE_THUMB) % 3 < 2;
        return has_next ? joints[bone + 1] : ULNA_NONE;
    }
    const uint32_t next = joints[bone + 1];
    if (next == ULNA_NONE) {
        return joints[bone] == ULNA_NONE ? ULNA_NONE
                                         : farthest_child(stance->skeleton, joints[bone]);
    }
    /* Where a rig has both a wrist and a hand, the forearm ends at the wrist. */
    const uint32_t above = ulna_skeleton_joint(stance->skeleton, next).parent;
    return above != ULNA_NONE && above != joints[bone] &&
                   ulna_label_read(ulna_skeleton_name(stance->skeleton, above)).word ==
                       ULNA_WORD_WRIST
               ? above
               : next;
}

static ulna_vec3 bone_span(const ulna_stance *stance, uint32_t from, uint32_t to) {
    return ulna_stance_span(stance, stance->bones.joints[from], stance->bones.joints[to]);
}

static ulna_vec3 nearest_axis(ulna_vec3 v) {
    const float x = fabsf(v.x), y = fabsf(v.y), z = fabsf(v.z);
    if (y >= x && y >= z) {
        return (ulna_vec3){0, v.y < 0 ? -1 : 1, 0};
    }
    return x >= z ? (ulna_vec3){v.x < 0 ? -1 : 1, 0, 0} : (ulna_vec3){0, 0, v.z < 0 ? -1 : 1};
}

/* The way that a body faces, given its up and about its left. */
static ulna_vec3 facing(ulna_vec3 up, ulna_vec3 left) {
    ulna_vec3 back;
    if (!plane_normal(up, left, &back) && !plane_normal(up, (ulna_vec3){1, 0, 0}, &back)) {
        back = any_normal(up);
    }
    return vec3_scale(back, -1);
}

static ulna_quat body_turn(ulna_vec3 up, ulna_vec3 forward) {
    return ulna_quat_from_axes(vec3_cross(up, forward), up, forward);
}

static void measure_body(ulna_stance *stance) {
    const uint32_t top =
        stance->bones.joints[ULNA_BONE_HEAD] != ULNA_NONE ? ULNA_BONE_HEAD : ULNA_BONE_CHEST;
    const ulna_vec3 spine =
        vec3_normalize_or(vec3_add(bone_span(stance, ULNA_BONE_LEFT + ULNA_BONE_UPPER_LEG, top),
                                   bone_span(stance, ULNA_BONE_RIGHT + ULNA_BONE_UPPER_LEG, top)),
                          (ulna_vec3){0, 1, 0});
    ulna_vec3 left = bone_span(stance, ULNA_BONE_RIGHT + ULNA_BONE_UPPER_LEG,
                               ULNA_BONE_LEFT + ULNA_BONE_UPPER_LEG);
    if (vec3_is_zero(left)) {
        left = bone_span(stance, ULNA_BONE_RIGHT + ULNA_BONE_UPPER_ARM,
                         ULNA_BONE_LEFT + ULNA_BONE_UPPER_ARM);
    }
    stance->up = nearest_axis(spine);
    stance->forward = nearest_axis(facing(stance->up, left));
    stance->squared = body_turn(stance->up, stance->forward);
    const ulna_vec3 up = vec3_dot(spine, stance->up) > UPRIGHT_COSINE ? stance->up : spine;
    stance->body = body_turn(up, facing(up, left));
}

static float measure_legs(const ulna_stance *stance) {
    float total = 0, count = 0;
    for (uint32_t side = ULNA_BONE_LEFT; side < ULNA_BONE_COUNT; side += ULNA_SIDE_BONE_COUNT) {
        const uint32_t thigh = side + ULNA_BONE_UPPER_LEG, shin = side + ULNA_BONE_LOWER_LEG;
        const float upper = vec3_length(bone_span(stance, thigh, shin));
        const float lower = vec3_length(ulna_stance_span(stance, stance->bones.joints[shin],
                                                         ulna_stance_bone_end(stance, shin)));
        total += upper + (lower > 0 ? lower : upper);
        count += upper > 0 ? 1 : 0;
    }
    return count > 0 ? total / count : 0;
}

/* How far along `up` the lower of a left and a right bone lies, or FLT_MAX without either. */
static float lower_of_pair(const ulna_stance *stance, ulna_side_bone bone) {
    float lowest = FLT_MAX;
    for (uint32_t side = ULNA_BONE_LEFT; side < ULNA_BONE_COUNT; side += ULNA_SIDE_BONE_COUNT) {
        const uint32_t joint = stance->bones.joints[side + bone];
        if (joint != ULNA_NONE) {
            const float height = vec3_dot(ulna_stance_position(stance, joint), stance->up);
            lowest = height < lowest ? height : lowest;
        }
    }
    return lowest;
}

/* A rig that was modelled stands on zero. Motion capture often rests with its hips there. */
static float measure_floor(const ulna_stance *stance) {
    const float foot = lower_of_pair(stance, ULNA_BONE_FOOT),
                toes = lower_of_pair(stance, ULNA_BONE_TOES);
    const float lowest = foot < toes ? foot : toes;
    const bool stands = lowest > -0.05F * stance->leg_length && lowest < 0.4F * stance->leg_length;
    return stands || lowest == FLT_MAX ? 0 : lowest;
}

float ulna_stance_height(const ulna_stance *stance, ulna_side_bone bone) {
    return lower_of_pair(stance, bone) - stance->floor;
}

static uint32_t other_side(uint32_t side) {
    return ULNA_BONE_LEFT + ULNA_BONE_RIGHT - side;
}

/* How a bone would lie if it matched its twin on the other side. */
static ulna_vec3 twin_span(const ulna_stance *stance, uint32_t side, ulna_side_bone bone) {
    const ulna_vec3 left = quat_rotate(stance->body, (ulna_vec3){1, 0, 0});
    const uint32_t twin = other_side(side) + bone;
    const ulna_vec3 span = bone_span(stance, twin, twin + 1);
    return vec3_add_scaled(span, left, -2 * vec3_dot(span, left));
}

bool ulna_stance_is_even(const ulna_stance *stance) {
    bool even = true;
    for (uint32_t bone = ULNA_BONE_LEFT; bone < ULNA_BONE_RIGHT; bone++) {
        if (bone_is_limb(bone)) {
            const ulna_vec3 own = bone_span(stance, bone, bone + 1);
            const ulna_vec3 twin = twin_span(stance, ULNA_BONE_LEFT, bone_part(bone));
            even &= vec3_dot(own, twin) >= EVEN_COSINE * vec3_length(own) * vec3_length(twin);
        }
    }
    return even;
}

/* A foot in the air has turned from flat by as much as it differs from the one on the ground. */
static ulna_quat lifted_sole(const ulna_stance *stance, uint32_t side) {
    const ulna_quat shin = quat_normalize(
        turn_between(twin_span(stance, side, ULNA_BONE_LOWER_LEG),
                     bone_span(stance, side + ULNA_BONE_LOWER_LEG, side + ULNA_BONE_FOOT)));
    const ulna_quat foot =
        turn_between(quat_rotate(shin, twin_span(stance, side, ULNA_BONE_FOOT)),
                     bone_span(stance, side + ULNA_BONE_FOOT, side + ULNA_BONE_TOES));
    return quat_normalize(quat_mul(quat_mul(foot, shin), stance->body));
}

ulna_quat ulna_stance_sole(const ulna_stance *stance, uint32_t side) {
    const ulna_vec3 rise =
        bone_span(stance, other_side(side) + ULNA_BONE_FOOT, side + ULNA_BONE_FOOT);
    if (vec3_dot(rise, stance->up) > LIFTED * stance->leg_length) {
        return lifted_sole(stance, side);
    }
    const ulna_vec3 leg =
        quat_rotate(quat_conjugate(stance->body),
                    bone_span(stance, side + ULNA_BONE_UPPER_LEG, side + ULNA_BONE_FOOT));
    const ulna_vec3 down = {0, -1, 0};
    const ulna_vec3 spread = vec3_normalize_or((ulna_vec3){leg.x, leg.y, 0}, down);
    return fabsf(spread.x) > SPREAD_SINE
               ? quat_normalize(quat_mul(stance->body, turn_between(down, spread)))
               : stance->body;
}

bool ulna_stance_is_natural(const ulna_stance *stance) {
    const ulna_vec3 spine = bone_span(stance, ULNA_BONE_HIPS, ULNA_BONE_CHEST);
    bool natural = true;
    for (uint32_t side = ULNA_BONE_LEFT; side < ULNA_BONE_COUNT; side += ULNA_SIDE_BONE_COUNT) {
        const ulna_vec3 leg = bone_span(stance, side + ULNA_BONE_UPPER_LEG, side + ULNA_BONE_FOOT);
        natural &= vec3_dot(leg, spine) <= 0.5F * vec3_length(leg) * vec3_length(spine);
    }
    return natural;
}

ulna_stance ulna_stance_measure(const ulna_skeleton *skeleton, const ulna_pose *pose,
                                const ulna_humanoid *bones) {
    ulna_stance stance = {.skeleton = skeleton,
                          .pose = pose ? pose : ulna_skeleton_rest_pose(skeleton),
                          .bones = *bones};
    measure_body(&stance);
    stance.leg_length = measure_legs(&stance);
    stance.floor = measure_floor(&stance);
    return stance;
}
