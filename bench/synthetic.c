#include "synthetic.h"

#include "fail.h"
#include "import/model/clip_builder.h"
#include "runtime/base/algebra.h"

#include <stdio.h>

#define FRAME_TIME (ULNA_SECOND / 30)
#define FULL_TURN 6.2831853F

enum { NAME_ROOM = 24, STRAND_JOINTS = 4, SMALLEST_TUBE = 12, VERTICES_FOR_A_DELTA = 20 };

static const struct {
    const char *name;
    uint32_t parent;
    ulna_vec3 offset;
} BODY[] = {{"Hips", ULNA_NONE, {0, 0.95F, 0}},
            {"Spine", 0, {0, 0.15F, 0}},
            {"Chest", 1, {0, 0.2F, 0}},
            {"Neck", 2, {0, 0.2F, 0}},
            {"Head", 3, {0, 0.1F, 0}},
            {"LeftShoulder", 2, {0.05F, 0.15F, 0}},
            {"LeftArm", 5, {0.12F, 0, 0}},
            {"LeftForeArm", 6, {0.28F, 0, 0}},
            {"LeftHand", 7, {0.25F, 0, 0}},
            {"RightShoulder", 2, {-0.05F, 0.15F, 0}},
            {"RightArm", 9, {-0.12F, 0, 0}},
            {"RightForeArm", 10, {-0.28F, 0, 0}},
            {"RightHand", 11, {-0.25F, 0, 0}},
            {"LeftUpLeg", 0, {0.1F, -0.05F, 0}},
            {"LeftLeg", 13, {0, -0.42F, 0}},
            {"LeftFoot", 14, {0, -0.42F, 0}},
            {"LeftToeBase", 15, {0, -0.05F, 0.12F}},
            {"RightUpLeg", 0, {-0.1F, -0.05F, 0}},
            {"RightLeg", 17, {0, -0.42F, 0}},
            {"RightFoot", 18, {0, -0.42F, 0}},
            {"RightToeBase", 19, {0, -0.05F, 0.12F}}};

enum { BODY_JOINTS = sizeof BODY / sizeof *BODY };

static float random_between(uint64_t seed, float low, float high) {
    return low + (high - low) * (float)demo_random(seed);
}

static ulna_vec3 random_vector(uint64_t seed, float reach) {
    return (ulna_vec3){random_between(3 * seed, -reach, reach),
                       random_between(3 * seed + 1, -reach, reach),
                       random_between(3 * seed + 2, -reach, reach)};
}

static const char *numbered(ulna_model *model, const char *stem, uint32_t number) {
    char *name = BENCH_NEW(model->arena, NAME_ROOM, char);
    snprintf(name, NAME_ROOM, "%s%u", stem, number);
    return name;
}

/* Joints beyond the body's hang from it in short strands, as fingers, hair and cloth do. */
static void add_joints(ulna_model *model, uint32_t count) {
    model->nodes = BENCH_NEW(model->arena, count + 1, ulna_model_node);
    model->node_count = count;
    for (uint32_t i = 0; i < count; i++) {
        ulna_model_node *node = &model->nodes[i];
        *node = ulna_default_node();
        if (i < BODY_JOINTS) {
            node->name = BODY[i].name;
            node->parent = BODY[i].parent;
            node->rest.translation = BODY[i].offset;
        } else {
            const uint32_t strand = (i - BODY_JOINTS) / STRAND_JOINTS;
            node->name = numbered(model, "Strand", i);
            node->parent = (i - BODY_JOINTS) % STRAND_JOINTS ? i - 1 : 4 * strand % BODY_JOINTS;
            node->rest.translation = random_vector(strand, 0.05F);
        }
    }
}

