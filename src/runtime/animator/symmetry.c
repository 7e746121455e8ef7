/* Many files rest in some frame of a clip, so partners are found first and then evened out. */
#include "runtime/animator/symmetry.h"

#include "runtime/animator/sides.h"

/* Pairing by place compares every two joints, so larger rigs pair by name alone. */
enum { MOST_TO_PAIR_BY_PLACE = 2048 };

#define ALIKE_COSINE 0.999F

/* A rest is uneven if the lines between partners stray from the normal by 6 degrees on average. */
#define EVEN_COSINE 0.995F

/* A joint of the trunk has an axis to the side, which a pose turns by under 35 degrees. */
#define SIDEWAYS_COSINE 0.82F

static frame frame_at_rest(const rig *body, uint32_t joint) {
    const ulna_transform rest = ulna_skeleton_joint(body->skeleton, joint).rest;
    const float scale[3] = {rest.scale.x, rest.scale.y, rest.scale.z};
    frame own = frame_mul(frame_above(body, joint), (frame){body->joints[joint].rotation, 1});
    for (int axis = 0; axis < 3; axis++) {
        if (scale[axis] < 0) {
            own = frame_mul(own, reflection(unit_axes[axis]));
        }
    }
    return own;
}

static ulna_vec3 place_of(const rig *body, uint32_t joint) {
    return matrix_column(&body->model[joint], 3);
}

static void pair(const rig *body, uint32_t a, uint32_t b) {
    body->joints[a].partner = b;
    body->joints[b].partner = a;
}

/* Numbered names may count from different ends, so partners must also be equally deep. */
static void pair_by_name(const rig *body, uint32_t joint) {
    const char *name = ulna_skeleton_name(body->skeleton, joint);
    char other[ULNA_SIDE_NAME_SIZE];
    for (size_t at = 0;
         body->joints[joint].partner == joint && ulna_other_side(name, &at, other);) {
        const uint32_t found = ulna_skeleton_find_joint(body->skeleton, other);
        if (found != ULNA_NONE && body->joints[found].partner == found &&
            body->joints[found].depth == body->joints[joint].depth) {
            pair(body, joint, found);
        }
    }
}

static ulna_vec3 way_to_partner(const rig *body, uint32_t joint) {
    return vec3_normalize_or(
        vec3_sub(place_of(body, body->joints[joint].partner), place_of(body, joint)),
        ULNA_VEC3_ZERO);
}

/* The level way from one side to the other, by the roots of the largest pair of limbs. */
static ulna_vec3 find_normal(const rig *body) {
    ulna_vec3 normal = unit_axes[0];
    uint32_t largest = 0;
    for (uint32_t joint = 0; joint < body->skeleton->joint_count; joint++) {
        const ulna_vec3 way = way_to_partner(body, joint);
        const ulna_vec3 level = {way.x, 0, way.z};
        if (body->joints[joint].descendants >= largest && vec3_length(level) > SIDEWAYS_COSINE) {
            normal = vec3_normalize_or(level, normal);
            largest = body->joints[joint].descendants + 1;
        }
    }
    return normal;
}

static bool rests_unevenly(const rig *body) {
    float surplus = 0;
    for (uint32_t joint = 0; joint < body->skeleton->joint_count; joint++) {
        const ulna_vec3 way = way_to_partner(body, joint);
        surplus += fabsf(vec3_dot(way, body->normal)) - EVEN_COSINE * vec3_length(way);
    }
    return surplus < 0;
}

/* A rig is rarely quite square, and one in the middle of a clip even less so. */
static ulna_vec3 snapped_normal(const rig *body) {
    const float least = body->is_uneven ? SIDEWAYS_COSINE : 0.97F;
    if (fabsf(body->normal.x) > least) {
        return unit_axes[0];
    }
    return fabsf(body->normal.z) > least ? unit_axes[2] : body->normal;
}

/* Twins that were only posed apart lie alike in their parents, but for the signs of the axes. */
static bool lie_alike(ulna_vec3 a, ulna_vec3 b) {
    const float overlap = fabsf(a.x * b.x) + fabsf(a.y * b.y) + fabsf(a.z * b.z);
    return overlap > ALIKE_COSINE * vec3_length(a) * vec3_length(b);
}

static bool hang_alike(const rig *body, uint32_t joint, uint32_t other) {
    const ulna_vec3 a = offset_of(body, joint), b = offset_of(body, other);
    return lie_alike(a, b) && fabsf(vec3_length(a) - vec3_length(b)) < 0.01F * vec3_length(a);
}

/* For names that end in a serial number: the joint that hangs the same way on the other side. */
static void pair_by_place(const rig *body, uint32_t joint) {
    const uint16_t *parents = ulna_skeleton_parents(body->skeleton);
    if (body->joints[joint].partner != joint || parents[joint] == ULNA_NO_PARENT) {
        return;
    }
    const uint32_t parent = parents[joint], other_parent = body->joints[parent].partner;
    const ulna_vec3 bone = vec3_sub(place_of(body, joint), place_of(body, parent));
    const float aside = vec3_dot(bone, body->normal);
    const ulna_vec3 wanted =
        vec3_add(place_of(body, other_parent), vec3_sub(bone, vec3_scale(body->normal, 2 * aside)));
    float nearest = 0.25F * (parent == other_parent ? fabsf(aside) : vec3_length(bone));
    uint32_t found = joint;
    for (uint32_t other = joint + 1; other < body->skeleton->joint_count; other++) {
        if (parents[other] == other_parent && body->joints[other].partner == other) {
            float miss = vec3_length(vec3_sub(place_of(body, other), wanted));
            if (found == joint && parent != other_parent && hang_alike(body, joint, other)) {
                miss = float_clamp(miss, 0,
                                   0.2F * vec3_length(bone)); /* The limbs may be posed apart. */
            }
            found = miss < nearest ? other : found;
            nearest = miss < nearest ? miss : nearest;
        }
    }
    pair(body, joint, found);
}

