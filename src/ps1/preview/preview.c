#include "ulna/ps1_preview.h"

#include "ps1/console/stage.h"
#include "ps1/preview/gpu.h"
#include "ps1/scene/show.h"
#include "runtime/base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct viewer {
    ulna_ps1_show *show;
    ulna_ps1_gpu *gpu;
    ulna_picture picture;
    ulna_ps1_preview_report *report;
    uint32_t step, zoom;
    uint32_t frames_stepped;
} viewer;

static void upload_textures(ulna_ps1_gpu *gpu, const ulna_psx_scene *scene) {
    const ulna_psx_upload *uploads = ulna_psx_at(scene, scene->uploads);
    for (const ulna_psx_upload *each = uploads; each < uploads + scene->upload_count; each++) {
        const uint16_t *cells = ulna_psx_at(scene, each->cells);
        for (uint32_t row = 0; row < each->height; row++, cells += each->width) {
            memcpy(&gpu->vram[each->y + row][each->x], cells, each->width * sizeof *cells);
        }
    }
}

/* Into the first framebuffer. The second lies a multiple of four rows below, so dithers alike. */
static ulna_result draw_frame(viewer *view, ulna_error *error) {
    enum { WIDTH = ULNA_PSX_SCREEN_WIDTH, HEIGHT = ULNA_PSX_SCREEN_HEIGHT };
    ulna_psx_stage *world = ulna_ps1_show_world(view->show);
    const uint8_t *back = world->scene->background;
    const uint32_t start[] = {
        0xE1000000 | (uint32_t)world->scene->dither << 9,
        0xE4000000 | (HEIGHT - 1) << 10 | (WIDTH - 1),
        0x02000000 | (uint32_t)(back[2] << 16 | back[1] << 8 | back[0]),
        0,
        HEIGHT << 16 | WIDTH,
    };
    ulna_result result =
        ulna_ps1_gpu_execute(view->gpu, start, sizeof start / sizeof *start, error);
    uint32_t triangles = 0;
    for (const uint32_t *link = ulna_psx_stage_draw(world); link && !result;
         link = ulna_psx_stage_next(world, link)) {
        result = ulna_ps1_gpu_execute(view->gpu, link + 1, *link >> 24, error);
        triangles += *link >> 24 != 0;
    }
    if (triangles > view->report->triangles) {
        view->report->triangles = triangles;
    }
    return result;
}

static ulna_result take_picture(void *user, uint32_t index, ulna_picture *picture,
                                ulna_error *error) {
    viewer *view = user;
    ulna_result result = ULNA_OK;
    const uint32_t frame = view->report->first_frame + index * view->step;
    for (; !result && view->frames_stepped <= frame; view->frames_stepped++) {
        result = ulna_ps1_show_step(view->show, error);
    }
    if (!result && index == 0) {
        upload_textures(view->gpu, ulna_ps1_show_world(view->show)->scene);
    }
    result = result ? result : draw_frame(view, error);
    ulna_ps1_gpu_display(view->gpu, view->zoom, &view->picture);
    *picture = view->picture;
    return result;
}

static ulna_result plan(const ulna_ps1_preview_options *options, uint32_t scene_frames,
                        double frame_seconds, viewer *view, ulna_error *error) {
    const double time = options->time, duration = options->duration;
    if (!(time >= 0 && duration >= 0 && time + duration <= ULNA_PS1_MAX_PREVIEW_SECONDS)) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "a preview lies between 0 and %d s, and this one runs from %g to %g s",
                         ULNA_PS1_MAX_PREVIEW_SECONDS, time, time + duration);
    }
    if (view->zoom > ULNA_PS1_MAX_PREVIEW_ZOOM) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "a zoom of %u is past the limit of %d",
                         view->zoom, ULNA_PS1_MAX_PREVIEW_ZOOM);
    }
    const double first = round(time / frame_seconds);
    const double frames = duration > 0 ? duration / frame_seconds : scene_frames - first;
    const double pictures = options->film ? fmax(1, round(frames / view->step)) : 1;
    if (pictures > ULNA_PS1_MAX_PREVIEW_PICTURES) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the film would have %.0f pictures, and the limit is %d; give it a "
                         "shorter duration or a longer step",
                         pictures, ULNA_PS1_MAX_PREVIEW_PICTURES);
    }
    *view->report = (ulna_ps1_preview_report){.first_frame = (uint32_t)first,
                                              .picture_count = (uint32_t)pictures,
                                              .width = ULNA_PSX_SCREEN_WIDTH * view->zoom,
                                              .height = ULNA_PSX_SCREEN_HEIGHT * view->zoom};
    return ULNA_OK;
}

static ulna_result encode_still(viewer *view, ulna_bytes *png, ulna_error *error) {
    ulna_picture picture;
    const ulna_result result = take_picture(view, 0, &picture, error);
    return result ? result : ulna_picture_encode_png(&picture, png, error);
}

ulna_result ulna_ps1_preview(const ulna_ps1_stage *stage, const ulna_ps1_preview_options *options,
                             ulna_bytes *file, ulna_ps1_preview_report *report, ulna_error *error) {
    const ulna_ps1_preview_options defaults = {0};
    ulna_ps1_preview_report unwanted;
    options = options ? options : &defaults;
    report = report ? report : &unwanted;
    const ulna_ps1_stage_info info = ulna_ps1_stage_describe(stage);
    const double frame_seconds =
        ulna_psx_cycles_per_frame(info.pal ? ULNA_PSX_PAL : ULNA_PSX_NTSC) /
        (double)ULNA_PSX_CYCLES_PER_SECOND;
    viewer view = {.gpu = calloc(1, sizeof(ulna_ps1_gpu)),
                   .report = report,
                   .step = options->step ? options->step : 2,
                   .zoom = options->zoom ? options->zoom : 1};
    if (!view.gpu) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory for the video RAM");
    }
    ulna_result result = plan(options, info.frame_count, frame_seconds, &view, error);
    result =
        result ? result : ulna_picture_create(report->width, report->height, &view.picture, error);
    result = result ? result : ulna_ps1_show_create(stage, &view.show, error);
    if (!result) {
        const ulna_film film = {.frame_count = report->picture_count,
                                .frame_seconds = view.step * frame_seconds,
                                .draw = take_picture,
                                .user = &view};
        result = options->film ? ulna_film_encode_webp(&film, file, error)
                               : encode_still(&view, file, error);
    }
    ulna_ps1_show_destroy(view.show);
    free(view.picture.pixels);
    free(view.gpu);
    return result;
}
