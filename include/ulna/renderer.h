/**
 * The reference renderer: it draws what the frame of ulna/frame.h skins. Link libulna_vulkan.
 *
 *     ulna_frame_begin(frame);    // waits until the GPU is done with the ring's next buffer
 *     ulna_frame_run(&update);
 *     ulna_frame_end(frame, &counters, &error);
 *     ulna_renderer_draw(renderer, &view, &error);
 *
 * An object that was not skinned since the last ulna_frame_begin is not drawn.
 */
#ifndef ULNA_RENDERER_H
#define ULNA_RENDERER_H

#include "ulna/frame.h"
#include "ulna/gpu.h"
#include "ulna/picture.h"

#define ULNA_MAX_VIEW_LIGHTS 8

typedef struct ulna_renderer ulna_renderer;

/** An asset's meshes and textures on the GPU. */
typedef struct ulna_gpu_model ulna_gpu_model;

/** Zero selects each default. No side may be over ULNA_MAX_PICTURE_SIDE. */
typedef struct ulna_renderer_desc {
    uint32_t width, height; /**< Default: 960x720. */
    uint32_t samples;       /**< For each pixel: 1 or 4. Default: 4, up to 2560x1440. */
    uint32_t shadow_width, shadow_height; /**< Default: 1024x1024. */
} ulna_renderer_desc;

ULNA_API ulna_result ulna_renderer_create(ulna_gpu *gpu, const ulna_renderer_desc *desc,
                                          ulna_renderer **renderer, ulna_error *error);

/** Waits for the GPU, and frees the models too. */
ULNA_API void ulna_renderer_destroy(ulna_renderer *renderer);

/** Waits for the GPU, and makes the images anew. After a failure, resize again or destroy. */
ULNA_API ulna_result ulna_renderer_resize(ulna_renderer *renderer, const ulna_renderer_desc *desc,
                                          ulna_error *error);

/** With each default filled in. */
ULNA_API ulna_renderer_desc ulna_renderer_describe(const ulna_renderer *renderer);

/** The asset must outlive the model. */
ULNA_API ulna_result ulna_renderer_load(ulna_renderer *renderer, const ulna_asset *asset,
                                        ulna_gpu_model **model, ulna_error *error);

/** Waits for the GPU, and frees a model. Its objects are no longer drawn. It may be NULL. */
ULNA_API void ulna_renderer_unload(ulna_renderer *renderer, ulna_gpu_model *model);

typedef enum ulna_render_path {
    ULNA_PATH_CLASSIC, /**< Vertices carry joints and weights, and crowds draw instanced. */
    ULNA_PATH_MESHLET, /**< What has no meshlets takes the classic path. */
    ULNA_PATH_CPU      /**< ulna_mesh_skin fills a vertex buffer. */
} ulna_render_path;

/** The pointers are read at every draw, and may be NULL. */
typedef struct ulna_instance {
    ulna_gpu_model *model;
    ulna_render_path path;
    const ulna_matrix *world;
    /** On the asset's own skeleton, for animated materials and visibility: a `kept_pose`. */
    const ulna_pose *pose;
} ulna_instance;

/** Gives the handle for a character's object, whose figure must be of the model's asset. */
ULNA_API ulna_result ulna_renderer_add(ulna_renderer *renderer, const ulna_instance *instance,
                                       uint64_t *handle, ulna_error *error);

/** Removes every object. Their handles then join to nothing. */
ULNA_API void ulna_renderer_clear(ulna_renderer *renderer);

/**
 * Makes a ring for `upload_size` bytes a frame, and sets the ring, the frames in flight and both
 * features of `desc`. A frame that was connected before must not be used again.
 */
ULNA_API ulna_result ulna_renderer_connect(ulna_renderer *renderer, size_t upload_size,
                                           ulna_frame_desc *desc, ulna_error *error);

/** Looks along the -Z of `place`, whose scale is ignored. */
typedef struct ulna_viewpoint {
    ulna_camera lens;
    ulna_matrix place;
} ulna_viewpoint;

