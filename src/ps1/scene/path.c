#include "ps1/scene/path.h"

#include "runtime/base/algebra.h"

/* A quarter of a degree, as a distance between quaternions, and a share of a scale. */
#define TURN_TOLERANCE 0.002F
#define SCALE_TOLERANCE 0.002F

static ulna_vec3 between(ulna_vec3 from, ulna_vec3 to, float share) {
    return vec3_add(from, vec3_scale(vec3_sub(to, from), share));
}

static ulna_quat mix(ulna_quat a, float a_weight, ulna_quat b, float b_weight) {
    b_weight = quat_dot(a, b) < 0 ? -b_weight : b_weight;
    return quat_add(quat_scale(a, a_weight), quat_scale(b, b_weight));
}

static float turn_between(ulna_quat a, ulna_quat b) {
    const ulna_quat difference = mix(a, 1, b, -1);
    return sqrtf(quat_dot(difference, difference));
}

/* Blends as the console does, which does not slerp. */
static bool passes_through(const ulna_ps1_path *path, const ulna_ps1_waypoint *end,
                           const ulna_ps1_waypoint *point) {
    const ulna_transform *from = &path->start.transform, *to = &end->transform;
    const ulna_transform *wanted = &point->transform;
    const ulna_time span = end->time - path->start.time;
    const float share = span ? (float)(point->time - path->start.time) / (float)span : 1;
    const ulna_vec3 position = between(from->translation, to->translation, share);
    const ulna_vec3 scale = between(from->scale, to->scale, share);
    const ulna_quat rotation = quat_normalize(mix(from->rotation, 1 - share, to->rotation, share));
    return vec3_length(vec3_sub(position, wanted->translation)) <= path->tolerance &&
           vec3_length(vec3_sub(scale, wanted->scale)) <= SCALE_TOLERANCE * vec3_length(scale) &&
           turn_between(rotation, wanted->rotation) <= TURN_TOLERANCE;
}

bool ulna_ps1_path_end(ulna_ps1_path *path, ulna_ps1_move *move) {
    if (!path->pending_count) {
        return false;
    }
    *move = (ulna_ps1_move){path->start, path->pending[path->pending_count - 1]};
    path->start = move->to;
    path->pending_count = 0;
    const ulna_transform *from = &move->from.transform, *to = &move->to.transform;
    return vec3_length(vec3_sub(from->translation, to->translation)) != 0 ||
           vec3_length(vec3_sub(from->scale, to->scale)) != 0 ||
           turn_between(from->rotation, to->rotation) != 0;
}

bool ulna_ps1_path_add(ulna_ps1_path *path, ulna_ps1_waypoint next, ulna_ps1_move *move) {
    bool extends = path->pending_count < ULNA_PS1_PATH_WINDOW;
    for (uint32_t i = 0; extends && i < path->pending_count; i++) {
        extends = passes_through(path, &next, &path->pending[i]);
    }
    const bool ended = !extends && ulna_ps1_path_end(path, move);
    path->pending[path->pending_count++] = next;
    return ended;
}
