/* From a model file through the frame to pixels; and instancing, frames in flight and misuse. */
#include "runtime/base/algebra.h"
#include "support/rig.h"
#include "support/stage.h"
#include "vulkan/gpu_fixture.h"

enum { PIXELS = GPU_SIDE * GPU_SIDE };

/* The character is 1.6 m tall, and so fills the picture. */
static const ulna_matrix enlarged = {{{8, 0, 0, 0}, {0, 8, 0, -7}, {0, 0, 8, 0}}};

static const ulna_asset *character_from_its_file(void) {
    static const ulna_asset *asset;
    if (!asset) {
        ulna_model *model;
        ulna_error error;
        assert_ok(ulna_model_read(ULNA_SOURCE_DIR "/assets/character.glb", NULL, &model, &error),
                  &error);
        asset = gpu_asset_of(model);
    }
    return asset;
}

static const ulna_binding *bind_clip(const gpu_scene *scene, const char *name) {
    return rig_bind(ulna_asset_find_clip(scene->asset, name), scene->skeleton, NULL);
}

static void play_one(gpu_scene *scene, ulna_character *character, uint32_t systems) {
    gpu_play(scene,
             (ulna_update){.systems = systems, .characters = character, .character_count = 1});
}

static uint32_t shadowed(const gpu_scene *scene) {
    const float *depths = gpu_shadows(scene);
    uint32_t count = 0;
    for (int i = 0; i < PIXELS; i++) {
        count += depths[i] < 1;
    }
    return count;
}

static void assert_nothing_drawn(const gpu_scene *scene, const uint32_t *empty) {
    assert_int_equal(scene->counters.skinned, 0);
    assert_memory_equal(gpu_colors(scene), empty, PIXELS * sizeof *empty);
    assert_int_equal(shadowed(scene), 0);
}

static void a_file_reaches_pixels_and_needs_every_link(void **state) {
    gpu_scene scene = gpu_scene_of(character_from_its_file(), 1);
    gpu_play(&scene, (ulna_update){0});
    const uint32_t *empty = gpu_colors(&scene);

    /* Where the waving hand is comes from the clip and the skeleton, without the frame. */
    const ulna_clip_time wave = {bind_clip(&scene, "wave"), ULNA_SECOND};
    ulna_pose *pose = test_memory(ulna_pose_size(scene.skeleton));
    ulna_binding_sample(wave.binding, wave.time, pose);
    const ulna_matrix socket = ulna_pose_socket(
        scene.skeleton, pose, ulna_skeleton_find_joint(scene.skeleton, "RightHand"));
    const ulna_vec3 place = matrix_apply_point(&enlarged, matrix_column(&socket, 3));
    const size_t hand = gpu_pixel_at(place.x, place.y), jacket = gpu_pixel_at(0.9F, -1.6F);

    ulna_character whole = gpu_character(&scene, ULNA_PATH_CLASSIC, &enlarged, NULL);
    whole.clips[0] = wave;
    ulna_character broken = whole;
    play_one(&scene, &broken, 0);
    assert_int_equal(scene.counters.skinned, 1);
    assert_int_not_equal(gpu_colors(&scene)[hand], empty[hand]);
    assert_true(gpu_shadows(&scene)[hand] < 1);
    const uint8_t *teal = (const uint8_t *)&gpu_colors(&scene)[jacket];
    assert_true(teal[1] > teal[0] + 40 && teal[2] > teal[0] + 40);

    broken.clips[0].binding = NULL;
    play_one(&scene, &broken, 0);
    assert_int_equal(gpu_colors(&scene)[hand], empty[hand]);
    assert_true(gpu_shadows(&scene)[hand] == 1 && shadowed(&scene) > PIXELS / 10);

    broken = whole;
    play_one(&scene, &broken, ULNA_SYSTEM_ANIMATE);
    assert_nothing_drawn(&scene, empty);

    broken.object.handle = 0;
    play_one(&scene, &broken, 0);
    assert_nothing_drawn(&scene, empty);
    assert_int_equal(scene.counters.unjoined, 1);

    broken = whole;
    scene.frame_desc.classic = (ulna_feature){0};
    gpu_remake_frame(&scene);
    play_one(&scene, &broken, 0);
    assert_nothing_drawn(&scene, empty);
    assert_int_equal(scene.counters.unjoined, 1);
}

static void only_a_live_handle_with_its_own_figure_joins(void **state) {
    gpu_scene scene = gpu_scene_of(character_from_its_file(), 4);
    ulna_character characters[3] = {gpu_character(&scene, ULNA_PATH_CLASSIC, NULL, NULL)};
    ulna_renderer_clear(scene.renderer);
    characters[1] = gpu_character(&scene, ULNA_PATH_CLASSIC, NULL, NULL);
    characters[2] = gpu_character(&scene, ULNA_PATH_CLASSIC, NULL, NULL);
    characters[2].object.figure = figure_of_joints(scene.skeleton);
    const ulna_update update = {.characters = characters, .character_count = 3};
    gpu_play(&scene, update);
    assert_int_equal(scene.counters.skinned, 1);
    assert_int_equal(scene.counters.unjoined, 2);

    ulna_renderer_unload(scene.renderer, scene.model);
    gpu_play(&scene, update);
    assert_int_equal(scene.counters.unjoined, 3);
    assert_int_equal(shadowed(&scene), 0);
}

