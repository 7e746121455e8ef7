/*
 * Finding a skeleton's mirror. A joint moves from its rest as the reflection of its partner does
 * from its own, in model space, whatever the joints' axes. Many files rest in some frame of a clip,
 * so the limbs of that rest are first evened out.
 */
#include "runtime/animator/mirror.h"

#include "runtime/animator/sides.h"
#include "runtime/base/algebra.h"
#include "runtime/ik/joints.h"
#include "runtime/skeleton/skeleton.h"

/* Pairing by place compares every two joints, so larger rigs pair by name alone. */
enum { MOST_TO_PAIR_BY_PLACE = 2048 };

#define ALIKE_COSINE 0.999F

static const ulna_vec3 unit_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* A rotation, and a sign that multiplies it: any frame of unit axes, mirrored or not. */
typedef struct frame {
    ulna_quat rotation;
    float sign;
} frame;

typedef struct rig_joint {
    frame frame;
    ulna_quat rotation; /* Its local one in the even rest. */
    uint32_t partner;
    uint32_t end; /* The child that it points to, or 0. */
} rig_joint;

typedef struct rig {
    const ulna_skeleton *skeleton;
    ulna_matrix *model;
    rig_joint *joints;
    ulna_vec3 normal;
} rig;

typedef struct layout {
    uint32_t before, after, sources, model, joints;
    uint64_t size;
} layout;

static layout lay_out(const ulna_skeleton *skeleton) {
    const uint32_t count = skeleton->joint_count;
    layout at = {.size = sizeof(ulna_mirror)};
    at.before = ulna_blob_reserve(&at.size, ulna_pose_size(skeleton), 1, ULNA_ALIGNMENT);
    at.after = ulna_blob_reserve(&at.size, ulna_pose_size(skeleton), 1, ULNA_ALIGNMENT);
    at.sources = ULNA_RESERVE(&at.size, ulna_group_count(count) * ULNA_GROUP_FLOATS, uint32_t);
    at.model = ULNA_RESERVE(&at.size, count, ulna_matrix);
    at.joints = ULNA_RESERVE(&at.size, count, rig_joint);
    return at;
}

uint64_t ulna_mirror_size(const ulna_skeleton *skeleton) {
    return lay_out(skeleton).size;
}

static frame frame_mul(frame a, frame b) {
    return (frame){quat_normalize(quat_mul(a.rotation, b.rotation)), a.sign * b.sign};
}

/* Flipping one axis is half a turn about it, negated. */
static frame reflection(ulna_vec3 normal) {
    return (frame){{normal.x, normal.y, normal.z, 0}, -1};
}

static frame frame_above(const rig *body, uint32_t joint) {
    const uint32_t parent = ulna_skeleton_joint(body->skeleton, joint).parent;
    return parent == ULNA_NONE ? (frame){ULNA_QUAT_IDENTITY, 1} : body->joints[parent].frame;
}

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

/* What takes directions in `from` to their reflections in `to`. */
static frame across(const rig *body, frame from, frame to) {
    const frame into = {quat_conjugate(to.rotation), to.sign};
    return frame_mul(into, frame_mul(reflection(body->normal), from));
}

static ulna_vec3 place_of(const rig *body, uint32_t joint) {
    return matrix_column(&body->model[joint], 3);
}

static void pair(const rig *body, uint32_t a, uint32_t b) {
    body->joints[a].partner = b;
    body->joints[b].partner = a;
}

static void pair_by_name(const rig *body, uint32_t joint) {
    const char *name = ulna_skeleton_name(body->skeleton, joint);
    char other[ULNA_SIDE_NAME_SIZE];
    for (size_t at = 0;
         body->joints[joint].partner == joint && ulna_other_side(name, &at, other);) {
        const uint32_t found = ulna_skeleton_find(body->skeleton, other);
        if (found != ULNA_NONE && body->joints[found].partner == found) {
            pair(body, joint, found);
        }
    }
}

/* The way from one side to the other, by the pairs. A rig is rarely posed square, so it snaps. */
static ulna_vec3 find_normal(const rig *body) {
    ulna_vec3 sum = {0, 0, 0};
    for (uint32_t joint = 0; joint < body->skeleton->joint_count; joint++) {
        const ulna_vec3 gap =
            vec3_sub(place_of(body, joint), place_of(body, body->joints[joint].partner));
        sum = vec3_dot(sum, gap) < 0 ? vec3_sub(sum, gap) : vec3_add(sum, gap);
    }
    const ulna_vec3 normal = vec3_normalize_or((ulna_vec3){sum.x, 0, sum.z}, (ulna_vec3){1, 0, 0});
    if (fabsf(normal.x) > 0.97F) {
        return (ulna_vec3){1, 0, 0};
    }
    return fabsf(normal.z) > 0.97F ? (ulna_vec3){0, 0, 1} : normal;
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
            const float miss = vec3_length(vec3_sub(place_of(body, other), wanted));
            found = miss < nearest ? other : found;
            nearest = miss < nearest ? miss : nearest;
        }
    }
    pair(body, joint, found);
}

static ulna_vec3 offset_of(const rig *body, uint32_t joint) {
    return ulna_skeleton_joint(body->skeleton, joint).rest.translation;
}