static void add_skin(ulna_model *model, const ulna_matrix *rest) {
    const uint32_t count = model->node_count;
    model->skin_count = 1;
    model->skins = BENCH_NEW(model->arena, 1, ulna_model_skin);
    *model->skins = (ulna_model_skin){count, BENCH_NEW(model->arena, count, uint32_t),
                                      BENCH_NEW(model->arena, count, ulna_matrix)};
    for (uint32_t i = 0; i < count; i++) {
        model->skins->nodes[i] = i;
        ulna_matrix_invert(&rest[i], &model->skins->inverse_binds[i]);
    }
}

/* Towards its start a tube follows the joint's ancestors, or its neighbours where those run out. */
static void weigh_vertex(const ulna_model *model, uint32_t joint, float along) {
    ulna_model_mesh *mesh = model->meshes;
    const size_t first = (size_t)mesh->vertex_count * mesh->influence_count;
    uint32_t ancestor = joint, neighbour = joint;
    float weight = 1;
    for (uint32_t i = 0; i < mesh->influence_count; i++) {
        neighbour = ancestor == ULNA_NONE ? (neighbour + 1) % model->node_count : neighbour;
        mesh->slots[first + i] = (uint16_t)(ancestor == ULNA_NONE ? neighbour : ancestor);
        mesh->weights[first + i] = weight;
        weight *= 0.8F - 0.4F * along;
        ancestor = ancestor == ULNA_NONE ? ULNA_NONE : model->nodes[ancestor].parent;
    }
}

/* A bumpy tube of `side` by `side` vertices, that ends at the joint. */
static void add_tube(ulna_model *model, uint32_t joint, const ulna_matrix *rest, uint32_t side) {
    ulna_model_mesh *mesh = model->meshes;
    const ulna_vec3 bone = joint ? model->nodes[joint].rest.translation : (ulna_vec3){0, 0.1F, 0};
    const ulna_vec3 axis = vec3_normalize_or(bone, (ulna_vec3){0, 1, 0});
    const ulna_vec3 u = vec3_normalize_or(vec3_cross(axis, (ulna_vec3){0.1F, 0.2F, 1}), axis);
    const ulna_vec3 v = vec3_cross(axis, u);
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t ring = i / side, column = i % side, vertex = mesh->vertex_count;
        const float along = (float)ring / (float)(side - 1), around = (float)column / (float)side;
        const ulna_vec3 normal = vec3_add(vec3_scale(u, cosf(FULL_TURN * around)),
                                          vec3_scale(v, sinf(FULL_TURN * around)));
        const float radius = 0.04F + 0.01F * sinf(9 * along) * sinf(3 * FULL_TURN * around);
        const ulna_vec3 centre = vec3_sub(matrix_column(rest, 3), vec3_scale(bone, 1 - along));
        mesh->positions[vertex] = vec3_add(centre, vec3_scale(normal, radius));
        mesh->normals[vertex] = normal;
        mesh->uvs[0][2 * (size_t)vertex] = around;
        mesh->uvs[0][2 * (size_t)vertex + 1] = along;
        weigh_vertex(model, joint, along);
        mesh->vertex_count++;

        const uint32_t beside = vertex - column + (column + 1) % side;
        const uint32_t corners[] = {vertex,        beside, vertex + side,
                                    vertex + side, beside, beside + side};
        for (int corner = 0; corner < 6 && ring + 1 < side; corner++) {
            mesh->indices[mesh->index_count++] = corners[corner];
        }
    }
}

