/*
 * Chains of any length. A few rounds of FABRIK give the shape. That method pleats a straight chain
 * and crawls near full reach, so before and after it, all joints fold evenly to span the distance.
 */
#include "runtime/ik/joints.h"
#include "runtime/ik/triangle.h"

enum { SHAPING_ROUNDS = 4, EVEN_ROUNDS = 3, CLOSING_ROUNDS = 32, MAX_PASSES = 16 };

#define LENGTH_TOLERANCE 1e-4F
#define PLAN_TOLERANCE (LENGTH_TOLERANCE / 4)

/* Points are in the space of the root's parent, and count from the root. */
typedef struct chain {
    uint32_t joints[ULNA_MAX_CHAIN];
    ulna_vec3 points[ULNA_MAX_CHAIN];
    float lengths[ULNA_MAX_CHAIN]; /* From the point before. */
    uint32_t last;
    float length;
    ulna_vec3 target;
} chain;

static bool list_joints(const ulna_chain *job, const ulna_skeleton *skeleton, chain *links) {
    if (!joint_is_below(skeleton, job->tip, job->root)) {
        return false;
    }
    const uint16_t *parents = ulna_skeleton_parents(skeleton);
    links->last = 0;
    for (uint32_t joint = job->tip; joint != job->root; joint = parents[joint]) {
        links->last++;
    }
    if (links->last >= ULNA_MAX_CHAIN) {
        return false;
    }
    links->joints[links->last] = job->tip;
    for (uint32_t i = links->last; i > 0; i--) {
        links->joints[i - 1] = parents[links->joints[i]];
    }
    return true;
}

/* The space in which the root is at the origin. */
static ulna_matrix chain_space(const chain *links, const ulna_pose *pose) {
    ulna_transform space = ULNA_TRANSFORM_IDENTITY;
    space.translation = vec3_scale(ulna_pose_joint(pose, links->joints[0]).translation, -1);
    return ulna_matrix_from_transform(&space);
}

static void measure(chain *links, const ulna_pose *pose) {
    ulna_matrix matrix = chain_space(links, pose);
    links->length = 0;
    for (uint32_t i = 0; i <= links->last; i++) {
        matrix = joint_descend(&matrix, pose, links->joints[i]);
        links->points[i] = matrix_origin(&matrix);
        links->lengths[i] = i ? vec3_length(vec3_sub(links->points[i], links->points[i - 1])) : 0;
        links->length += links->lengths[i];
    }
}

static bool is_within(const chain *links, float tolerance) {
    return vec3_length(vec3_sub(links->points[links->last], links->target)) <=
           tolerance * links->length;
}

static ulna_vec3 pull(ulna_vec3 point, ulna_vec3 anchor, float length) {
    return vec3_add_scaled(anchor, vec3_normalize_or(vec3_sub(point, anchor), (ulna_vec3){0, 1, 0}),
                           length);
}

static void shape(chain *links) {
    ulna_vec3 *points = links->points;
    points[links->last] = links->target;
    for (uint32_t i = links->last - 1; i > 0; i--) {
        points[i] = pull(points[i], points[i + 1], links->lengths[i + 1]);
    }
    for (uint32_t i = 1; i <= links->last; i++) {
        points[i] = pull(points[i], points[i - 1], links->lengths[i]);
    }
}

/* Turns the points after `pivot` about it, so that the tip lies in a direction from it. */
static void swing(chain *links, uint32_t pivot, ulna_vec3 direction) {
    const ulna_vec3 centre = links->points[pivot];
    const ulna_quat turn =
        quat_normalize(turn_between(vec3_sub(links->points[links->last], centre), direction));
    for (uint32_t i = pivot + 1; i <= links->last; i++) {
        links->points[i] = vec3_add(centre, quat_rotate(turn, vec3_sub(links->points[i], centre)));
    }
}