static float reach_of(const rig *body, uint32_t joint) {
    return vec3_length(offset_of(body, joint)) *
           vec3_length(offset_of(body, body->joints[joint].partner));
}

/* A joint points to the farthest child whose partner hangs alike from its own. */
static void offer_end(const rig *body, uint32_t child) {
    const uint16_t *parents = ulna_skeleton_parents(body->skeleton);
    const uint32_t twin = body->joints[child].partner;
    if (parents[child] == ULNA_NO_PARENT || parents[child] == parents[twin]) {
        return;
    }
    rig_joint *parent = &body->joints[parents[child]];
    if (parent->partner == parents[twin] &&
        lie_alike(offset_of(body, child), offset_of(body, twin)) &&
        (!parent->end || reach_of(body, child) > reach_of(body, parent->end))) {
        parent->end = child;
    }
}

static ulna_vec3 frame_apply(frame by, ulna_vec3 v) {
    return vec3_scale(quat_rotate(by.rotation, v), by.sign);
}

/* These two give a turn in model space. This one points a joint as its partner's image does. */
static ulna_quat limb_swing(const rig *body, const rig_joint *own) {
    const frame image = frame_mul(reflection(body->normal), body->joints[own->partner].frame);
    return turn_between(frame_apply(own->frame, offset_of(body, own->end)),
                        frame_apply(image, offset_of(body, body->joints[own->end].partner)));
}

static ulna_quat trunk_swing(const rig *body, const rig_joint *own) {
    for (int i = 0; i < 3; i++) {
        const ulna_vec3 axis = frame_apply(own->frame, unit_axes[i]);
        const float cosine = vec3_dot(axis, body->normal);
        if (fabsf(cosine) > SIDEWAYS_COSINE) {
            return turn_between(axis, vec3_scale(body->normal, cosine));
        }
    }
    return ULNA_QUAT_IDENTITY;
}

/* Parents go first, and of a pair the later joint gives way. */
static void even_out(const rig *body, uint32_t joint) {
    rig_joint *own = &body->joints[joint];
    own->frame = frame_at_rest(body, joint);
    const bool is_limb = own->end && own->partner < joint;
    if (is_limb || (body->is_uneven && own->carries_pair && own->partner == joint)) {
        const ulna_quat swing = is_limb ? limb_swing(body, own) : trunk_swing(body, own);
        const ulna_quat above = frame_above(body, joint).rotation;
        const ulna_quat local = quat_mul(quat_mul(quat_conjugate(above), swing), above);
        own->rotation = quat_normalize(quat_mul(local, own->rotation));
        own->frame = frame_at_rest(body, joint);
    }
}

static void list_joints(const rig *body) {
    const uint16_t *parents = ulna_skeleton_parents(body->skeleton);
    for (uint32_t joint = 0; joint < body->skeleton->joint_count; joint++) {
        body->joints[joint] = (rig_joint){
            .rotation = ulna_skeleton_joint(body->skeleton, joint).rest.rotation,
            .partner = joint,
            .depth = parents[joint] == ULNA_NO_PARENT ? 0 : body->joints[parents[joint]].depth + 1};
    }
    for (uint32_t joint = body->skeleton->joint_count; joint-- > 0;) {
        if (parents[joint] != ULNA_NO_PARENT) {
            body->joints[parents[joint]].descendants += body->joints[joint].descendants + 1;
        }
    }
}

static void find_pairs(rig *body) {
    const uint32_t count = body->skeleton->joint_count;
    for (uint32_t joint = 0; joint < count; joint++) {
        pair_by_name(body, joint);
    }
    body->normal = find_normal(body);
    body->is_uneven = rests_unevenly(body);
    body->normal = snapped_normal(body);
    for (uint32_t joint = 0; joint < count && count <= MOST_TO_PAIR_BY_PLACE; joint++) {
        pair_by_place(body, joint);
    }
    for (uint32_t joint = count; joint-- > 0;) {
        const uint32_t parent = ulna_skeleton_parents(body->skeleton)[joint];
        if (parent != ULNA_NO_PARENT) {
            body->joints[parent].carries_pair |=
                is_paired(body, joint) || body->joints[joint].carries_pair;
        }
        offer_end(body, joint);
    }
}

void ulna_symmetry_find(rig *body) {
    ulna_pose_to_model(body->skeleton, ulna_skeleton_rest_pose(body->skeleton), body->model);
    list_joints(body);
    find_pairs(body);
    for (uint32_t joint = 0; joint < body->skeleton->joint_count; joint++) {
        even_out(body, joint);
    }
}