/* Each target raises a run of vertices. */
static void add_morphs(ulna_model *model, uint32_t morph_count) {
    ulna_model_mesh *mesh = model->meshes;
    const uint32_t count = mesh->vertex_count / VERTICES_FOR_A_DELTA + 1;
    mesh->morph_count = morph_count;
    mesh->morphs = BENCH_NEW(model->arena, morph_count, ulna_model_morph);
    for (uint32_t target = 0; target < morph_count; target++) {
        ulna_model_morph *morph = &mesh->morphs[target];
        *morph = (ulna_model_morph){.name = numbered(model, "Shape", target),
                                    .count = count,
                                    .vertices = BENCH_NEW(model->arena, count, uint32_t),
                                    .positions = BENCH_NEW(model->arena, count, ulna_vec3),
                                    .normals = BENCH_NEW(model->arena, count, ulna_vec3)};
        const uint32_t first = (uint32_t)(demo_random(target) * (mesh->vertex_count - count));
        for (uint32_t i = 0; i < count; i++) {
            const float height = sinf(FULL_TURN / 2 * (float)(i + 1) / (float)(count + 1));
            morph->vertices[i] = first + i;
            morph->positions[i] = vec3_scale(mesh->normals[first + i], 0.01F * height);
            morph->normals[i] = random_vector(target, 0.1F * height);
        }
    }
}

static void add_mesh(ulna_model *model, const bench_recipe *recipe) {
    ulna_matrix *rest = BENCH_NEW(model->arena, recipe->joints, ulna_matrix);
    ulna_model_rest_matrices(model, rest);
    add_skin(model, rest);

    const uint32_t most_tubes = (recipe->vertices + SMALLEST_TUBE - 1) / SMALLEST_TUBE;
    const uint32_t tubes = recipe->joints < most_tubes ? recipe->joints : most_tubes;
    const uint32_t nearest_side = (uint32_t)lround(sqrt((double)recipe->vertices / tubes));
    const uint32_t side = nearest_side > 3 ? nearest_side : 3;
    const size_t count = (size_t)tubes * side * side;
    ulna_arena *arena = model->arena;
    model->mesh_count = 1;
    model->meshes = BENCH_NEW(arena, 1, ulna_model_mesh);
    *model->meshes = (ulna_model_mesh){
        .name = "Body",
        .positions = BENCH_NEW(arena, count, ulna_vec3),
        .normals = BENCH_NEW(arena, count, ulna_vec3),
        .uvs = {BENCH_NEW(arena, 2 * count, float)},
        .influence_count = recipe->influences,
        .slots = BENCH_NEW(arena, count * recipe->influences, uint16_t),
        .weights = BENCH_NEW(arena, count * recipe->influences, float),
        .skinning = recipe->dual ? ULNA_SKINNING_DUAL_QUATERNION : ULNA_SKINNING_LINEAR,
        .indices = BENCH_NEW(arena, 6 * count, uint32_t),
        .part_count = 1,
        .parts = BENCH_NEW(arena, 1, ulna_mesh_part)};
    for (uint32_t joint = 0; joint < tubes; joint++) {
        add_tube(model, joint, &rest[joint], side);
    }
    *model->meshes->parts = (ulna_mesh_part){0, model->meshes->index_count, ULNA_NONE};
    add_morphs(model, recipe->morphs);

    ulna_model_node *holder = &model->nodes[model->node_count++];
    *holder = ulna_default_node();
    holder->name = "Body";
    holder->mesh = holder->skin = 0;
}

/* Between -1 and 1: a slow swing and a slight quick one, at rates that the seed picks. */
static float sway(uint64_t seed, uint32_t frame) {
    const double slow = random_between(2 * seed, 0.03F, 0.25F);
    const double phase = random_between(2 * seed + 1, 0, FULL_TURN);
    return (float)(0.9 * sin(slow * frame + phase) + 0.1 * sin(3.7 * slow * frame));
}

static void write_key(const ulna_model *model, ulna_channel_address address, uint64_t seed,
                      uint32_t frame, uint32_t width, float *key) {
    for (uint32_t i = 0; i < width; i++) {
        key[i] = sway(seed << 12 | i, frame);
    }
    if (address.schema == ULNA_SCHEMA_MORPH) {
        for (uint32_t i = 0; i < width; i++) {
            key[i] = fmaxf(0, 2 * key[i] - 1); /* Most shapes are off at any one time. */
        }
    } else if (address.property == ULNA_NODE_ROTATION) {
        *(ulna_quat *)key = quat_normalize((ulna_quat){key[0], key[1] / 2, key[2] / 4, 4});
    } else {
        const ulna_transform *rest = &model->nodes[address.object].rest;
        *(ulna_vec3 *)key =
            vec3_add(address.property == ULNA_NODE_SCALE ? rest->scale : rest->translation,
                     vec3_scale(*(ulna_vec3 *)key, 0.1F));
    }
}