/* Twins that were only posed apart lie alike in their parents, but for the signs of the axes. */
static bool lie_alike(ulna_vec3 a, ulna_vec3 b) {
    const float overlap = fabsf(a.x * b.x) + fabsf(a.y * b.y) + fabsf(a.z * b.z);
    return overlap > ALIKE_COSINE * vec3_length(a) * vec3_length(b);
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

/* Swings the later of a pair to point as the reflection of the earlier does. Parents go first. */
static void even_out(const rig *body, uint32_t joint) {
    rig_joint *own = &body->joints[joint];
    own->frame = frame_at_rest(body, joint);
    if (!own->end || own->partner > joint) {
        return;
    }
    const frame above = frame_above(body, joint);
    const frame local = frame_mul((frame){quat_conjugate(above.rotation), above.sign}, own->frame);
    const ulna_quat swing =
        turn_between(frame_apply(local, offset_of(body, own->end)),
                     frame_apply(across(body, body->joints[own->partner].frame, above),
                                 offset_of(body, body->joints[own->end].partner)));
    own->rotation = quat_normalize(quat_mul(swing, own->rotation));
    own->frame = frame_at_rest(body, joint);
}

/* For each axis of a joint, the axis of its partner that lies along it. */
static void match_axes(const rig *body, uint32_t joint, uint32_t axes[3]) {
    const rig_joint *own = &body->joints[joint];
    const ulna_quat turn = across(body, own->frame, body->joints[own->partner].frame).rotation;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const ulna_vec3 v = quat_rotate(turn, unit_axes[axis]);
        axes[axis] = fabsf(v.x) >= fabsf(v.y) && fabsf(v.x) >= fabsf(v.z)
                         ? 0
                         : 1U + (fabsf(v.z) > fabsf(v.y));
    }
}

static float ratio(float value, float reference) {
    return fabsf(reference) > 1e-15F ? value / reference : 1;
}

static float unit_above(const rig *body, uint32_t joint) {
    const uint32_t parent = ulna_skeleton_joint(body->skeleton, joint).parent;
    return parent == ULNA_NONE ? 1 : vec3_length(matrix_column(&body->model[parent], 0));
}

static void fill_joint(const rig *body, uint32_t joint, ulna_pose *before, ulna_pose *after,
                       uint32_t *sources) {
    const uint32_t partner = body->joints[joint].partner;
    const ulna_transform own = ulna_skeleton_joint(body->skeleton, joint).rest;
    const ulna_transform other = ulna_skeleton_joint(body->skeleton, partner).rest;
    const frame carry = across(body, frame_above(body, partner), frame_above(body, joint));
    const float factor = carry.sign * ratio(unit_above(body, partner), unit_above(body, joint));
    const ulna_vec3 carried = vec3_scale(quat_rotate(carry.rotation, other.translation), factor);
    ulna_pose_set_joint(before, joint,
                        &(ulna_transform){vec3_sub(own.translation, carried),
                                          carry.rotation,
                                          {factor, factor, factor}});
    uint32_t axes[3];
    match_axes(body, joint, axes);
    const float scales[3] = {other.scale.x, other.scale.y, other.scale.z};
    const ulna_quat undo = quat_conjugate(quat_mul(carry.rotation, body->joints[partner].rotation));
    const ulna_quat redo = quat_mul(undo, body->joints[joint].rotation);
    ulna_pose_set_joint(after, joint,
                        &(ulna_transform){.rotation = quat_normalize(redo),
                                          .scale = {ratio(own.scale.x, scales[axes[0]]),
                                                    ratio(own.scale.y, scales[axes[1]]),
                                                    ratio(own.scale.z, scales[axes[2]])}});
    for (uint32_t at = 0; at < ULNA_GROUP_FLOATS; at += ULNA_LANES) {
        const uint32_t from =
            at < ULNA_GROUP_SCALE
                ? at
                : ULNA_GROUP_SCALE + axes[(at - ULNA_GROUP_SCALE) / ULNA_LANES] * ULNA_LANES;
        sources[ulna_joint_lane(joint) + at] = ulna_joint_lane(partner) + from;
    }
}

const ulna_mirror *ulna_mirror_create(const ulna_skeleton *skeleton, void *memory) {
    const layout at = lay_out(skeleton);
    const uint32_t count = skeleton->joint_count;
    rig body = {skeleton, ulna_at(memory, at.model), ulna_at(memory, at.joints), {1, 0, 0}};
    ulna_pose_to_model(skeleton, ulna_skeleton_rest_pose(skeleton), body.model);
    for (uint32_t joint = 0; joint < count; joint++) {
        body.joints[joint] = (rig_joint){
            .rotation = ulna_skeleton_joint(skeleton, joint).rest.rotation, .partner = joint};
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        pair_by_name(&body, joint);
    }
    body.normal = find_normal(&body);
    for (uint32_t joint = 0; joint < count && count <= MOST_TO_PAIR_BY_PLACE; joint++) {
        pair_by_place(&body, joint);
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        offer_end(&body, joint);
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        even_out(&body, joint);
    }

    ulna_pose *before = ulna_pose_create(skeleton, ulna_at(memory, at.before));
    ulna_pose *after = ulna_pose_create(skeleton, ulna_at(memory, at.after));
    uint32_t *sources = ulna_at(memory, at.sources);
    for (uint32_t i = 0; i < ulna_group_count(count) * ULNA_GROUP_FLOATS; i++) {
        sources[i] = i;
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        fill_joint(&body, joint, before, after, sources);
    }
    ulna_mirror *mirror = memory;
    *mirror = (ulna_mirror){before, after, sources, body.normal};
    return mirror;
}