/* Each joint takes its share, or else all, of what the distance from root to tip still lacks. */
static void close_span(chain *links, bool evenly) {
    const float distance = vec3_length(links->target);
    for (uint32_t i = 1; i < links->last; i++) {
        const ulna_vec3 second = vec3_sub(links->points[links->last], links->points[i]);
        const float first_length = vec3_length(links->points[i]);
        const float second_length = vec3_length(second);
        if (!is_usable(first_length * second_length)) {
            continue;
        }
        const ulna_vec3 first = vec3_scale(links->points[i], 1 / first_length);
        ulna_vec3 hinge;
        if (!plane_normal(first, second, &hinge) && !plane_normal(first, links->target, &hinge)) {
            hinge = any_normal(first);
        }
        const float span = vec3_length(links->points[links->last]);
        const ulna_triangle triangle =
            triangle_solve(first_length, second_length,
                           span + (distance - span) / (evenly ? (float)(links->last - i) : 1));
        swing(links, i, direction_at(triangle.fold, first, vec3_cross(hinge, first)));
    }
}

static void follow_points(const chain *links, ulna_pose *pose) {
    ulna_matrix parent = chain_space(links, pose);
    for (uint32_t i = 0; i < links->last; i++) {
        const ulna_matrix joint = joint_descend(&parent, pose, links->joints[i]);
        const ulna_vec3 bone =
            matrix_apply_direction(&joint, ulna_pose_joint(pose, links->joints[i + 1]).translation);
        const ulna_vec3 wanted = vec3_sub(links->points[i + 1], links->points[i]);
        ulna_undo undo;
        undo_create(&parent, &undo);
        joint_turn(pose, links->joints[i],
                   turn_between(undo_apply(&undo, bone), undo_apply(&undo, wanted)));
        parent = joint_descend(&parent, pose, links->joints[i]);
    }
}

/* False if it is known that another pass would come no nearer. */
static bool solve_once(chain *links, ulna_pose *pose) {
    close_span(links, true);
    for (int i = 0; i < SHAPING_ROUNDS && !is_within(links, PLAN_TOLERANCE); i++) {
        shape(links);
    }
    for (int i = 0; i < CLOSING_ROUNDS && !is_within(links, PLAN_TOLERANCE); i++) {
        close_span(links, i < EVEN_ROUNDS);
        swing(links, 0, links->target);
        if (vec3_length(links->points[links->last]) >= (1 - 1e-6F) * links->length) {
            break;
        }
    }
    const ulna_vec3 planned = links->points[links->last];
    follow_points(links, pose);
    measure(links, pose);
    /* Uneven scale within the chain changes its lengths as it bends. */
    return vec3_length(vec3_sub(links->points[links->last], planned)) >
           PLAN_TOLERANCE * links->length;
}

ulna_ik_status ulna_chain_solve(const ulna_chain *job, const ulna_posing *posing) {
    chain links;
    ulna_matrix room;
    ulna_undo undo;
    if (!list_joints(job, posing->skeleton, &links) ||
        !undo_create(parent_matrix(posing, job->root, &room), &undo)) {
        return ULNA_IK_INVALID;
    }
    links.target = undo_apply(&undo, vec3_sub(job->target, joint_position(posing, job->root)));
    measure(&links, posing->pose);
    if (!vec3_is_finite(links.target) || !is_usable(links.length * links.length)) {
        return ULNA_IK_INVALID;
    }
    const uint32_t turning = links.last;
    ulna_quat before[ULNA_MAX_CHAIN];
    for (uint32_t i = 0; i < turning; i++) {
        before[i] = joint_rotation(posing->pose, links.joints[i]);
    }
    bool improving = true;
    for (int pass = 0; pass < MAX_PASSES && improving && !is_within(&links, LENGTH_TOLERANCE);
         pass++) {
        improving = solve_once(&links, posing->pose);
    }
    for (uint32_t i = 0; i < turning; i++) {
        joint_weigh(posing->pose, links.joints[i], before[i], job->weight);
    }
    return is_within(&links, LENGTH_TOLERANCE) ? ULNA_IK_REACHED : ULNA_IK_SHORT;
}
