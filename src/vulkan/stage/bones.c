/* The skeleton as shapes: which joints are bones of the body, and how they look. */
#include "runtime/retarget/label.h"
#include "vulkan/stage/stage.h"

#include <string.h>

/* Shares of the skeleton's size, for solid bones and for an overlay. */
#define SOLID_RADIUS 0.017F
#define OVERLAY_RADIUS 0.007F

enum { PROBES = 7 };

typedef struct stage_bone {
    uint32_t head, tail; /* Joints. They are one for a ball. */
    const float *color;
} stage_bone;

typedef struct joint_role {
    uint32_t branches; /* Children that lead to the body. */
    bool in_body;
} joint_role;

static bool is_prop(const ulna_stage *stage, uint32_t joint) {
    const ulna_attachments held = ulna_asset_attachments(stage->desc.asset, joint);
    return held.camera != ULNA_NONE || held.light != ULNA_NONE;
}

/*
 * The body is the joints that move vertices, the forks that join them, and all below those. That
 * leaves out the nodes at the origin, from which a long bone would trail behind a character.
 */
static void find_body(const ulna_stage *stage, joint_role *roles) {
    const ulna_skin skin = ulna_asset_skin(stage->desc.asset);
    for (uint32_t i = 0; i < skin.slot_count; i++) {
        roles[skin.joints[i]].in_body = true;
    }
    bool any = skin.slot_count;
    for (uint32_t joint = stage->joint_count; joint-- > 0;) {
        joint_role *role = &roles[joint];
        const uint32_t parent = ulna_skeleton_joint(stage->skeleton, joint).parent;
        role->in_body |= role->branches > 1;
        any |= role->in_body;
        if (parent != ULNA_NONE &&
            (role->in_body || role->branches || (stage->bare && !is_prop(stage, joint)))) {
            roles[parent].branches++;
        }
    }
    for (uint32_t joint = 0; joint < stage->joint_count; joint++) {
        const uint32_t parent = ulna_skeleton_joint(stage->skeleton, joint).parent;
        roles[joint].in_body |=
            !is_prop(stage, joint) && (!any || (parent != ULNA_NONE && roles[parent].in_body));
    }
}

static ulna_vec3 place_of(const ulna_stage *stage, uint32_t joint) {
    return matrix_column(&stage->model[joint], 3);
}

static void choose_looks(ulna_stage *stage) {
    static const float left[] = {0.9F, 0.3F, 0.08F}, right[] = {0.08F, 0.42F, 0.8F};
    static const float spine[] = {0.85F, 0.8F, 0.68F};
    ulna_vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (uint32_t i = 0; i < stage->shape_count; i++) {
        const ulna_vec3 at = place_of(stage, stage->shapes[i].tail);
        low = (ulna_vec3){fminf(low.x, at.x), fminf(low.y, at.y), fminf(low.z, at.z)};
        high = (ulna_vec3){fmaxf(high.x, at.x), fmaxf(high.y, at.y), fmaxf(high.z, at.z)};
    }
    const float length = vec3_length(vec3_sub(high, low));
    const float size = length > 0 && isfinite(length) ? length : 1;
    stage->bone_radius = size * (stage->bare ? SOLID_RADIUS : OVERLAY_RADIUS);
    for (uint32_t i = 0; i < stage->shape_count; i++) {
        const uint32_t side =
            ulna_label_read(ulna_skeleton_joint(stage->skeleton, stage->shapes[i].tail).name).side;
        stage->shapes[i].color = side == ULNA_BONE_LEFT    ? left
                                 : side == ULNA_BONE_RIGHT ? right
                                                           : spine;
    }
}

/* Hips and IK handles slide about under a rig's root, and no bone joins them to it. */
static bool slides(const ulna_stage *stage, uint32_t joint) {
    const stage_act *act = stage->acts;
    ulna_vec3 first = {0};
    for (int i = 0; act->binding && i <= PROBES; i++) {
        const ulna_vec3 posed =
            ulna_binding_sample_joint(act->binding, act->duration * i / PROBES, joint).translation;
        first = i ? first : posed;
        if (vec3_length(vec3_sub(posed, first)) > 0.002F * vec3_length(first)) {
            return true;
        }
    }
    return false;
}

static bool is_joined(const ulna_stage *stage, const joint_role *roles, uint32_t joint) {
    const uint32_t parent = ulna_skeleton_joint(stage->skeleton, joint).parent;
    if (parent == ULNA_NONE || !roles[parent].in_body) {
        return false;
    }
    const uint32_t above = ulna_skeleton_joint(stage->skeleton, parent).parent;
    const bool on_root = above == ULNA_NONE || !roles[above].in_body;
    return !(on_root && roles[parent].branches > 1 && slides(stage, joint));
}

bool ulna_stage_choose_bones(ulna_stage *stage, ulna_error *error) {
    joint_role *roles = ULNA_NEW(&stage->arena, stage->joint_count, joint_role, error);
    stage->shapes = ULNA_NEW(&stage->arena, stage->joint_count, stage_bone, error);
    if (!roles || !stage->shapes) {
        return false;
    }
    find_body(stage, roles);
    for (uint32_t joint = 0; joint < stage->joint_count; joint++) {
        const uint32_t parent = ulna_skeleton_joint(stage->skeleton, joint).parent;
        if (roles[joint].in_body) {
            const bool joined = is_joined(stage, roles, joint);
            stage->shapes[stage->shape_count++] =
                (stage_bone){joined ? parent : joint, joint, NULL};
        }
    }
    ulna_stage_sample(stage, &(stage_act){0}, 0);
    choose_looks(stage);
    return true;
}

void ulna_stage_pose_bones(const ulna_stage *stage, const ulna_matrix *world,
                           ulna_placed_bone *bones) {
    for (uint32_t i = 0; i < stage->shape_count; i++) {
        const stage_bone *shape = &stage->shapes[i];
        const ulna_vec3 head = matrix_apply_point(world, place_of(stage, shape->head));
        const ulna_vec3 tail = matrix_apply_point(world, place_of(stage, shape->tail));
        const float length = vec3_length(vec3_sub(tail, head)), most = stage->bone_radius;
        /* Short bones, such as fingers, are thin. */
        const float radius =
            shape->head == shape->tail ? most : fminf(most, fmaxf(0.25F * length, 0.2F * most));
        bones[i] = (ulna_placed_bone){head, radius, tail, radius, {0}};
        bones[i].tail_radius *= shape->head == shape->tail ? 1 : stage->bare ? 0.6F : 0.3F;
        memcpy(bones[i].color, shape->color, sizeof bones[i].color);
    }
}
