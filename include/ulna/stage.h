/**
 * A stage: one asset, or a crowd of it, played through ulna/frame.h and framed for ulna/renderer.h.
 * It is what `ulna render` and `ulna view` show. Link libulna_vulkan.
 */
#ifndef ULNA_STAGE_H
#define ULNA_STAGE_H

#include "ulna/renderer.h"

#define ULNA_MAX_CROWD 100000
#define ULNA_MAX_CROWD_JOINTS 10000000
#define ULNA_MAX_FILM_FRAMES 10000
#define ULNA_MAX_GRAPH_SECONDS 3600

typedef struct ulna_stage ulna_stage;

typedef enum ulna_lighting {
    ULNA_LIGHTING_BOTH,
    ULNA_LIGHTING_STUDIO, /**< The sun and the sky alone. */
    ULNA_LIGHTING_ASSET   /**< The asset's own lights, if it has any. */
} ulna_lighting;

/** Zero selects each default. All that it points to outlives the stage. */
typedef struct ulna_stage_desc {
    ulna_renderer *renderer; /**< The stage clears and connects it. */
    const ulna_asset *asset;
    ulna_gpu_model *model; /**< The asset, loaded into the renderer. */
    ulna_render_path path;
    uint32_t character_count; /**< Default: 1. A crowd stands in a disc, and plays on the spot. */

    /** Give one of these three. Default: the rest pose. */
    const ulna_clip *clip;
    const ulna_graph *graph;
    bool every_clip; /**< The characters take the asset's clips in turn. */

    bool loop;        /**< Otherwise a lone character's clip holds at its ends. */
    ulna_time period; /**< Clips change their pace, up to twofold, to loop within this. */
    /** Frames all of a clip's travel. Default: as much as leaves the character large. */
    bool travel;
    const char *camera; /**< One of the asset's, by its name, its joint's or its number. */
    ulna_lighting lighting;
} ulna_stage_desc;

/** The default camera is fitted to the clip, and to the shape that the renderer has now. */
ULNA_API ulna_result ulna_stage_create(const ulna_stage_desc *desc, ulna_stage **stage,
                                       ulna_error *error);

ULNA_API void ulna_stage_destroy(ulna_stage *stage);

typedef struct ulna_stage_info {
    ulna_character *characters; /**< With a graph, set parameters through their logic. */
    uint32_t character_count;
    ulna_time time;
    ulna_vec3 center; /**< Of all that the default camera sees. */
    float radius;
    ulna_frame_counters counters; /**< Of the last advance. */
} ulna_stage_info;

/** Its pointers are into the stage. */
ULNA_API ulna_stage_info ulna_stage_describe(const ulna_stage *stage);

/** Sets the clock of clips, for the next advance. A graph cannot seek. */
ULNA_API void ulna_stage_seek(ulna_stage *stage, ulna_time time);

/** Moves the clock on by 0 to ULNA_MAX_STEP, and runs one frame. */
ULNA_API ulna_result ulna_stage_advance(ulna_stage *stage, ulna_time step, ulna_error *error);

/**
 * The view of the last advance, to adjust and draw. It points into the stage. An asset without
 * meshes always shows its bones.
 */
ULNA_API ulna_result ulna_stage_view(ulna_stage *stage, bool skeleton, ulna_view *view,
                                     ulna_error *error);

/** Zero selects each default. */
typedef struct ulna_shot {
    ulna_time time;       /**< Of the picture, or of a film's start. */
    uint32_t frame_count; /**< Makes a film, in WebP. Default: one picture, in PNG. */
    ulna_time frame_time;
    uint32_t quality; /**< As in ulna_film. */
    bool shadow_map;  /**< In place of the colours: from 0 at the nearest to 255 for nothing. */
    bool skeleton;
    /** Called before each step, to set a graph's parameters. May be NULL. */
    void (*steer)(void *user, const ulna_stage *stage);
    /** Called before each draw. May be NULL. */
    void (*adjust)(void *user, ulna_view *view);
    void *user;
} ulna_shot;

/** Plays a new stage up to the shot's time, and draws and encodes it. The caller frees `file`. */
ULNA_API ulna_result ulna_stage_shoot(ulna_stage *stage, const ulna_shot *shot, ulna_bytes *file,
                                      ulna_error *error);

#endif
