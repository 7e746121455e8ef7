/* IK on a rig of its own, so that the rows mean the same for every model. */
#include "keys.h"
#include "rows.h"
#include "runtime/base/trig.h"

enum { HIPS, SPINE, CHEST, NECK, HEAD, THIGH, SHIN, FOOT, JOINTS };
enum { CHARACTERS = 2048, MAX_LINKS = 3 };

/* Metres. It leaves room for libraries that estimate their square roots. */
#define TOLERANCE 0.005

static const uint32_t parents[JOINTS] = {ULNA_NONE, HIPS, SPINE, CHEST, NECK, HIPS, THIGH, SHIN};
static const ulna_vec3 offsets[JOINTS] = {{0, 1, 0},      {0, 0.1F, 0},  {0, 0.2F, 0},
                                          {0, 0.2F, 0},   {0, 0.1F, 0},  {0.1F, 0, 0},
                                          {0, -0.45F, 0}, {0, -0.42F, 0}};

typedef struct characters {
    const ulna_skeleton *skeleton;
    ulna_transform rest[JOINTS];
    peer_rig rig;
    peer_ik_job job;
    ulna_posing posings[CHARACTERS];
} characters;

static ulna_vec3 random_offset(uint64_t seed, float size) {
    return vec3_scale((ulna_vec3){(float)demo_random(3 * seed) - 0.5F,
                                  (float)demo_random(3 * seed + 1) - 0.5F,
                                  (float)demo_random(3 * seed + 2) - 0.5F},
                      size);
}

static void make_rig(characters *state, ulna_arena *arena) {
    ulna_joint joints[JOINTS];
    for (uint32_t i = 0; i < JOINTS; i++) {
        state->rest[i] = (ulna_transform){offsets[i], ULNA_QUAT_IDENTITY, {1, 1, 1}};
        joints[i] = (ulna_joint){NULL, parents[i], state->rest[i]};
    }
    const ulna_skeleton_desc desc = {.joints = joints, .joint_count = JOINTS};
    const size_t size = ulna_skeleton_size(&desc);
    ulna_error error;
    bench_require(
        ulna_skeleton_create(&desc, bench_allocate(arena, 1, size), size, &state->skeleton, &error),
        &error);
    state->rig = (peer_rig){.joint_count = JOINTS, .parents = parents, .rest = state->rest};
}

/* Each character has its own pose, and its own target about `goal`. Knees only fold. */
static characters *make_characters(ulna_arena *arena, peer_ik_job job, ulna_vec3 goal, float size) {
    characters *state = BENCH_NEW(arena, 1, characters);
    make_rig(state, arena);
    ulna_transform *poses = BENCH_NEW(arena, CHARACTERS * JOINTS, ulna_transform);
    ulna_matrix *matrices = BENCH_NEW(arena, CHARACTERS * JOINTS, ulna_matrix);
    ulna_vec3 *targets = BENCH_NEW(arena, CHARACTERS, ulna_vec3);
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        ulna_pose *pose = bench_pose(arena, state->skeleton);
        for (uint32_t joint = 0; joint < JOINTS; joint++) {
            const ulna_vec3 turn = random_offset(CHARACTERS + i * JOINTS + joint, 0.3F);
            ulna_transform *local = &poses[i * JOINTS + joint];
            *local = state->rest[joint];
            local->rotation =
                quat_normalize(joint == SHIN ? (ulna_quat){0.3F + turn.x, 0, 0, 1}
                                             : (ulna_quat){turn.x, turn.y, turn.z, 1});
            ulna_pose_set_joint(pose, joint, local);
        }
        state->posings[i] = (ulna_posing){state->skeleton, pose, &matrices[i * JOINTS], NULL, 0};
        ulna_pose_to_model(state->skeleton, pose, state->posings[i].model);
        targets[i] = vec3_add(goal, random_offset(i, size));
    }
    state->job = job;
    state->job.rig = &state->rig;
    state->job.character_count = CHARACTERS;
    state->job.poses = poses;
    state->job.matrices = matrices;
    state->job.targets = targets;
    return state;
}

static void reach(void *context) {
    const characters *state = context;
    const peer_ik_job *job = &state->job;
    ulna_two_bone solver = {.limb = {job->joints[0], job->joints[1], job->joints[2], job->hinge},
                            .pole = job->pole,
                            .weight = 1};
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        solver.target = job->targets[i];
        ulna_two_bone_solve(&solver, &state->posings[i]);
    }
}