typedef struct ulna_placed_light {
    ulna_light light; /**< A white surface under pi lux shows as white. */
    ulna_matrix place;
} ulna_placed_light;

/** A disc with a grid, which takes shadows and hides nothing. All zero is none. */
typedef struct ulna_floor {
    ulna_vec3 center;
    float radius;
    float cell;               /**< The side of the grid's squares. */
    float scroll_x, scroll_z; /**< Slides the grid back, under a character that runs on the spot. */
} ulna_floor;

typedef struct ulna_placed_bone {
    ulna_vec3 head;
    float head_radius;
    ulna_vec3 tail;
    float tail_radius;
    float color[3];
} ulna_placed_bone;

typedef enum ulna_tint {
    ULNA_TINT_NONE,
    ULNA_TINT_WEIGHTS, /**< A colour for each joint. */
    ULNA_TINT_JOINT,   /**< The weight of `tint_joint`, from blue to red. */
    ULNA_TINT_CLUSTERS /**< A colour for each cluster of the meshlet path. */
} ulna_tint;

typedef struct ulna_view {
    ulna_viewpoint camera;           /**< Keeps its height, and takes the picture's shape. */
    ulna_viewpoint sun;              /**< Orthographic. Its box is that of the shadow map. */
    float dimming;                   /**< Of the sun and the sky: 0 to 1. */
    const ulna_placed_light *lights; /**< They cast no shadows. */
    uint32_t light_count;            /**< Up to ULNA_MAX_VIEW_LIGHTS. */
    ulna_floor ground;
    const ulna_placed_bone *bones;
    uint32_t bone_count;
    bool bones_on_top; /**< Otherwise they are solid things, with shadows. */
    ulna_tint tint;
    uint32_t tint_joint;
    float lod_pixels;     /**< The error that the meshlet path may show. 0 is full detail. */
    bool without_culling; /**< Has the meshlet path draw clusters that cannot be seen. */
} ulna_view;

/** Submits a picture without waiting for it. Two may be in flight. */
ULNA_API ulna_result ulna_renderer_draw(ulna_renderer *renderer, const ulna_view *view,
                                        ulna_error *error);

/**
 * The picture, in VK_FORMAT_R8G8B8A8_SRGB and VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL. A blit that is
 * submitted to the device's queue between two draws needs no barrier for it.
 */
ULNA_API VkImage ulna_renderer_image(const ulna_renderer *renderer);

/* The calls below wait for the last draw, and tell of it. */

typedef struct ulna_draw_report {
    uint32_t objects;
    uint32_t draws;     /**< Calls in the colour pass. */
    uint64_t triangles; /**< Of meshes, in the colour pass. */
    uint64_t clusters, clusters_drawn;
    double shadow_seconds, seconds; /**< By the GPU's clock: up to the shadows' end, and in all. */
} ulna_draw_report;

ULNA_API ulna_result ulna_renderer_report(ulna_renderer *renderer, ulna_draw_report *report,
                                          ulna_error *error);

/** `picture` has the renderer's size, and its pixels are the caller's. */
ULNA_API ulna_result ulna_renderer_read_color(ulna_renderer *renderer, const ulna_picture *picture,
                                              ulna_error *error);

/** One float a texel, top row first: 0 at the sun's near plane, and 1 where nothing is. */
ULNA_API ulna_result ulna_renderer_read_shadow(ulna_renderer *renderer, float *depths,
                                               ulna_error *error);

/** In the world. */
typedef struct ulna_drawn_vertex {
    ulna_vec3 position;
    ulna_vec3 motion; /**< Since the previous frame. On the CPU path, that of `world` alone. */
    ulna_vec3 normal;
    float tangent[4];
} ulna_drawn_vertex;

/** Runs an object's vertex shader on each vertex of a mesh, before the next ulna_frame_begin. */
ULNA_API ulna_result ulna_renderer_read_vertices(ulna_renderer *renderer, uint64_t handle,
                                                 uint32_t mesh, ulna_drawn_vertex *vertices,
                                                 ulna_error *error);

#endif
