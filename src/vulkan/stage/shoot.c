/* From a stage to a PNG or an animated WebP. */
#include "vulkan/stage/stage.h"

#include <stdlib.h>
#include <string.h>

#define GRAPH_STEP (ULNA_SECOND / 30)

typedef struct shooting {
    ulna_stage *stage;
    const ulna_shot *shot;
    ulna_picture picture;
} shooting;

static ulna_result step(const shooting *work, ulna_time time, ulna_error *error) {
    if (work->shot->steer) {
        work->shot->steer(work->shot->user, work->stage);
    }
    return ulna_stage_advance(work->stage, time, error);
}

static ulna_result go_to_start(const shooting *work, ulna_error *error) {
    ulna_stage *stage = work->stage;
    ulna_stage_seek(stage, work->shot->time);
    ulna_result result = step(work, 0, error);
    while (!result && stage->time < work->shot->time) {
        const ulna_time left = work->shot->time - stage->time;
        result = step(work, left < GRAPH_STEP ? left : GRAPH_STEP, error);
    }
    return result;
}

/* The pixels hold the depths, which are as large. What casts no shadow alone becomes 255. */
static void spread_depths(const ulna_picture *picture) {
    const size_t count = (size_t)picture->width * picture->height;
    const float *depths = (const void *)picture->pixels;
    float nearest = 1, farthest = 0;
    for (size_t i = 0; i < count; i++) {
        nearest = fminf(nearest, depths[i]);
        farthest = depths[i] < 1 ? fmaxf(farthest, depths[i]) : farthest;
    }
    const float scale = 254 / fmaxf(farthest - nearest, 1e-4F);
    for (size_t i = 0; i < count; i++) {
        const uint8_t gray = depths[i] < 1 ? (uint8_t)lroundf((depths[i] - nearest) * scale) : 255;
        memcpy(picture->pixels + 4 * i, (uint8_t[]){gray, gray, gray, 255}, 4);
    }
}

static ulna_result read_picture(const shooting *work, ulna_error *error) {
    ulna_renderer *renderer = work->stage->desc.renderer;
    if (!work->shot->shadow_map) {
        return ulna_renderer_read_color(renderer, &work->picture, error);
    }
    const ulna_result result =
        ulna_renderer_read_shadow(renderer, (void *)work->picture.pixels, error);
    if (!result) {
        spread_depths(&work->picture);
    }
    return result;
}

static ulna_result draw_frame(void *user, uint32_t frame, ulna_picture *picture,
                              ulna_error *error) {
    const shooting *work = user;
    const ulna_shot *shot = work->shot;
    ulna_view view;
    *picture = work->picture;
    ulna_result result = frame ? step(work, shot->frame_time, error) : go_to_start(work, error);
    result = result ? result : ulna_stage_view(work->stage, shot->skeleton, &view, error);
    if (!result && shot->adjust) {
        shot->adjust(shot->user, &view);
    }
    result = result ? result : ulna_renderer_draw(work->stage->desc.renderer, &view, error);
    return result ? result : read_picture(work, error);
}

static ulna_result check(const ulna_stage *stage, const ulna_shot *shot, ulna_error *error) {
    if (shot->frame_count > ULNA_MAX_FILM_FRAMES) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "a film of %u frames is past the limit of %d",
                         shot->frame_count, ULNA_MAX_FILM_FRAMES);
    }
    if (stage->desc.graph && shot->time > ULNA_MAX_GRAPH_SECONDS * ULNA_SECOND) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "a graph is played for at most %d s before a shot",
                         ULNA_MAX_GRAPH_SECONDS);
    }
    return ULNA_OK;
}

ulna_result ulna_stage_shoot(ulna_stage *stage, const ulna_shot *shot, ulna_bytes *file,
                             ulna_error *error) {
    const ulna_renderer_desc target = ulna_renderer_describe(stage->desc.renderer);
    shooting work = {stage, shot, {0}};
    ulna_result result = check(stage, shot, error);
    result = result ? result
                    : ulna_picture_create(shot->shadow_map ? target.shadow_width : target.width,
                                          shot->shadow_map ? target.shadow_height : target.height,
                                          &work.picture, error);
    if (!result && shot->frame_count) {
        const ulna_film film = {.frame_count = shot->frame_count,
                                .frame_seconds = ulna_time_to_seconds(shot->frame_time),
                                .quality = shot->quality,
                                .draw = draw_frame,
                                .user = &work};
        result = ulna_film_encode_webp(&film, file, error);
    } else if (!result) {
        ulna_picture picture;
        result = draw_frame(&work, 0, &picture, error);
        result = result ? result : ulna_picture_encode_png(&picture, file, error);
    }
    free(work.picture.pixels);
    return result;
}
