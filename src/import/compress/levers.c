#include "import/compress/levers.h"

enum { SURVEYED_POSES = 8 };

/* How much of a free child's own limb still weighs on its parent. */
static const float HANDED_UP = 0.3F;

/* A twist moves no child, but the child pays in bits for undoing it. */
static const float TWIST_SHARE = 0.35F;

/* A shell shares its bound with the shift that its joint inherits. */
static const float SHELL_SHARE = 1.5F;

/* What a member's children add up to in one pose. */
typedef struct limb {
    ulna_vec3 tip; /* The farthest point, in the member's own space. */
    ulna_swing swing;
    float total;
} limb;

static ulna_vec3 vector_of(ulna_quat q) {
    return (ulna_vec3){q.x, q.y, q.z};
}

static void add_point(limb *to, ulna_vec3 point) {
    const float components[3] = {point.x, point.y, point.z};
    for (int row = 0; row < 3; row++) {
        to->swing.rows[row] = vec3_add(to->swing.rows[row], vec3_scale(point, components[row]));
    }
    to->total += vec3_dot(point, point);
    to->tip = vec3_dot(point, point) > vec3_dot(to->tip, to->tip) ? point : to->tip;
}

static void survey_pose(const ulna_job *job, ulna_time time, limb *limbs, ulna_swing *swings) {
    memset(limbs, 0, job->member_count * sizeof *limbs);
    for (uint32_t index = job->member_count; index-- > 0;) {
        const ulna_member *member = &job->members[index];
        const limb *own = &limbs[index];
        /* The farthest child sets the size, so that five fingers count as one. */
        const float weight = own->total > 0 ? vec3_dot(own->tip, own->tip) / own->total : 0;
        const float share = weight * member->stretch * member->stretch / SURVEYED_POSES;
        for (int row = 0; row < 3; row++) {
            swings[index].rows[row] =
                vec3_add(swings[index].rows[row], vec3_scale(own->swing.rows[row], share));
        }
        if (member->parent != ULNA_NONE) {
            const ulna_vec3 scale = vector_of(ulna_track_value(member, ULNA_SCALE, time));
            const ulna_vec3 offset = vector_of(ulna_track_value(member, ULNA_TRANSLATION, time));
            const ulna_vec3 tip = quat_rotate(ulna_track_value(member, ULNA_ROTATION, time),
                                              vec3_mul(own->tip, scale));
            const float kept = ulna_track_is_free(&member->tracks[ULNA_ROTATION]) ? HANDED_UP : 1;
            add_point(&limbs[member->parent], vec3_add(offset, vec3_scale(tip, kept)));
        }
    }
}

ulna_swing *ulna_find_swings(const ulna_job *job) {
    ulna_swing *swings = ULNA_NEW(job->arena, job->member_count, ulna_swing, job->error);
    limb *limbs = ULNA_NEW(job->arena, job->member_count, limb, job->error);
    if (!swings || !limbs) {
        return NULL;
    }
    for (int pose = 0; pose < SURVEYED_POSES; pose++) {
        survey_pose(job, job->clip->desc.duration * pose / (SURVEYED_POSES - 1), limbs, swings);
    }
    return swings;
}

float ulna_swing_lever(const ulna_member *member, const ulna_swing *swing, ulna_vec3 axis) {
    const ulna_vec3 *rows = swing->rows;
    const float total = rows[0].x + rows[1].y + rows[2].z;
    const ulna_vec3 image = {vec3_dot(rows[0], axis), vec3_dot(rows[1], axis),
                             vec3_dot(rows[2], axis)};
    const float across = fmaxf(0, total - vec3_dot(axis, image));
    return sqrtf(across + TWIST_SHARE * TWIST_SHARE * total) +
           SHELL_SHARE * member->radius * member->stretch;
}
