#include "support/sample_model.h"

#include "import/model/clip_builder.h"
#include "runtime/base/algebra.h"

enum { RUNGS = 10, FRAMES = 121 };

#define NEW(model, count, type) ((type *)ulna_model_allocate(model, count, sizeof(type), NULL))
#define KEEP(model, array) ulna_arena_copy((model)->arena, array, 1, sizeof(array), NULL)

static void add_nodes(ulna_model *model) {
    static const char *const names[] = {"Hips", "Spine", "Head", "Body", "Hat", "Lamp", "Eye"};
    static const uint32_t parents[] = {ULNA_NONE,   SAMPLE_HIPS,  SAMPLE_SPINE, ULNA_NONE,
                                       SAMPLE_HEAD, SAMPLE_SPINE, SAMPLE_HEAD};
    static const float weights[] = {0.25F, 0};
    model->node_count = COUNT_OF(names);
    model->nodes = NEW(model, model->node_count, ulna_model_node);
    for (uint32_t i = 0; i < model->node_count; i++) {
        model->nodes[i] = ulna_default_node();
        model->nodes[i].name = names[i];
        model->nodes[i].parent = parents[i];
        model->nodes[i].rest.translation.y = parents[i] == ULNA_NONE ? 0 : 0.5F;
    }
    model->nodes[SAMPLE_BODY].mesh = model->nodes[SAMPLE_BODY].skin = 0;
    model->nodes[SAMPLE_BODY].morph_weights = weights;
    model->nodes[SAMPLE_HAT].mesh = 1;
    model->nodes[SAMPLE_LAMP].attachments.light = 0;
    model->nodes[SAMPLE_EYE].attachments = (ulna_attachments){ULNA_NONE, 0, true};

    model->skin_count = 1;
    model->skins = NEW(model, 1, ulna_model_skin);
    *model->skins = (ulna_model_skin){3, NEW(model, 3, uint32_t), NEW(model, 3, ulna_matrix)};
    for (uint32_t slot = 0; slot < 3; slot++) {
        model->skins->nodes[slot] = slot;
        model->skins->inverse_binds[slot] = ULNA_MATRIX_IDENTITY;
        model->skins->inverse_binds[slot].m[1][3] = -0.5F * (float)slot;
    }
}

static ulna_model_mesh strip(ulna_model *model, const char *name, uint32_t rungs) {
    ulna_model_mesh mesh = {.name = name, .vertex_count = 2 * rungs, .part_count = 1};
    mesh.positions = NEW(model, mesh.vertex_count, ulna_vec3);
    mesh.uvs[0] = NEW(model, 2 * mesh.vertex_count, float);
    mesh.indices = NEW(model, 3 * mesh.vertex_count, uint32_t);
    for (uint32_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
        const uint32_t rung = vertex / 2, side = vertex % 2;
        mesh.positions[vertex] = (ulna_vec3){0.1F * (float)side, (float)rung / RUNGS, 0};
        memcpy(&mesh.uvs[0][2 * vertex], &mesh.positions[vertex], 2 * sizeof(float));
        if (vertex >= 2) {
            mesh.indices[mesh.index_count++] = vertex - 2 + side;
            mesh.indices[mesh.index_count++] = vertex - 1 - side;
            mesh.indices[mesh.index_count++] = vertex;
        }
    }
    mesh.parts = NEW(model, 1, ulna_mesh_part);
    mesh.parts->index_count = mesh.index_count;
    return mesh;
}

