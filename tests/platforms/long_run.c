/*
 * Steers the built-in character for a minute through its graph, a blend, retargeting, every solver
 * and both ways to skin. Prints a hash of all of it for each instruction set: long_run ASSET...
 *
 * Its own arithmetic is exact, so that it may be compiled with any flags.
 */
#include "../../examples/hero.h"
#include "hash.h"

#include <inttypes.h>

enum { STEPS = 3600, STEPS_BETWEEN_SKINS = 60, MAX_JOINTS = 32 };

typedef struct run {
    const ulna_asset *asset;
    character hero, dancer;
    ulna_pose *difference;
    const ulna_skeleton *lanky;
    const ulna_retarget *retarget;
    void *retarget_scratch;
    ulna_pose *pose;
    ulna_matrix model[MAX_JOINTS];
    ulna_feet_state feet;
    ulna_spring_state tail[2];
    ulna_skinning skinning;
    uint32_t seed;
    uint64_t hash;
} run;

/* From 0 to 1. */
static float share(run *r) {
    return (float)(next_random(&r->seed) % 1024) / 1024;
}

static ulna_vec3 place(run *r) {
    ulna_vec3 at;
    at.x = share(r) - 0.5F;
    at.y = share(r) + 0.5F;
    at.z = share(r) - 0.25F;
    return at;
}

static void mix(run *r, const void *words, size_t size) {
    r->hash = hash_words(r->hash, words, size);
}

/* The same joints, with other lengths and other axes. */
static const ulna_skeleton *make_lanky(const ulna_skeleton *rig) {
    ulna_joint joints[MAX_JOINTS];
    const ulna_skeleton_desc desc = {joints, ulna_skeleton_joint_count(rig), NULL};
    require(desc.joint_count <= MAX_JOINTS, "too many joints");
    for (uint32_t i = 0; i < desc.joint_count; i++) {
        joints[i] = ulna_skeleton_joint(rig, i);
        joints[i].rest.translation.y *= 2;
    }
    joints[ulna_skeleton_find_joint(rig, "LeftUpperArm")].rest.rotation =
        (ulna_quat){0, 0, 0.28F, 0.96F};
    joints[ulna_skeleton_find_joint(rig, "RightHand")].rest.rotation =
        (ulna_quat){0.6F, 0, 0, 0.8F};
    const ulna_skeleton *lanky;
    ulna_error error;
    const size_t size = ulna_skeleton_size(&desc);
    require(!ulna_skeleton_create(&desc, take(size), size, &lanky, &error), error.message);
    return lanky;
}

static void start(run *r, const ulna_asset *asset) {
    const ulna_skeleton *rig = ulna_asset_skeleton(asset);
    require(ulna_asset_graph(asset), "import the character with its graph");
    r->asset = asset;
    r->hero = character_create((ulna_animator_desc){
        .asset = asset, .graph = ulna_asset_graph(asset), .root_motion = ULNA_ROOT_MOTION});
    r->dancer =
        character_create((ulna_animator_desc){.asset = asset, .root_motion = ULNA_ROOT_GROUND});
    r->difference = take(ulna_pose_size(rig));
    r->lanky = make_lanky(rig);
    r->pose = take(ulna_pose_size(r->lanky));

    const ulna_retarget_desc desc = {.source = rig, .target = r->lanky};
    const size_t size = ulna_retarget_size(&desc);
    ulna_error error;
    require(!ulna_retarget_create(&desc, take(size), size, &r->retarget, &error), error.message);
    r->retarget_scratch = take(ulna_retarget_describe(r->retarget).scratch_size);

    const ulna_mesh *mesh = ulna_asset_mesh(asset, 0);
    const size_t room = ulna_mesh_describe(mesh).vertex_count * sizeof(ulna_vec3);
    r->skinning = (ulna_skinning){.scratch = take(ulna_mesh_scratch_size(mesh)),
                                  .positions = take(room),
                                  .normals = take(room)};
}

static void steer(run *r) {
    static const char *const parameters[] = {"speed", "speed", "jump", "wave"};
    const uint32_t choice = next_random(&r->seed) % 256;
    if (choice < 4) {
        const uint32_t parameter =
            ulna_graph_find_parameter(ulna_asset_graph(r->asset), parameters[choice], NULL);
        ulna_animator_set_parameter(r->hero.animator, r->hero.logic, parameter, 4 * share(r) - 1);
    } else if (choice < 8) {
        const ulna_clip *clip =
            ulna_asset_clip(r->asset, next_random(&r->seed) % ulna_asset_clip_count(r->asset));
        const ulna_play how = {.speed = 4 * share(r) - 1,
                               .fade = ULNA_SECOND / 3,
                               .inertial = choice & 1,
                               .mirror = choice & 2};
        ulna_error error;
        require(!ulna_player_play(r->dancer.animator, r->dancer.logic, ulna_clip_name(clip), &how,
                                  &error),
                error.message);
    }
}

static void advance(run *r, const character *who, ulna_time time) {
    ulna_fired_event events[16];
    ulna_step step = {.events = events, .capacity = 16};
    ulna_animator_advance(who->animator, who->logic, time, &step);
    ulna_animator_pose(who->animator, who->logic, &who->job, who->pose);
    mix(r, &step.root, sizeof step.root);
    for (uint32_t i = 0; i < step.event_count; i++) {
        mix(r, &events[i].delay, sizeof events[i].delay);
    }
}

