/* A scene as the host holds it, in metres and flicks, and the steps that fill it. */
#ifndef ULNA_PS1_SCENE_LOADED_H
#define ULNA_PS1_SCENE_LOADED_H

#include "import/model/model.h"
#include "lua/script.h"
#include "ps1/console/stage.h"
#include "runtime/base/trig.h"
#include "ulna/property.h"
#include "ulna/ps1_scene.h"

enum {
    ULNA_PS1_MAX_OBJECTS = 1024,
    ULNA_PS1_MAX_TIMELINES = 256,
    ULNA_PS1_MAX_SCRIPTS = 64,
    ULNA_PS1_MAX_SECONDS = 600,
    ULNA_PS1_MAX_CUES = 1 << 18, /* Twice what main RAM holds. */
    ULNA_PS1_MAX_LIGHTS = 3
};

/* Texels and their palette, as video RAM holds them, and where they go there. */
typedef struct ulna_ps1_sheet {
    const char *identity; /* The resolved path of its file. */
    uint32_t width, height, bits;
    const void *texels, *palette;
    const ulna_psx_model *holder; /* The model whose bytes hold them, or NULL. */
    ulna_psx_upload texels_place, palette_place;
} ulna_ps1_sheet;

typedef struct ulna_ps1_scene_asset {
    const char *identity;
    const ulna_psx_model *model;
} ulna_ps1_scene_asset;

typedef struct ulna_ps1_box {
    ulna_vec3 low, high;
    bool has_points;
} ulna_ps1_box;

typedef struct ulna_ps1_object {
    const char *name;
    ulna_transform transform;
    uint32_t asset;             /* Or ULNA_NONE. */
    uint32_t sheet;             /* Or ULNA_NONE. */
    ulna_psx_material material; /* Without the sheet's place. */
    ulna_psx_animator_desc animator;
    /* The object, or ULNA_NONE, and its bone, from which the transform then counts. */
    uint32_t holder, bone;
    ulna_ps1_box shown; /* Of a skin's clips that may play, and of what it holds; in its units. */
} ulna_ps1_object;

/* A timeline or a standalone clip, bound to the scene's objects (see targets.h). */
typedef struct ulna_ps1_sequence {
    ulna_clip_desc desc; /* A target's object is its number in the scene, or past them all. */
    ulna_model *source;  /* Holds the keys of one that came from a model file. */
    const ulna_property_binding *binding;
    ulna_time start;
    bool loop;
} ulna_ps1_sequence;

/* A cue before the console's units are chosen. The camera's number is the count of objects. */
typedef struct ulna_ps1_draft_cue {
    ulna_time time, duration;
    uint32_t order; /* Among those of one time. */
    uint32_t object;
    ulna_psx_cue_kind kind;
    bool loop;
    uint32_t value;
    ulna_transform to;
} ulna_ps1_draft_cue;

/* A position or target whose x is NaN has not been chosen yet. */
typedef struct ulna_ps1_camera {
    ulna_vec3 position, target;
    float fov; /* Vertical, in degrees. */
} ulna_ps1_camera;

typedef struct ulna_ps1_light {
    ulna_vec3 from;
    ulna_vec3 color;
} ulna_ps1_light;

struct ulna_ps1_stage {
    ulna_arena arena;
    ulna_ps1_stage_info info;
    const char **files, **warnings; /* Counted in `info`, as objects and scripts are. */

    /* An object brings at most one asset, one sheet and one sequence. */
    ulna_ps1_object objects[ULNA_PS1_MAX_OBJECTS];
    ulna_ps1_scene_asset assets[ULNA_PS1_MAX_OBJECTS];
    ulna_ps1_sheet sheets[ULNA_PS1_MAX_OBJECTS];
    ulna_ps1_sequence sequences[ULNA_PS1_MAX_OBJECTS + ULNA_PS1_MAX_TIMELINES];
    ulna_script_source scripts[ULNA_PS1_MAX_SCRIPTS];
    ulna_ps1_draft_cue *cues;
    uint32_t asset_count, sheet_count, sequence_count, cue_count;

    ulna_time duration;
    bool repeat, dither;
    ulna_vec3 background, ambient;
    ulna_ps1_camera camera;
    ulna_ps1_light lights[ULNA_PS1_MAX_LIGHTS];
    uint32_t light_count; /* ULNA_NONE until the defaults are chosen. */

    ulna_vec3 origin;    /* Where the console's world has its own. */
    int32_t world_shift; /* A metre is 2^world_shift world units. */
    uint32_t depth_shift;
    uint64_t video_ram; /* Bytes. */
};

/* NULL for the camera, and for an object that draws nothing. */
static inline const ulna_psx_model *ulna_ps1_model_of(const ulna_ps1_stage *stage,
                                                      uint32_t object) {
    const uint32_t asset =
        object < stage->info.object_count ? stage->objects[object].asset : ULNA_NONE;
    return asset == ULNA_NONE ? NULL : stage->assets[asset].model;
}

/* NULL for an object without an animator. */
static inline const ulna_psx_model *ulna_ps1_skin_of(const ulna_ps1_stage *stage, uint32_t object) {
    const ulna_psx_model *model = ulna_ps1_model_of(stage, object);
    return model && model->magic == ULNA_PSX_SKIN_MAGIC ? model : NULL;
}

/* Also false for the camera. */
static inline bool ulna_ps1_is_attached(const ulna_ps1_stage *stage, uint32_t object) {
    return object < stage->info.object_count && stage->objects[object].holder != ULNA_NONE;
}

static inline ulna_time ulna_ps1_clip_duration(const ulna_psx_model *skin, uint32_t clip) {
    return ulna_psx_model_clips(skin)[clip].duration * ULNA_SECOND / ULNA_PSX_SECOND;
}

static inline int32_t ulna_ps1_fixed_speed(float speed) {
    return (int32_t)lroundf(
        fminf(fmaxf(speed * ULNA_PSX_UNIT, ULNA_PSX_MIN_SPEED), ULNA_PSX_MAX_SPEED));
}

/* In pixels. */
static inline float ulna_ps1_focal_length(const ulna_ps1_camera *camera) {
    const float half = camera->fov * (float)(ULNA_PI / 360);
    return 0.5F * ULNA_PSX_SCREEN_HEIGHT * ulna_cos(half) / ulna_sin(half);
}

static inline void ulna_ps1_color_bytes(ulna_vec3 color, uint8_t bytes[3]) {
    bytes[0] = (uint8_t)lroundf(color.x * 255);
    bytes[1] = (uint8_t)lroundf(color.y * 255);
    bytes[2] = (uint8_t)lroundf(color.z * 255);
}

#endif