static void add_meshes(ulna_model *model) {
    ulna_model_mesh body = strip(model, "body", RUNGS);
    body.influence_count = 2;
    body.slots = NEW(model, 2 * body.vertex_count, uint16_t);
    body.weights = NEW(model, 2 * body.vertex_count, float);
    for (uint32_t vertex = 0; vertex < body.vertex_count; vertex++) {
        const float along = 2 * body.positions[vertex].y;
        body.slots[2 * vertex] = (uint16_t)along;
        body.slots[2 * vertex + 1] = (uint16_t)(along + 1);
        body.weights[2 * vertex + 1] = along - floorf(along);
        body.weights[2 * vertex] = 1 - body.weights[2 * vertex + 1];
    }
    uint32_t moved[] = {3, 17};
    ulna_vec3 deltas[] = {{0, 0, 0.1F}, {0.2F, 0, 0}};
    ulna_model_morph morphs[] = {
        {"smile", 2, KEEP(model, moved), KEEP(model, deltas), KEEP(model, deltas), NULL},
        {"frown", 1, KEEP(model, moved), KEEP(model, deltas), NULL, NULL}};
    body.morph_count = COUNT_OF(morphs);
    body.morphs = KEEP(model, morphs);
    model->mesh_count = 2;
    model->meshes = NEW(model, 2, ulna_model_mesh);
    model->meshes[0] = body;
    model->meshes[1] = strip(model, "hat", 2);
}

static void add_scene(ulna_model *model) {
    ulna_material materials[] = {ulna_default_material()};
    materials->name = "cloth";
    materials->extensions = "{\"KHR_materials_ior\":{\"ior\":1.25}}";
    materials->base_color[1] = 0.5F;
    materials->occlusion_strength = 0.75F;
    materials->textures[ULNA_TEXTURE_EMISSIVE] = (ulna_texture_use){1, 1, {1, 2}, 3, {4, 5}};
    materials->alpha_mode = ULNA_ALPHA_MASK;
    materials->unlit = true;
    const ulna_texture textures[] = {{ULNA_NONE, ULNA_WRAP_REPEAT, ULNA_WRAP_REPEAT, false},
                                     {1, ULNA_WRAP_CLAMP, ULNA_WRAP_MIRROR, true}};
    const ulna_image images[] = {{"lost.png", "image/png", NULL, 0},
                                 {"glow.png", "image/png", "\x89PNG\r\n\x1A\n\0pixels", 15}};
    const ulna_light lights[] = {{"torch", ULNA_SPOT_LIGHT, {1, 0.5F, 0}, 20, 8, 0.25F, 0.5F}};
    const ulna_camera cameras[] = {{"view", true, 1, 0, 2, 3, 0.5F, 50}};
    static const int32_t mood[] = {7, -8};
    const ulna_model_value values[] = {{"unused", ULNA_FLOAT, 1, NULL},
                                       {"Head/mood", ULNA_INT2, 1, mood}};
    model->materials = KEEP(model, materials);
    model->textures = KEEP(model, textures);
    model->images = KEEP(model, images);
    model->lights = KEEP(model, lights);
    model->cameras = KEEP(model, cameras);
    model->values = KEEP(model, values);
    model->material_count = model->light_count = model->camera_count = 1;
    model->texture_count = model->image_count = model->value_count = 2;
}

static void add_channel(ulna_clip_builder *builder, ulna_channel_address address,
                        ulna_sampler sampler) {
    assert_int_equal(ulna_clip_builder_add(builder, address, &sampler), ULNA_OK);
}

