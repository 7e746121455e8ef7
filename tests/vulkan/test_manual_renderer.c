/* The C block of docs/rendering.md. */
#include "support/sample_model.h"
#include "support/stage.h"
#include "ulna/renderer.h"

static void a_character_is_drawn(void **state) {
    ulna_model *source = sample_model();
    const ulna_asset *asset = build_asset(source, NULL);
    ulna_model_destroy(source);
    const ulna_matrix world = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, -4}}};
    const ulna_viewpoint front = {{.orthographic = true, .xmag = 4, .ymag = 4, .zfar = 8},
                                  {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    const ulna_view view = {.camera = front, .sun = front};
    ulna_character hero = {.object.figure = figure_from((ulna_figure_desc){.asset = asset})};
    ulna_gpu *gpu;
    ulna_renderer *renderer;
    ulna_gpu_model *model;
    ulna_frame_desc frame_desc = {0};
    ulna_frame *frame;
    ulna_frame_counters counters;
    ulna_error error;

    ulna_gpu_create(&(ulna_gpu_desc){0}, &gpu, &error);
    ulna_renderer_create(gpu, &(ulna_renderer_desc){.width = 1280, .height = 720}, &renderer,
                         &error);
    ulna_renderer_load(renderer, asset, &model, &error);
    ulna_renderer_add(renderer, &(ulna_instance){.model = model, .world = &world},
                      &hero.object.handle, &error);
    ulna_renderer_connect(renderer, ulna_figure_upload_size(hero.object.figure), &frame_desc,
                          &error);

    const size_t size = ulna_frame_size(&frame_desc);
    assert_ok(ulna_frame_create(&frame_desc, test_memory(size), size, &frame, &error), &error);
    const ulna_update update = {.frame = frame, .characters = &hero, .character_count = 1};
    ulna_frame_begin(frame);
    ulna_frame_run(&update);
    ulna_frame_end(frame, &counters, &error);
    ulna_renderer_draw(renderer, &view, &error);

    ulna_draw_report report;
    assert_ok(ulna_renderer_report(renderer, &report, &error), &error);
    assert_int_equal(report.objects, 1);
    assert_true(report.triangles > 0);
    ulna_renderer_destroy(renderer);
    ulna_gpu_destroy(gpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_character_is_drawn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
