#include "import/retarget/source.h"

#include "import/edit/posing.h"
#include "runtime/retarget/retarget.h"
#include "runtime/retarget/stance.h"

/* The ground is what the lowest foot reaches in a few frames, so that one slip does not set it. */
enum { SAMPLES = 100, BELOW_GROUND = 4 };

/* As a share of the leg. Feet that stay farther from zero are not on the ground at all. */
#define MAX_GROUND 0.2F

static float find_ground(const ulna_retarget *retarget, const ulna_clip_desc *clip, ulna_pose *pose,
                         ulna_matrix *matrices) {
    float rising[SAMPLES];
    for (int count = 0; count < SAMPLES; count++) {
        ulna_pose_from_keys(clip, clip->duration / (SAMPLES - 1) * count, pose);
        ulna_pose_to_model(retarget->source, pose, matrices);
        const float clearance = ulna_retarget_clearance(retarget, matrices);
        int place = count;
        for (; place > 0 && rising[place - 1] > clearance; place--) {
            rising[place] = rising[place - 1];
        }
        rising[place] = clearance;
    }
    return rising[BELOW_GROUND];
}

/* Some rigs rest on their backs, and every clip stands them up. */
static bool plays_upright(const ulna_stance *rest, const ulna_clip_desc *clip, ulna_pose *pose) {
    float sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        ulna_pose_from_keys(clip, clip->duration / (SAMPLES - 1) * i, pose);
        const ulna_vec3 up = ulna_stance_measure(rest->skeleton, pose, &rest->bones).up;
        sum += up.y - vec3_dot(up, rest->up);
    }
    return sum > 0;
}

ulna_result ulna_retarget_fit(ulna_retarget_desc *desc, const ulna_clip_desc *clip,
                              ulna_arena *arena, const ulna_retarget **retarget,
                              ulna_error *error) {
    const ulna_skeleton *skeleton = desc->source;
    const size_t size = ulna_retarget_size(desc);
    void *memory = ulna_arena_allocate(arena, 1, size, error);
    char *poses = ulna_arena_allocate(arena, 2, ulna_pose_size(skeleton), error);
    ulna_matrix *matrices = ULNA_NEW(arena, skeleton->joint_count, ulna_matrix, error);
    if (!memory || !poses || !matrices) {
        return ulna_failure(error);
    }
    ulna_pose *moving = ulna_pose_create(skeleton, poses + ulna_pose_size(skeleton));
    /* Some motion capture has no rest pose to speak of, but begins with the actor standing. */
    ulna_stance rest = ulna_stance_measure(skeleton, desc->source_standing, desc->source_bones);
    const bool is_natural = ulna_stance_is_natural(&rest);
    if (!is_natural) {
        ulna_pose *first = ulna_pose_create(skeleton, poses);
        ulna_pose_from_keys(clip, 0, first);
        desc->source_standing = first;
        rest = ulna_stance_measure(skeleton, first, desc->source_bones);
    }
    /* Only a rest pose says which way is forward; an actor may start out facing anywhere. */
    desc->keep_directions |= rest.up.y > 0 ? !is_natural : plays_upright(&rest, clip, moving);
    const ulna_result result = ulna_retarget_create(desc, memory, size, retarget, error);
    if (result || (rest.floor == 0 && is_natural)) {
        return result;
    }
    /* A rig that does not rest on the floor leaves open how thick its soles are. */
    const float ground = find_ground(*retarget, clip, moving, matrices);
    desc->source_ground = fabsf(ground) < MAX_GROUND * rest.leg_length ? ground : 0;
    return ulna_retarget_create(desc, memory, size, retarget, error);
}