static void add_sway(ulna_clip_builder builder, ulna_model_clip *clip) {
    ulna_time *times = NEW(builder.model, FRAMES, ulna_time);
    ulna_quat *turns = NEW(builder.model, FRAMES, ulna_quat);
    ulna_vec3 *steps = NEW(builder.model, FRAMES, ulna_vec3);
    float *weights = NEW(builder.model, 2 * FRAMES, float);
    clip->frame_time = ULNA_SECOND / (FRAMES - 1);
    for (int frame = 0; frame < FRAMES; frame++) {
        const float done = (float)frame / (FRAMES - 1);
        times[frame] = frame * clip->frame_time;
        turns[frame] = rotation_degrees(90 * done * done, 0, 0, 1);
        steps[frame] = (ulna_vec3){0, 0.1F * sinf(9 * done), done};
        weights[2 * frame] = done * done;
        weights[2 * frame + 1] = sinf(3 * done);
    }
    add_channel(&builder,
                (ulna_channel_address){ULNA_SCHEMA_NODE, SAMPLE_SPINE, ULNA_NODE_ROTATION, 0},
                (ulna_sampler){ULNA_FLOAT4, 1, ULNA_LINEAR, FRAMES, times, turns, 0});
    add_channel(&builder,
                (ulna_channel_address){ULNA_SCHEMA_NODE, SAMPLE_HIPS, ULNA_NODE_TRANSLATION, 0},
                (ulna_sampler){ULNA_FLOAT3, 1, ULNA_LINEAR, FRAMES, times, steps, 0});
    add_channel(&builder,
                (ulna_channel_address){ULNA_SCHEMA_MORPH, SAMPLE_BODY, ULNA_MORPH_WEIGHTS, 0},
                (ulna_sampler){ULNA_FLOAT, 2, ULNA_LINEAR, FRAMES, times, weights, 0});
    const ulna_event step = {ULNA_SECOND / 2, "step", "{\"foot\":1}", 10};
    assert_int_equal(ulna_clip_builder_add_event(&builder, step), ULNA_OK);
    assert_int_equal(ulna_clip_builder_add_marker(&builder, (ulna_marker){0, "left"}), ULNA_OK);
    assert_int_equal(ulna_clip_builder_finish(&builder, "sway", 0, clip), ULNA_OK);
}

static void add_blink(ulna_clip_builder builder, ulna_model_clip *clip) {
    static const ulna_time times[] = {0, ULNA_SECOND / 3, ULNA_SECOND};
    static const bool seen[] = {true, false, true};
    static const float glow[] = {0, 1, 2, 3, 4, 5, 6, 7, 0};
    static const float colors[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    static const int32_t moods[] = {1, 2, 3, -4, 5, 6};
    add_channel(&builder,
                (ulna_channel_address){ULNA_SCHEMA_NODE, SAMPLE_EYE, ULNA_NODE_VISIBLE, 0},
                (ulna_sampler){ULNA_BOOL, 1, ULNA_STEP, 3, times, seen, 0});
    add_channel(&builder, (ulna_channel_address){ULNA_SCHEMA_LIGHT, 0, ULNA_LIGHT_INTENSITY, 0},
                (ulna_sampler){ULNA_FLOAT, 1, ULNA_CUBIC, 3, times, glow, 0});
    add_channel(&builder,
                (ulna_channel_address){ULNA_SCHEMA_MATERIAL, 0, ULNA_MATERIAL_BASE_COLOR, 0},
                (ulna_sampler){ULNA_FLOAT4, 1, ULNA_LINEAR, 3, times, colors, 0});
    add_channel(&builder, (ulna_channel_address){ULNA_SCHEMA_GENERIC, 1, ULNA_GENERIC_VALUE, 0},
                (ulna_sampler){ULNA_INT2, 1, ULNA_STEP, 3, times, moods, 0});
    assert_int_equal(ulna_clip_builder_finish(&builder, "blink", 2 * ULNA_SECOND, clip), ULNA_OK);
}

ulna_model *sample_model(void) {
    ulna_model *model = ulna_model_create();
    add_nodes(model);
    add_meshes(model);
    add_scene(model);
    model->clip_count = 2;
    model->clips = NEW(model, 2, ulna_model_clip);
    const ulna_clip_builder builder = {.model = model, .scratch = model->arena};
    add_sway(builder, &model->clips[0]);
    add_blink(builder, &model->clips[1]);
    return model;
}

const ulna_asset *build_asset(ulna_model *model, const ulna_build_options *options) {
    ulna_error error;
    ulna_bytes bytes;
    assert_ok(ulna_model_build(model, options, &bytes, NULL, &error), &error);
    assert_int_equal((uintptr_t)bytes.data % ULNA_BEST_ALIGNMENT, 0);
    void *kept = memcpy(test_memory(bytes.size), bytes.data, bytes.size);
    free(bytes.data);
    const ulna_asset *asset;
    assert_ok(ulna_asset_open(kept, bytes.size, &asset, &error), &error);
    return asset;
}
