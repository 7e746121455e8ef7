#include "runtime/animator/root.h"

#include "runtime/base/trig.h"
#include "runtime/pose/layout.h"
#include "runtime/skeleton/skeleton.h"

enum { KEYS_A_SECOND = 60, MOST_KEYS = 1 << 16, PROBES = 7, DEEPEST_ROOT = 32, SIZING_JOINTS = 32 };

/* Less than these is the noise of compression: metres, and radians. */
#define LEAST_TRAVEL 0.005F
#define LEAST_TURN 0.05F

/* A rig of under a metre has less noise, in proportion. */
static float least_travel(const ulna_skeleton *skeleton) {
    const ulna_pose *rest = ulna_skeleton_rest_pose(skeleton);
    ulna_vec3 first = {0, 0, 0};
    float size = 0;
    for (uint32_t joint = 0; joint < skeleton->joint_count;
         joint += skeleton->joint_count / SIZING_JOINTS + 1) {
        const ulna_matrix socket = ulna_pose_socket(skeleton, rest, joint);
        first = joint ? first : matrix_column(&socket, 3);
        const float reach = vec3_length(vec3_sub(matrix_column(&socket, 3), first));
        size = reach > size ? reach : size;
    }
    return LEAST_TRAVEL * (size > 0 && size < 1 ? size : 1);
}

/* Hips that twist less than this and end within a degree of their start only sway: radians. */
#define MOST_SWAY 0.5F
#define MOST_DRIFT 0.0175F

/* A joint of a clip, with its ancestors as they stand in the first frame. */
typedef struct tracer {
    const ulna_binding *binding;
    uint32_t joint;
    ulna_matrix to_model, from_model;
    ulna_quat facing, up;
} tracer;

static tracer tracer_create(const ulna_binding *binding, uint32_t joint) {
    const uint16_t *parents = ulna_skeleton_parents(ulna_binding_skeleton(binding));
    tracer trace = {.binding = binding,
                    .joint = joint,
                    .to_model = ULNA_MATRIX_IDENTITY,
                    .from_model = ULNA_MATRIX_IDENTITY,
                    .facing = ulna_binding_sample_joint(binding, 0, joint).rotation};
    for (uint32_t above = parents[joint]; above != ULNA_NO_PARENT; above = parents[above]) {
        const ulna_transform local = ulna_binding_sample_joint(binding, 0, above);
        const ulna_matrix matrix = ulna_matrix_from_transform(&local);
        trace.to_model = ulna_matrix_mul(&matrix, &trace.to_model);
    }
    ulna_matrix_invert(&trace.to_model, &trace.from_model);
    const ulna_vec3 up =
        vec3_scale(vec3_normalize_or(matrix_column(&trace.from_model, 1), (ulna_vec3){0, 1, 0}),
                   matrix_determinant(&trace.to_model) < 0 ? -1 : 1);
    trace.up = (ulna_quat){up.x, up.y, up.z, 0};
    return trace;
}

/* The joint's place in the model, and its twist about Y since the first frame. */
static ulna_path_key trace_at(const tracer *trace, ulna_time time) {
    const ulna_transform local = ulna_binding_sample_joint(trace->binding, time, trace->joint);
    const ulna_vec3 place = matrix_apply_point(&trace->to_model, local.translation);
    const float cos = quat_dot(local.rotation, trace->facing);
    const float sin = quat_dot(local.rotation, quat_mul(trace->up, trace->facing));
    return (ulna_path_key){.x = place.x,
                           .y = place.y,
                           .z = place.z,
                           .yaw = ulna_atan2(2 * sin * cos, cos * cos - sin * sin)};
}

typedef enum evidence { ENDS_ELSEWHERE, STRAYS, TURNS, EVIDENCE_COUNT } evidence;

static bool shows(const ulna_bound_clip *clip, uint32_t joint, evidence wanted, float least) {
    const tracer trace = tracer_create(clip->binding, joint);
    const ulna_path_key start = trace_at(&trace, 0);
    for (int probe = wanted == ENDS_ELSEWHERE ? PROBES : 1; probe <= PROBES; probe++) {
        const ulna_path_key key = trace_at(&trace, clip->duration * probe / PROBES);
        const float gone = vec3_length((ulna_vec3){key.x - start.x, 0, key.z - start.z});
        if (wanted == TURNS ? fabsf(key.yaw) > LEAST_TURN : gone > least) {
            return true;
        }
    }
    return false;
}

/*
 * Counts the joints with children in each branch, and returns the largest count. Leaves do not
 * count, since a model's meshes can outnumber its bones.
 */
static uint32_t count_parents(const ulna_skeleton *skeleton, uint32_t *counts) {
    const uint16_t *parents = ulna_skeleton_parents(skeleton);
    uint32_t most = 0;
    memset(counts, 0, skeleton->joint_count * sizeof *counts);
    for (uint32_t joint = skeleton->joint_count; joint-- > 0;) {
        most = counts[joint] > most ? counts[joint] : most;
        if (parents[joint] != ULNA_NO_PARENT) {
            counts[parents[joint]] += counts[joint] + (counts[parents[joint]] == 0);
        }
    }
    return most;
}