/* `sampler` brings the times. */
static void add_channel(ulna_clip_builder *builder, ulna_channel_address address,
                        ulna_sampler sampler) {
    ulna_model *model = builder->model;
    const bool weights = address.schema == ULNA_SCHEMA_MORPH;
    sampler.type = weights                                  ? ULNA_FLOAT
                   : address.property == ULNA_NODE_ROTATION ? ULNA_FLOAT4
                                                            : ULNA_FLOAT3;
    sampler.array_size = weights ? model->meshes->morph_count : 1;
    const uint32_t width = sampler.array_size * ulna_value_components(sampler.type);
    float *values = BENCH_NEW(model->arena, (size_t)sampler.key_count * width, float);
    const uint64_t seed = (uint64_t)model->clip_count << 20 | builder->channel_count;
    for (uint32_t frame = 0; frame < sampler.key_count; frame++) {
        write_key(model, address, seed, frame, width, values + (size_t)frame * width);
    }
    sampler.values = values;
    bench_require(ulna_clip_builder_add(builder, address, &sampler), builder->error);
}

static void add_clip(ulna_model *model, const bench_recipe *recipe, ulna_sampler timing) {
    ulna_arena scratch = {0};
    ulna_error error;
    ulna_clip_builder builder = {.model = model, .scratch = &scratch, .error = &error};
    add_channel(&builder, (ulna_channel_address){ULNA_SCHEMA_NODE, 0, ULNA_NODE_TRANSLATION, 0},
                timing);
    for (uint32_t joint = 0; joint < recipe->joints; joint++) {
        const uint32_t last = recipe->scale ? ULNA_NODE_SCALE : ULNA_NODE_ROTATION;
        for (uint32_t property = ULNA_NODE_ROTATION; property <= last; property++) {
            add_channel(&builder, (ulna_channel_address){ULNA_SCHEMA_NODE, joint, property, 0},
                        timing);
        }
    }
    if (model->mesh_count > 0 && recipe->morphs > 0) {
        add_channel(
            &builder,
            (ulna_channel_address){ULNA_SCHEMA_MORPH, recipe->joints, ULNA_MORPH_WEIGHTS, 0},
            timing);
    }
    ulna_model_clip *clip = &model->clips[model->clip_count];
    const char *name = numbered(model, "Clip", model->clip_count++);
    bench_require(ulna_clip_builder_finish(&builder, name, 0, clip), &error);
    clip->frame_time = FRAME_TIME;
    ulna_arena_release(&scratch);
}

ulna_model *bench_synthesize(const bench_recipe *recipe) {
    ulna_model *model = ulna_model_create();
    if (!model) {
        bench_fail("out of memory");
    }
    add_joints(model, recipe->joints);
    if (recipe->vertices > 0) {
        add_mesh(model, recipe);
    }
    ulna_time *times = BENCH_NEW(model->arena, recipe->frames, ulna_time);
    for (uint32_t frame = 0; frame < recipe->frames; frame++) {
        times[frame] = frame * FRAME_TIME;
    }
    const ulna_sampler timing = {.interpolation = recipe->steps ? ULNA_STEP : ULNA_LINEAR,
                                 .key_count = recipe->frames,
                                 .times = times};
    model->clips = BENCH_NEW(model->arena, recipe->clips, ulna_model_clip);
    while (model->clip_count < recipe->clips) {
        add_clip(model, recipe, timing);
    }
    return model;
}