static void animate(run *r, ulna_time time) {
    const ulna_skeleton *rig = ulna_asset_skeleton(r->asset);
    advance(r, &r->hero, time);
    advance(r, &r->dancer, time);
    ulna_pose_difference(rig, r->dancer.pose, ulna_skeleton_rest_pose(rig), r->difference);
    ulna_pose_add(rig, &(ulna_pose_layer){r->difference, share(r) / 4, NULL}, r->hero.pose);
    ulna_retarget_pose(r->retarget, r->hero.pose, r->retarget_scratch, r->pose);
}

static bool find_ground(void *user, ulna_vec3 ankle, ulna_ground *ground) {
    *ground = (ulna_ground){{ankle.x, share(user) / 8, ankle.z}, {0.28F, 0.96F, 0}};
    return true;
}

static ulna_limb limb(const run *r, const char *root, const char *middle, const char *tip) {
    return (ulna_limb){.root = ulna_skeleton_find_joint(r->lanky, root),
                       .middle = ulna_skeleton_find_joint(r->lanky, middle),
                       .tip = ulna_skeleton_find_joint(r->lanky, tip)};
}

static void solve(run *r, ulna_time time) {
    const ulna_limb legs[] = {limb(r, "LeftUpperLeg", "LeftLowerLeg", "LeftFoot"),
                              limb(r, "RightUpperLeg", "RightLowerLeg", "RightFoot")};
    const ulna_limb neck = limb(r, "Chest", "Neck", "Head"),
                    tail = limb(r, "Tail1", "Tail2", "Tail3");
    const ulna_vec3 target = place(r);
    const ulna_feet feet = {legs,
                            2,
                            ulna_skeleton_find_joint(r->lanky, "Hips"),
                            find_ground,
                            r,
                            &r->feet,
                            .smoothing = 0.1F,
                            .weight = 1};
    const ulna_two_bone reach = {
        limb(r, "LeftUpperArm", "LeftLowerArm", "LeftHand"), target, {0, -1, 0}, 0.1F, share(r)};
    const ulna_look_link links[] = {
        {neck.root, 0.25F, 0.3F}, {neck.middle, 0.5F, 0}, {neck.tip, 1, 1}};
    const ulna_look_at look = {
        links,      3, .forward = {0, 0, 1}, .up = {0, 1, 0}, .pole = {0, 1, 0}, .target = target,
        .weight = 1};
    const ulna_chain curl = {tail.root, tail.tip, place(r), 0.5F};
    const ulna_spring springs[] = {{tail.middle, {0, 0, -0.2F}, 2, 0.3F, 0.5F, 1},
                                   {tail.tip, {0, 0, -0.2F}, 3, 0.1F, 0, 0}};
    const ulna_springs sway = {springs, r->tail, 2, {0, -9.75F, 0}, 1};

    const ulna_posing posing = {r->lanky, r->pose, NULL, NULL, time};
    require(ulna_feet_plant(&feet, &posing) && ulna_two_bone_solve(&reach, &posing) &&
                ulna_look_at_solve(&look, &posing) && ulna_chain_solve(&curl, &posing) &&
                ulna_springs_update(&sway, &posing),
            "a solver refused its job");
    ulna_pose_to_model(r->lanky, r->pose, r->model);
    mix(r, r->model, ulna_skeleton_joint_count(r->lanky) * sizeof *r->model);
}

static void skin(run *r, ulna_skinning_method method) {
    const ulna_mesh *mesh = ulna_asset_mesh(r->asset, 0);
    const ulna_skin slots = ulna_asset_skin(r->asset);
    ulna_matrix palette[MAX_JOINTS];
    require(slots.slot_count <= MAX_JOINTS, "too many slots");
    ulna_palette_compute(&slots, r->model, palette);
    ulna_skinning job = r->skinning;
    job.palette = palette;
    job.method = method;
    job.morph_weights = ulna_mesh_morph_weights(mesh, ulna_asset_skeleton(r->asset), r->hero.pose);
    ulna_mesh_skin(mesh, &job);

    /* A sum, since the order of the vertices is the importer's choice. */
    uint64_t sum = 0;
    for (size_t i = 0, count = ulna_mesh_describe(mesh).vertex_count; i < count; i++) {
        const uint64_t position = hash_words(HASH_START, job.positions + 3 * i, sizeof(ulna_vec3));
        sum += hash_words(position, job.normals + 3 * i, sizeof(ulna_vec3));
    }
    mix(r, &sum, sizeof sum);
}

static uint64_t play(const char *path, uint64_t hash) {
    run r = {.seed = 1, .hash = hash};
    start(&r, load_asset(path));
    for (int i = 0; i < STEPS; i++) {
        const ulna_time time = STEP / 2 + next_random(&r.seed) % STEP;
        steer(&r);
        animate(&r, time);
        solve(&r, time);
        if (i % STEPS_BETWEEN_SKINS == 0) {
            skin(&r, i / STEPS_BETWEEN_SKINS % 2 ? ULNA_SKINNING_DUAL_QUATERNION
                                                 : ULNA_SKINNING_LINEAR);
        }
    }
    return r.hash;
}

int main(int argc, char **argv) {
    require(argc > 1, "usage: long_run ASSET...");
    for (ulna_isa isa = 0; isa < ULNA_ISA_COUNT; isa++) {
        if (ulna_isa_select(isa, NULL) == ULNA_OK) {
            uint64_t hash = HASH_START;
            for (int i = 1; i < argc; i++) {
                hash = play(argv[i], hash);
            }
            printf("%s %016" PRIx64 "\n", ulna_isa_name(isa), hash);
        }
    }
}
