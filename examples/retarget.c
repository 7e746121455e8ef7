/* A rig in a T pose raises an arm, and a smaller one in an A pose, named otherwise, follows. */
#include <stdio.h>
#include <stdlib.h>
#include <ulna/ulna.h>

enum { HIPS, ARM, FOREARM, HAND, JOINTS };

#define AT(x, y, z)                                                                                \
    {                                                                                              \
        {x, y, z}, {0, 0, 0, 1}, {                                                                 \
            1, 1, 1                                                                                \
        }                                                                                          \
    }

static const ulna_joint tall[JOINTS] = {{"Hips", ULNA_NONE, AT(0, 1, 0)},
                                        {"LeftArm", HIPS, AT(0.2F, 0.5F, 0)},
                                        {"LeftForeArm", ARM, AT(0.3F, 0, 0)},
                                        {"LeftHand", FOREARM, AT(0.3F, 0, 0)}};
static const ulna_joint small[JOINTS] = {{"pelvis", ULNA_NONE, AT(0, 1, 0)},
                                         {"upperarm_l", HIPS, AT(0.1F, 0.2F, 0)},
                                         {"lowerarm_l", ARM, AT(0.06F, -0.08F, 0)},
                                         {"hand_l", FOREARM, AT(0.06F, -0.08F, 0)}};

int main(void) {
    static _Alignas(64) char memory[6][1 << 15];
    const size_t room = sizeof *memory;

    /* Once: relate the two skeletons. The bones are found by their names. */
    ulna_retarget_desc desc = {0};
    const ulna_retarget *retarget;
    ulna_error error;
    if (ulna_skeleton_create(&(ulna_skeleton_desc){tall, JOINTS, NULL}, memory[0], room,
                             &desc.source, &error) ||
        ulna_skeleton_create(&(ulna_skeleton_desc){small, JOINTS, NULL}, memory[1], room,
                             &desc.target, &error) ||
        ulna_retarget_create(&desc, memory[2], room, &retarget, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    ulna_pose *source = ulna_pose_create(desc.source, memory[3]);
    ulna_pose *target = ulna_pose_create(desc.target, memory[4]);
    void *scratch = memory[5]; /* At least ulna_retarget_describe(retarget).scratch_size. */

    /* Every frame: animate the source, and pass its pose on. */
    ulna_transform raised = tall[ARM].rest;
    raised.rotation = (ulna_quat){0, 0, 0.70710678F, 0.70710678F};
    ulna_pose_set_joint(source, ARM, &raised);
    ulna_retarget_pose(retarget, source, scratch, target);

    const ulna_matrix hand = ulna_pose_socket(desc.target, target, HAND);
    printf("hand %.3f %.3f %.3f\n", hand.m[0][3], hand.m[1][3], hand.m[2][3]);
}