static void look(void *context) {
    const characters *state = context;
    const peer_ik_job *job = &state->job;
    ulna_look_link links[MAX_LINKS];
    for (uint32_t i = 0; i < job->joint_count; i++) {
        links[i] = (ulna_look_link){job->joints[i], i + 1 < job->joint_count ? job->share : 1, 0};
    }
    ulna_look_at solver = {links,   job->joint_count, job->forward, job->eye,
                           job->up, job->pole,        .weight = 1};
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        solver.target = job->targets[i];
        ulna_look_at_solve(&solver, &state->posings[i]);
    }
}

static void read_poses(void *context, void *result) {
    const characters *state = context;
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        bench_read_pose(state->posings[i].pose, JOINTS, (ulna_transform *)result + i * JOINTS);
    }
}

static ulna_matrix model_matrix(const ulna_transform *locals, uint32_t joint) {
    ulna_matrix matrix = ULNA_MATRIX_IDENTITY;
    for (; joint != ULNA_NONE; joint = parents[joint]) {
        const ulna_matrix local = ulna_matrix_from_transform(&locals[joint]);
        matrix = ulna_matrix_mul(&local, &matrix);
    }
    return matrix;
}

/* Where there is one answer, the solved joints must agree in place and in every axis. */
static bench_gap compare_joints(void *context, const void *ours, const void *theirs) {
    const peer_ik_job *job = &((const characters *)context)->job;
    bench_gap gap = {0, TOLERANCE};
    for (uint32_t i = 0; i < CHARACTERS * job->joint_count; i++) {
        const uint32_t first = i / job->joint_count * JOINTS;
        const uint32_t joint = job->joints[i % job->joint_count];
        const ulna_matrix a = model_matrix((const ulna_transform *)ours + first, joint);
        const ulna_matrix b = model_matrix((const ulna_transform *)theirs + first, joint);
        for (int column = 0; column < 4; column++) {
            bench_widen(
                &gap, vec3_length(vec3_sub(matrix_column(&a, column), matrix_column(&b, column))) *
                          (column < 3 ? 0.1 : 1));
        }
    }
    return gap;
}

/* Libraries share a turn out differently along a chain, so both must simply see the target. */
static bench_gap compare_gazes(void *context, const void *ours, const void *theirs) {
    const peer_ik_job *job = &((const characters *)context)->job;
    bench_gap gap = {0, TOLERANCE};
    for (uint32_t i = 0; i < 2 * CHARACTERS; i++) {
        const ulna_transform *poses = i % 2 ? theirs : ours;
        const ulna_matrix head = model_matrix(poses + i / 2 * JOINTS, HEAD);
        const ulna_vec3 line = vec3_sub(job->targets[i / 2], matrix_apply_point(&head, job->eye));
        const ulna_vec3 sight = matrix_apply_direction(&head, job->forward);
        bench_widen(&gap, vec3_length(vec3_sub(vec3_scale(sight, vec3_length(line)), line)));
    }
    return gap;
}

static void measure(bench_session *bench, const char *name, peer_ik_job job) {
    if (!bench_wants(bench, name)) {
        return;
    }
    const bool is_leg = job.joints[0] == THIGH;
    characters *state = is_leg
                            ? make_characters(&bench->arena, job, (ulna_vec3){0.1F, 0.3F, 0}, 0.5F)
                            : make_characters(&bench->arena, job, (ulna_vec3){0, 1.6F, 2}, 2);
    const bench_row row = {.name = name,
                           .unit = "solve",
                           .units = CHARACTERS,
                           .ulna = {state, is_leg ? reach : look, read_poses, NULL},
                           .work = is_leg ? "two-bone" : "look-at",
                           .job = &state->job,
                           .result_size = sizeof(ulna_transform) * CHARACTERS * JOINTS,
                           .compare =
                               is_leg || job.joint_count == 1 ? compare_joints : compare_gazes,
                           .context = state};
    bench_measure(bench, &row);
}

void bench_ik_rows(bench_session *bench) {
    static const uint32_t leg[] = {THIGH, SHIN, FOOT}, neck[MAX_LINKS] = {CHEST, NECK, HEAD};
    measure(bench, "ik/two-bone",
            (peer_ik_job){.joint_count = 3, .joints = leg, .pole = {0, 0, 1}, .hinge = {1, 0, 0}});
    peer_ik_job gaze = {.joint_count = 1,
                        .joints = &neck[MAX_LINKS - 1],
                        .pole = {0, 1, 0},
                        .forward = {0, 0, 1},
                        .up = {0, 1, 0},
                        .eye = {0, 0.08F, 0.1F},
                        .share = 0.5F};
    measure(bench, "ik/look-at/1", gaze);
    gaze.joint_count = MAX_LINKS;
    gaze.joints = neck;
    measure(bench, "ik/look-at/3", gaze);
}