enum { CROWD = 9 };

/* Returns the number of draws. */
static uint32_t draw_crowd(gpu_scene *scene, ulna_render_path path, bool backwards, int frames) {
    static ulna_matrix places[CROWD];
    ulna_character crowd[CROWD];
    const ulna_binding *jump = bind_clip(scene, "jump");
    ulna_renderer_clear(scene->renderer);
    for (int i = 0; i < CROWD; i++) {
        const int column = i % 3 - 1, row = i / 3 - 1;
        places[i] = (ulna_matrix){{{i < 6 ? 2 : -2, 0, 0, 5 * (float)column},
                                   {0, 2, 0, 5 * (float)row - 2},
                                   {0, 0, 2, 0}}};
        ulna_character *character = &crowd[backwards ? CROWD - 1 - i : i];
        *character = gpu_character(scene, path, &places[i], NULL);
        character->clips[0] = (ulna_clip_time){jump, (i + 1 - frames) * ULNA_SECOND / 8};
    }
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < CROWD; i++) {
            crowd[i].clips[0].time += ULNA_SECOND / 8;
        }
        gpu_play(scene, (ulna_update){.characters = crowd, .character_count = CROWD});
    }
    ulna_draw_report report;
    ulna_error error;
    assert_ok(ulna_renderer_report(scene->renderer, &report, &error), &error);
    assert_int_equal(report.objects, CROWD);
    assert_int_equal(report.triangles, CROWD * 1456);
    return report.draws;
}

static void a_crowd_is_instanced_and_looks_as_if_drawn_one_by_one(void **state) {
    gpu_scene scene = gpu_scene_of(character_from_its_file(), CROWD);
    assert_int_equal(draw_crowd(&scene, ULNA_PATH_CLASSIC, false, 1), 2); /* Some are mirrored. */
    const uint32_t *instanced = gpu_colors(&scene);
    assert_int_equal(draw_crowd(&scene, ULNA_PATH_CLASSIC, true, 1), CROWD);
    assert_memory_equal(gpu_colors(&scene), instanced, PIXELS * sizeof *instanced);

    /* Frames that nobody waits for end in the same picture. */
    draw_crowd(&scene, ULNA_PATH_CLASSIC, false, 8);
    assert_memory_equal(gpu_colors(&scene), instanced, PIXELS * sizeof *instanced);
}

static void misuse_is_refused(void **state) {
    ulna_renderer *renderer;
    ulna_error error;
    ulna_frame_desc frame;
    uint8_t pixels[4 * 4 * 4];
    assert_int_equal(
        ulna_renderer_create(gpu_device(), &(ulna_renderer_desc){.samples = 2}, &renderer, &error),
        ULNA_ERROR_ARGUMENT);
    assert_null(renderer);
    const ulna_renderer_desc small = {4, 4, 1, 4, 4};
    assert_ok(ulna_renderer_create(gpu_device(), &small, &renderer, &error), &error);
    assert_int_equal(ulna_renderer_read_color(renderer, &(ulna_picture){pixels, 4, 4}, &error),
                     ULNA_ERROR_ARGUMENT);
    assert_int_equal(ulna_renderer_draw(renderer, &(ulna_view){.light_count = 9}, &error),
                     ULNA_ERROR_LIMIT);
    assert_int_equal(ulna_renderer_resize(renderer, &(ulna_renderer_desc){.width = 9000}, &error),
                     ULNA_ERROR_LIMIT);
    assert_int_equal(ulna_renderer_connect(renderer, (size_t)1 << 30, &frame, &error),
                     ULNA_ERROR_LIMIT);

    assert_ok(ulna_renderer_connect(renderer, 0, &frame, &error), &error);
    assert_ok(ulna_renderer_resize(renderer, &(ulna_renderer_desc){2, 3, 4, 4, 4}, &error), &error);
    assert_ok(ulna_renderer_draw(renderer, &(ulna_view){0}, &error), &error);
    assert_int_equal(ulna_renderer_read_color(renderer, &(ulna_picture){pixels, 4, 4}, &error),
                     ULNA_ERROR_ARGUMENT);
    assert_ok(ulna_renderer_read_color(renderer, &(ulna_picture){pixels, 2, 3}, &error), &error);
    assert_int_equal(pixels[4 * 2 * 3 - 1], 255);
    ulna_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_file_reaches_pixels_and_needs_every_link),
        GPU_TEST(only_a_live_handle_with_its_own_figure_joins),
        GPU_TEST(a_crowd_is_instanced_and_looks_as_if_drawn_one_by_one),
        GPU_TEST(misuse_is_refused)};
    return cmocka_run_group_tests(tests, gpu_open, gpu_close);
}
