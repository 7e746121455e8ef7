/** Pictures of a scene, from the console runtime and a model of its GPU. Link libulna_ps1. */
#ifndef ULNA_PS1_PREVIEW_H
#define ULNA_PS1_PREVIEW_H

#include "ulna/picture.h"
#include "ulna/ps1_scene.h"

#define ULNA_PS1_MAX_PREVIEW_SECONDS 3600
#define ULNA_PS1_MAX_PREVIEW_PICTURES 10000
#define ULNA_PS1_MAX_PREVIEW_ZOOM 8

/** Zero selects each default. Times are rounded to the console's nearest frame. */
typedef struct ulna_ps1_preview_options {
    double time;     /**< Seconds at which the picture is taken, or the film starts. */
    double duration; /**< Seconds of film. Default: to the scene's end. */
    uint32_t step; /**< The console's frames from one picture of a film to the next. Default: 2. */
    uint32_t zoom; /**< Pixels across for each of the console's. Default: 1, for 320x240. */
    bool film;     /**< An animated WebP, not a PNG. */
} ulna_ps1_preview_options;

typedef struct ulna_ps1_preview_report {
    uint32_t first_frame, picture_count;
    uint32_t width, height;
    uint32_t triangles; /**< The most that one picture sent to the GPU. */
} ulna_ps1_preview_report;

/**
 * Draws a scene, with its scripts running live, into the bytes of a picture or a film. Refuses one
 * that is over budget. `options` and `report` may be NULL.
 */
ULNA_API ulna_result ulna_ps1_preview(const ulna_ps1_stage *stage,
                                      const ulna_ps1_preview_options *options, ulna_bytes *file,
                                      ulna_ps1_preview_report *report, ulna_error *error);

#endif
