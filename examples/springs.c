/* An aerial sways on a cart that starts and stops. Restoring its state repeats the sway exactly. */
#include <stdio.h>
#include <stdlib.h>
#include <ulna/ulna.h>

static const ulna_joint aerial = {"aerial", ULNA_NONE, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
static const ulna_spring spring = {.joint = 0, .tail = {0, 1, 0}, .frequency = 1, .damping = 0.3F};

/* Gives how far the tip leans along X. The cart moves during the first 30 frames. */
static float play(const ulna_skeleton *skeleton, ulna_spring_state *state, int first, int last) {
    _Alignas(64) char pose_memory[1024];
    ulna_matrix model = {0};
    const ulna_springs springs = {&spring, state, 1, .weight = 1};
    const ulna_processor processor = ulna_springs_processor(&springs);
    for (int frame = first; frame < last; frame++) {
        const float x = (float)(frame < 30 ? frame : 30) / 60;
        const ulna_matrix world = {{{1, 0, 0, x}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        ulna_pose *pose = ulna_pose_create(skeleton, pose_memory);
        ulna_pose_process(&processor, 1,
                          &(ulna_posing){skeleton, pose, &model, &world, ULNA_SECOND / 60});
    }
    return model.m[0][1];
}

int main(void) {
    static _Alignas(64) char memory[2048];
    const ulna_skeleton *skeleton;
    if (ulna_skeleton_create(&(ulna_skeleton_desc){&aerial, 1, NULL}, memory, sizeof memory,
                             &skeleton, NULL)) {
        return EXIT_FAILURE;
    }
    ulna_spring_state state = {0};
    printf("starting %.9g\n", play(skeleton, &state, 0, 12));
    const ulna_spring_state saved = state;
    printf("stopping %.9g\n", play(skeleton, &state, 12, 42));
    state = saved;
    printf("again %.9g\n", play(skeleton, &state, 12, 42));
}
