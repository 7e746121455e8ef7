/* Imports a model in memory, and prints where a joint goes as a clip plays. */
#include <stdio.h>
#include <stdlib.h>
#include <ulna/import.h>
#include <ulna/ulna.h>

static ulna_error error;

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static void check(ulna_result result) {
    require(result == ULNA_OK, error.message);
}

static void *allocate(size_t size) {
    void *memory = malloc(size);
    require(memory, "out of memory");
    return memory;
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: first MODEL CLIP JOINT");

    /* What `ulna import` does. A game would load these bytes from a file. */
    ulna_model *model;
    ulna_bytes bytes;
    check(ulna_model_read(argv[1], NULL, &model, &error));
    check(ulna_model_build(model, NULL, &bytes, NULL, &error));
    ulna_model_destroy(model);

    /* Once for each kind of character. */
    ulna_animator_desc desc = {0};
    check(ulna_asset_open(bytes.data, bytes.size, &desc.asset, &error));
    const size_t size = ulna_animator_size(&desc);
    void *memory = allocate(size);
    const ulna_animator *animator;
    check(ulna_animator_create(&desc, memory, size, &animator, &error));
    const ulna_skeleton *skeleton = ulna_animator_skeleton(animator);
    const uint32_t joint = ulna_skeleton_find_joint(skeleton, argv[3]);
    require(joint != ULNA_NONE, "no joint has that name");

    /* Once for each thread. */
    const ulna_pose_job job = {.scratch = allocate(ulna_animator_scratch_size(animator))};
    ulna_pose *pose = allocate(ulna_pose_size(skeleton));

    /* Once for each character. */
    ulna_logic *logic = ulna_logic_create(animator, allocate(ulna_logic_size(animator)));
    check(ulna_player_play(animator, logic, argv[2], NULL, &error));

    for (int frame = 0; frame < 15; frame++) {
        ulna_animator_advance(animator, logic, ULNA_SECOND / 30, NULL);
        ulna_animator_pose(animator, logic, &job, pose);
        const ulna_matrix at = ulna_pose_socket(skeleton, pose, joint);
        printf("%.4f %.4f %.4f\n", at.m[0][3], at.m[1][3], at.m[2][3]);
    }

    free(logic);
    free(pose);
    free(job.scratch);
    free(memory);
    free(bytes.data);
}
