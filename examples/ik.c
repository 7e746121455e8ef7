/* A figure on a step plants its foot, reaches for a door, looks at it, and curls its tail. */
#include <stdio.h>
#include <stdlib.h>
#include <ulna/ulna.h>

enum { HIPS, THIGH, SHIN, FOOT, ARM, FOREARM, HAND, HEAD, TAIL, TAIL_MIDDLE, TAIL_TIP, JOINTS };

#define AT(x, y, z)                                                                                \
    {                                                                                              \
        {x, y, z}, {0, 0, 0, 1}, {                                                                 \
            1, 1, 1                                                                                \
        }                                                                                          \
    }

static const ulna_joint joints[JOINTS] = {
    {"hips", ULNA_NONE, AT(0, 1, 0)},          {"thigh", HIPS, AT(0, 0, 0)},
    {"shin", THIGH, AT(0, -0.45F, 0)},         {"foot", SHIN, AT(0, -0.45F, 0)},
    {"arm", HIPS, AT(0.2F, 0.5F, 0)},          {"forearm", ARM, AT(0.3F, 0, 0)},
    {"hand", FOREARM, AT(0.3F, 0, 0)},         {"head", HIPS, AT(0, 0.6F, 0)},
    {"tail", HIPS, AT(0, 0, -0.1F)},           {"tail middle", TAIL, AT(0, 0, -0.3F)},
    {"tail tip", TAIL_MIDDLE, AT(0, 0, -0.3F)}};

/* A game would cast a ray down from above the ankle. */
static bool find_ground(void *user, ulna_vec3 ankle, ulna_ground *ground) {
    *ground = (ulna_ground){{ankle.x, *(const float *)user, ankle.z}, {0, 1, 0}};
    return true;
}

/* A processor of your own. This one only reports, since it comes last. */
static void report(const void *job, const ulna_posing *posing) {
    for (const uint32_t *joint = job; *joint != ULNA_NONE; joint++) {
        const ulna_matrix *at = &posing->model[*joint];
        printf("%s %.3f %.3f %.3f\n", joints[*joint].name, at->m[0][3], at->m[1][3], at->m[2][3]);
    }
    const ulna_matrix *head = &posing->model[HEAD];
    printf("gaze %.3f %.3f %.3f\n", head->m[0][2], head->m[1][2], head->m[2][2]);
}

int main(void) {
    static _Alignas(64) char skeleton_memory[4096], pose_memory[1024];
    const ulna_skeleton *skeleton;
    ulna_error error;
    if (ulna_skeleton_create(&(ulna_skeleton_desc){joints, JOINTS, NULL}, skeleton_memory,
                             sizeof skeleton_memory, &skeleton, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }

    /* Once: describe the jobs, and list them in the order in which they run. */
    float step_height = -0.2F;
    const ulna_vec3 handle = {0.3F, 1, 0.4F};
    const ulna_limb leg = {THIGH, SHIN, FOOT, .hinge = {1, 0, 0}};
    const ulna_feet feet = {&leg, 1, HIPS, find_ground, &step_height, .weight = 1};
    const ulna_two_bone reach = {.limb = {.root = ARM, .middle = FOREARM, .tip = HAND},
                                 .target = handle,
                                 .pole = {0, -1, 0},
                                 .softness = 0.05F,
                                 .weight = 1};
    const ulna_look_link neck = {HEAD, .share = 1, .limit = 1.2F};
    const ulna_look_at look = {&neck, 1, .forward = {0, 0, 1}, .target = handle, .weight = 1};
    const ulna_chain curl = {TAIL, TAIL_TIP, .target = {0.2F, 1.1F, -0.3F}, .weight = 1};
    const ulna_processor processors[] = {
        ulna_feet_processor(&feet),
        ulna_look_at_processor(&look),
        ulna_two_bone_processor(&reach),
        ulna_chain_processor(&curl),
        {report, (const uint32_t[]){FOOT, HAND, TAIL_TIP, ULNA_NONE}}};

    /* Every frame: animate the pose, process it, and make the palette from `model`. */
    ulna_matrix model[JOINTS];
    const ulna_posing posing = {skeleton, ulna_pose_create(skeleton, pose_memory), model, NULL,
                                ULNA_SECOND / 60};
    ulna_pose_process(processors, sizeof processors / sizeof *processors, &posing);
}
