/** What an asset holds beside joints, clips and meshes. Properties and units are glTF's. */
#ifndef ULNA_SCENE_H
#define ULNA_SCENE_H

#include "ulna/base.h"

/** What the node schema writes. */
typedef struct ulna_node {
    ulna_transform transform;
    bool visible; /**< Its own flag; a hidden node also hides those below it. */
} ulna_node;

/** An image file, as the artist saved it. */
typedef struct ulna_image {
    const char *name;
    const char *media_type; /**< Such as "image/png". */
    const void *bytes;      /**< NULL when the file was missing at import. */
    size_t size;
} ulna_image;

typedef enum ulna_wrap { ULNA_WRAP_REPEAT, ULNA_WRAP_CLAMP, ULNA_WRAP_MIRROR } ulna_wrap;

typedef struct ulna_texture {
    uint32_t image; /**< Or ULNA_NONE. */
    ulna_wrap wrap_u, wrap_v;
    bool nearest; /**< Magnified without filtering, as pixel art is. */
} ulna_texture;

typedef enum ulna_texture_slot {
    ULNA_TEXTURE_BASE_COLOR,
    ULNA_TEXTURE_METALLIC_ROUGHNESS,
    ULNA_TEXTURE_NORMAL,
    ULNA_TEXTURE_OCCLUSION,
    ULNA_TEXTURE_EMISSIVE,
    ULNA_TEXTURE_SLOT_COUNT
} ulna_texture_slot;

/** A texture in a material. Coordinates are scaled, rotated (radians), then offset. */
typedef struct ulna_texture_use {
    uint32_t texture; /**< Or ULNA_NONE. */
    uint32_t uv_set;
    float offset[2];
    float rotation;
    float scale[2];
} ulna_texture_use;

typedef enum ulna_alpha_mode {
    ULNA_ALPHA_OPAQUE,
    ULNA_ALPHA_MASK,
    ULNA_ALPHA_BLEND
} ulna_alpha_mode;

/** Colours are linear. */
typedef struct ulna_material {
    const char *name;
    /** The glTF extensions that no field here covers, as a JSON object, or "". */
    const char *extensions;
    float base_color[4];
    float metallic, roughness;
    float emissive[3];
    float emissive_strength;
    float alpha_cutoff;
    float normal_scale;
    float occlusion_strength;
    ulna_texture_use textures[ULNA_TEXTURE_SLOT_COUNT];
    ulna_alpha_mode alpha_mode;
    bool double_sided;
    bool unlit;
} ulna_material;

typedef enum ulna_light_type {
    ULNA_DIRECTIONAL_LIGHT,
    ULNA_POINT_LIGHT,
    ULNA_SPOT_LIGHT
} ulna_light_type;

/** Shines along its joint's -Z. */
typedef struct ulna_light {
    const char *name;
    ulna_light_type type;
    float color[3];
    float intensity;                          /**< Lux if directional, else candela. */
    float range;                              /**< 0 is unlimited. */
    float inner_cone_angle, outer_cone_angle; /**< From the axis, in radians. */
} ulna_light;

/** Looks along its joint's -Z, with +Y up. */
typedef struct ulna_camera {
    const char *name;
    bool orthographic;
    float yfov;         /**< Radians. */
    float aspect_ratio; /**< 0 follows the viewport. */
    float xmag, ymag;   /**< Half the width and height of an orthographic view. */
    float znear, zfar;  /**< A zfar of 0 is infinite. */
} ulna_camera;

/** What hangs on a joint. Indices are ULNA_NONE where nothing does. */
typedef struct ulna_attachments {
    uint32_t light;
    uint32_t camera;
    bool hidden; /**< By default; a clip may animate ULNA_NODE_VISIBLE. */
} ulna_attachments;

#endif
