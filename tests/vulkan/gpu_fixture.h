/* A validated renderer joined to a frame, with a camera and a sun whose pixels are easy to find. */
#ifndef ULNA_TESTS_GPU_FIXTURE_H
#define ULNA_TESTS_GPU_FIXTURE_H

#include "support/mesh_fixture.h"
#include "ulna/renderer.h"

/* The camera and the sun look along -Z, and see from -GPU_REACH to GPU_REACH along each axis. */
enum { GPU_SIDE = 128, GPU_REACH = 8 };

/* A test that fails if the validation layer says anything. Its group takes the two below. */
#define GPU_TEST(test) cmocka_unit_test_teardown(test, gpu_check_silence)

int gpu_open(void **state);
int gpu_close(void **state);
int gpu_check_silence(void **state);

ulna_gpu *gpu_device(void);

/* Builds a model losslessly, and destroys it. */
const ulna_asset *gpu_asset_of(ulna_model *model);

typedef struct gpu_scene {
    ulna_renderer *renderer;
    const ulna_asset *asset;
    const ulna_skeleton *skeleton;
    ulna_gpu_model *model;
    const ulna_figure *figure;
    ulna_frame_desc frame_desc;
    ulna_frame *frame;
    ulna_frame_counters counters;
    ulna_view view;
} gpu_scene;

/* Has room for `capacity` characters. It replaces the last scene's objects. */
gpu_scene gpu_scene_of(const ulna_asset *asset, uint32_t capacity);

/* Makes `frame` anew, after a change to `frame_desc`. */
void gpu_remake_frame(gpu_scene *scene);

/* A character with a handle, whose `own_pose` is also put in `*pose`, unless that is NULL. */
ulna_character gpu_character(const gpu_scene *scene, ulna_render_path path,
                             const ulna_matrix *world, ulna_pose **pose);

/* Runs one frame of one update, and draws it. */
void gpu_play(gpu_scene *scene, ulna_update update);

/* Of the last draw. The memory lasts until the program ends. */
const ulna_drawn_vertex *gpu_vertices(const gpu_scene *scene, uint64_t handle, uint32_t mesh);
const uint32_t *gpu_colors(const gpu_scene *scene);
const float *gpu_shadows(const gpu_scene *scene);

/* The place of a point in those two. */
size_t gpu_pixel_at(float x, float y);

#endif
