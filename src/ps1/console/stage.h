/**
 * Runs a packed scene. The console's player and the host's preview share this loop:
 *
 *     ulna_psx_stage_start(&stage, scene, memory, fast);
 *     for (;;) {
 *         const uint32_t *first = ulna_psx_stage_draw(&stage);
 *         ... hand the list to the GPU, and wait for a vertical blank ...
 *         ulna_psx_stage_advance(&stage, blanks);
 *     }
 */
#ifndef ULNA_PSX_STAGE_H
#define ULNA_PSX_STAGE_H

#include "scene.h"

/** A move that a cue began, or a place when it has ended. */
typedef struct ulna_psx_motion {
    ulna_psx_transform from, to;
    ulna_psx_time elapsed, duration;
} ulna_psx_motion;

/** An object as it is now. */
typedef struct ulna_psx_actor {
    ulna_psx_animator animator; /**< `skin` is NULL unless the object has one. */
    ulna_psx_motion motion;
} ulna_psx_actor;

/** What a scene needs beside its own bytes, as the console counts it. */
typedef struct ulna_psx_needs {
    uint32_t scratch; /**< For the largest model. */
    uint32_t packets; /**< For one frame in which every triangle shows, and the spare ones. */
    uint32_t memory;  /**< In all: scratch, actors, and two frames' packets and tables. */
} ulna_psx_needs;

typedef struct ulna_psx_stage {
    const ulna_psx_scene *scene;
    ulna_psx_needs needs;
    ulna_psx_actor *actors; /**< One for each object. */
    ulna_psx_motion camera;
    ulna_psx_clock clock;
    ulna_psx_time time;     /**< Since the start. */
    ulna_psx_time cue_time; /**< Since the cues last started. */
    uint32_t next_cue;
    uint32_t *frames[2]; /**< Each a table, then packets. */
    uint32_t frames_drawn;
    ulna_psx_canvas canvas;
} ulna_psx_stage;

/** Counts one more object into `needs`. `model` may be NULL. */
ULNA_PSX_API void ulna_psx_needs_add(ulna_psx_needs *needs, const ulna_psx_model *model,
                                     const ulna_psx_material *material);

/** The scene fits if `size + memory <= ULNA_PSX_MAIN_RAM - ULNA_PSX_RESERVED_RAM`. */
ULNA_PSX_API ulna_psx_needs ulna_psx_scene_needs(const ulna_psx_scene *scene);

/**
 * Starts the animators and applies the cues of time 0. `memory` is aligned to eight and has the
 * size that the scene needs, which is under 16 MiB; `fast` is as in ulna_psx_canvas.
 */
ULNA_PSX_API void ulna_psx_stage_start(ulna_psx_stage *stage, const ulna_psx_scene *scene,
                                       void *memory, void *fast);

/** Lets `blanks` frames pass, under an hour's worth, and applies cues up to the new time. */
ULNA_PSX_API void ulna_psx_stage_advance(ulna_psx_stage *stage, uint32_t blanks);

/**
 * Applies a cue now, whatever its time. A script's call that is applied so, and recorded with the
 * stage's `time`, plays back to the same bits.
 */
ULNA_PSX_API void ulna_psx_stage_apply(ulna_psx_stage *stage, const ulna_psx_cue *cue);

/** Where an object or ULNA_PSX_CAMERA is now; for an attached object, its offset. */
ULNA_PSX_API ulna_psx_transform ulna_psx_stage_transform(const ulna_psx_stage *stage,
                                                         uint32_t object);

/**
 * Builds a frame, and returns the first link of its list, which lasts until the next draw but one.
 * A link's top byte counts the GP0 words that follow it: none, or one triangle. Coordinates count
 * from the top left of the screen.
 */
ULNA_PSX_API const uint32_t *ulna_psx_stage_draw(ulna_psx_stage *stage);

/** The link after this one, in the order of drawing, or NULL. */
ULNA_PSX_API const uint32_t *ulna_psx_stage_next(const ulna_psx_stage *stage, const uint32_t *link);

#endif