uint32_t ulna_root_find(const ulna_skeleton *skeleton, const ulna_bound_point *points,
                        uint32_t point_count, uint32_t *scratch) {
    const uint32_t most = count_parents(skeleton, scratch);
    const float least = least_travel(skeleton);
    /* Props, cameras and IK handles travel too, but carry few joints. */
    for (evidence wanted = 0; wanted < EVIDENCE_COUNT; wanted++) {
        uint32_t tried = 0;
        for (uint32_t joint = 0; joint < skeleton->joint_count && tried < DEEPEST_ROOT; joint++) {
            if (3 * (scratch[joint] + 1) <= most) {
                continue;
            }
            tried++;
            for (uint32_t i = 0; i < point_count; i++) {
                if (points[i].clip.binding && shows(&points[i].clip, joint, wanted, least)) {
                    return joint;
                }
            }
        }
    }
    return ULNA_NONE;
}

static uint32_t interval_count(ulna_time duration) {
    const ulna_time frame = ULNA_SECOND / KEYS_A_SECOND, count = (duration + frame - 1) / frame;
    return (uint32_t)(count < 1 ? 1 : count < MOST_KEYS ? count : MOST_KEYS);
}

uint32_t ulna_path_room(const ulna_clip *clip) {
    return interval_count(ulna_clip_duration(clip)) + 2;
}

/* The translation's map that holds the joint at `anchor` along the axes that travel. */
static ulna_matrix pin_at(const tracer *trace, ulna_vec3 anchor, float ground, float height) {
    const ulna_matrix hold = {{{1 - ground, 0, 0, ground * anchor.x},
                               {0, 1 - height, 0, height * anchor.y},
                               {0, 0, 1 - ground, ground * anchor.z}}};
    const ulna_matrix held = ulna_matrix_mul(&hold, &trace->to_model);
    return ulna_matrix_mul(&trace->from_model, &held);
}

void ulna_root_trace(ulna_bound_clip *clip, uint32_t joint, uint32_t parts, ulna_path_key *keys) {
    const ulna_skeleton *skeleton = ulna_binding_skeleton(clip->binding);
    const tracer trace = tracer_create(clip->binding, joint);
    const ulna_matrix rest = ulna_pose_socket(skeleton, ulna_skeleton_rest_pose(skeleton), joint);
    /* Every clip holds the joint over its place at rest, so that clips from anywhere blend. */
    const ulna_vec3 anchor = {rest.m[0][3], trace_at(&trace, 0).y, rest.m[2][3]};
    const uint32_t count = interval_count(clip->duration);
    const float ground = parts & ULNA_ROOT_GROUND ? 1.0F : 0.0F;
    const float height = parts & ULNA_ROOT_HEIGHT ? 1.0F : 0.0F;
    for (uint32_t i = 0; i <= count; i++) {
        const ulna_time time = clip->duration / count * i + clip->duration % count * i / count;
        ulna_path_key key = trace_at(&trace, time);
        const double circles = floor(((i ? keys[i - 1].yaw : 0) - key.yaw) / (2 * ULNA_PI) + 0.5);
        key.yaw = (float)(key.yaw + 2 * ULNA_PI * circles);
        clip->turns = clip->turns || fabsf(key.yaw) > (i < count ? MOST_SWAY : MOST_DRIFT);
        keys[i] = key;
    }
    clip->turns = clip->turns && parts & ULNA_ROOT_YAW;
    for (uint32_t i = 0; i <= count; i++) {
        ulna_path_key key = keys[i];
        key.yaw = clip->turns ? key.yaw : 0;
        key.cos = clip->turns ? ulna_cos(key.yaw) : 1;
        key.sin = ulna_sin(key.yaw);
        key.x = ground * (key.x - (anchor.x * key.cos + anchor.z * key.sin));
        key.y = height * (key.y - anchor.y);
        key.z = ground * (key.z - (anchor.z * key.cos - anchor.x * key.sin));
        keys[i] = key;
    }
    keys[count + 1] = keys[count];
    clip->path = keys;
    clip->keys_per_flick = clip->duration ? count / (double)clip->duration : 0;
    clip->pin = (ulna_root_pin){pin_at(&trace, anchor, ground, height), trace.facing, trace.up};
}

void ulna_root_hold(const ulna_bound_clip *clip, uint32_t joint, ulna_pose *pose) {
    const ulna_root_pin *pin = &clip->pin;
    float *t = pose->groups + ulna_joint_lane(joint), *q = t + ULNA_GROUP_ROTATION;
    enum { X = 0, Y = ULNA_LANES, Z = 2 * ULNA_LANES, W = 3 * ULNA_LANES };
    const ulna_vec3 held = matrix_apply_point(&pin->place, (ulna_vec3){t[X], t[Y], t[Z]});
    t[X] = held.x, t[Y] = held.y, t[Z] = held.z;
    if (!clip->turns) {
        return;
    }
    const ulna_quat rotation = {q[X], q[Y], q[Z], q[W]}, turned = quat_mul(pin->up, rotation);
    const float cos = quat_dot(rotation, pin->facing), sin = -quat_dot(turned, pin->facing);
    const float squared = cos * cos + sin * sin;
    if (squared > ULNA_TINY) {
        const float scale = 1 / sqrtf(squared);
        const ulna_quat a = quat_scale(rotation, cos * scale), b = quat_scale(turned, sin * scale);
        q[X] = a.x - b.x, q[Y] = a.y - b.y, q[Z] = a.z - b.z, q[W] = a.w - b.w;
    }
}
