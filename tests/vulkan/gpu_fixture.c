#include "vulkan/gpu_fixture.h"

#include "support/sample_model.h"
#include "support/stage.h"

static ulna_gpu *gpu;
static ulna_renderer *renderer;
static uint32_t complaints;

static void complain(void *user, const char *message) {
    (void)user;
    print_error("%s\n", message);
    complaints++;
}

int gpu_open(void **state) {
    (void)state;
    ulna_error error;
    const ulna_renderer_desc desc = {GPU_SIDE, GPU_SIDE, 1, GPU_SIDE, GPU_SIDE};
    assert_ok(ulna_gpu_create(&(ulna_gpu_desc){.validate = true, .warn = complain}, &gpu, &error),
              &error);
    assert_ok(ulna_renderer_create(gpu, &desc, &renderer, &error), &error);
    return 0;
}

int gpu_close(void **state) {
    (void)state;
    ulna_renderer_destroy(renderer);
    /* cmocka does not count a group's failed teardown. */
    if (ulna_gpu_destroy(gpu)) {
        exit(EXIT_FAILURE);
    }
    return 0;
}

int gpu_check_silence(void **state) {
    (void)state;
    const bool silent = !complaints;
    complaints = 0;
    return silent ? 0 : -1;
}

ulna_gpu *gpu_device(void) {
    return gpu;
}

const ulna_asset *gpu_asset_of(ulna_model *model) {
    const ulna_asset *asset = build_asset(model, &(ulna_build_options){.lossless = true});
    ulna_model_destroy(model);
    return asset;
}

void gpu_remake_frame(gpu_scene *scene) {
    ulna_error error;
    const size_t size = ulna_frame_size(&scene->frame_desc);
    assert_ok(ulna_frame_create(&scene->frame_desc, test_memory(size), size, &scene->frame, &error),
              &error);
}

gpu_scene gpu_scene_of(const ulna_asset *asset, uint32_t capacity) {
    const ulna_viewpoint front = {
        {.orthographic = true, .xmag = GPU_REACH, .ymag = GPU_REACH, .zfar = 2 * GPU_REACH},
        {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, GPU_REACH}}}};
    gpu_scene scene = {.renderer = renderer,
                       .asset = asset,
                       .skeleton = ulna_asset_skeleton(asset),
                       .figure = figure_from((ulna_figure_desc){.asset = asset}),
                       .view = {.camera = front, .sun = front}};
    ulna_error error;
    ulna_renderer_clear(renderer);
    assert_ok(ulna_renderer_load(renderer, asset, &scene.model, &error), &error);
    assert_ok(ulna_renderer_connect(renderer, capacity * ulna_figure_upload_size(scene.figure),
                                    &scene.frame_desc, &error),
              &error);
    gpu_remake_frame(&scene);
    return scene;
}

ulna_character gpu_character(const gpu_scene *scene, ulna_render_path path,
                             const ulna_matrix *world, ulna_pose **pose) {
    ulna_character character = {.object.figure = scene->figure};
    if (pose) {
        character.own_pose = *pose =
            ulna_pose_create(scene->skeleton, test_memory(ulna_pose_size(scene->skeleton)));
    }
    ulna_error error;
    const ulna_instance instance = {scene->model, path, world, character.own_pose};
    assert_ok(ulna_renderer_add(scene->renderer, &instance, &character.object.handle, &error),
              &error);
    return character;
}

void gpu_play(gpu_scene *scene, ulna_update update) {
    ulna_error error;
    update.frame = scene->frame;
    ulna_frame_begin(scene->frame);
    ulna_frame_run(&update);
    assert_ok(ulna_frame_end(scene->frame, &scene->counters, &error), &error);
    assert_ok(ulna_renderer_draw(scene->renderer, &scene->view, &error), &error);
}

const ulna_drawn_vertex *gpu_vertices(const gpu_scene *scene, uint64_t handle, uint32_t mesh) {
    const uint32_t count = ulna_mesh_describe(ulna_asset_mesh(scene->asset, mesh)).vertex_count;
    ulna_drawn_vertex *vertices = test_memory(count * sizeof *vertices);
    ulna_error error;
    assert_ok(ulna_renderer_read_vertices(scene->renderer, handle, mesh, vertices, &error), &error);
    return vertices;
}

const uint32_t *gpu_colors(const gpu_scene *scene) {
    uint32_t *pixels = test_memory(sizeof *pixels * GPU_SIDE * GPU_SIDE);
    const ulna_picture picture = {(uint8_t *)pixels, GPU_SIDE, GPU_SIDE};
    ulna_error error;
    assert_ok(ulna_renderer_read_color(scene->renderer, &picture, &error), &error);
    return pixels;
}

const float *gpu_shadows(const gpu_scene *scene) {
    float *depths = test_memory(sizeof *depths * GPU_SIDE * GPU_SIDE);
    ulna_error error;
    assert_ok(ulna_renderer_read_shadow(scene->renderer, depths, &error), &error);
    return depths;
}

size_t gpu_pixel_at(float x, float y) {
    const float scale = GPU_SIDE / (2.0F * GPU_REACH);
    return (size_t)((GPU_REACH - y) * scale) * GPU_SIDE + (size_t)((GPU_REACH + x) * scale);
}
