/* The renderer's state, and the steps of a draw. */
#ifndef ULNA_VULKAN_RENDERER_H
#define ULNA_VULKAN_RENDERER_H

#include "vulkan/model.h"

#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_SRGB
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
#define PUSH_STAGES                                                                                \
    (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT)

enum { FRAMES_IN_FLIGHT = 2, PUSH_SIZE = 128, WRAP_COUNT = ULNA_WRAP_MIRROR + 1 };
enum { SET_SCENE, SET_MATERIAL, SET_GEOMETRY, SET_CAPTURE, SET_COUNT };
enum { STREAM_VIEW, STREAM_OBJECTS, STREAM_MATERIALS, STREAM_BONES, STREAM_SKINNED, STREAM_COUNT };
enum { STAMP_START, STAMP_SHADOWS, STAMP_END, STAMP_COUNT };

/* Its index is also its place in the shaders' `objects`. */
typedef struct vk_object {
    ulna_instance instance; /* The model is NULL once it is unloaded. */
    bool *hidden;           /* For each joint, if its pose can change that; else NULL. */
    ulna_offer offer;
    uint64_t offered; /* The frame of `offer`. */
    bool virtualized; /* The meshlet feature took it. */
    uint64_t placed;  /* The frame of `world`. */
    ulna_matrix world, previous_world;
} vk_object;

/* Consecutive objects that draw one mesh in the same way. */
typedef struct vk_batch {
    const ulna_gpu_model *model;
    const vk_mesh *mesh;
    uint32_t first_object, count;
    bool mirrored;
    VkDeviceSize skinned; /* On the CPU path, where its vertices lie in STREAM_SKINNED. */
} vk_batch;

/* One object's part that shows what is behind it. */
typedef struct vk_sheer_part {
    uint32_t batch, instance, part;
    float depth;
} vk_sheer_part;

/* What one picture in flight has to itself. */
typedef struct vk_flight {
    vk_commands commands;
    vk_stream streams[STREAM_COUNT];
    VkDescriptorSet set; /* Set 0. */
    VkQueryPool stamps;
    uint64_t frame; /* Whose palettes it reads. */
    ulna_draw_report report;
} vk_flight;

struct ulna_renderer {
    ulna_gpu *gpu;
    ulna_renderer_desc desc;
    /* `color` and `depth` have a texel for each sample. */
    vk_image color, depth, shadow, picture, blank;
    VkSampler shadow_sampler, samplers[WRAP_COUNT * WRAP_COUNT * 2];
    VkDescriptorSetLayout set_layouts[SET_COUNT];
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet capture_set;
    vk_pipelines pipelines;
    ulna_gpu_model *models;

    vk_object *objects;
    uint32_t object_count, object_capacity;
    uint32_t generation; /* The high half of handles. */

    vk_stream ring;
    uint64_t frame;        /* Counts calls to ulna_frame_begin, from 1. */
    uint64_t begun[2];     /* The same, as the classic and the meshlet feature heard them. */
    uint64_t copied_frame; /* The last one whose palettes reached the device. */

    vk_flight flights[FRAMES_IN_FLIGHT];
    vk_flight *flight; /* That of the draw being recorded, or of the last one. */
    bool drawn;        /* The images hold a picture. */
    vk_view_data view_data;
    vk_batch *batches;
    uint32_t batch_count, batch_capacity;
    vk_sheer_part *sheer;
    uint32_t sheer_count, sheer_capacity;

    struct vk_meshlets *meshlets;
};

static inline bool vk_is_drawn(const ulna_renderer *renderer, const vk_object *object) {
    return object->instance.model && object->offered == renderer->frame;
}

static inline bool vk_is_hidden(const vk_object *object, const vk_mesh *mesh) {
    return (object->hidden ? object->hidden : object->instance.model->hidden)[mesh->info.joint];
}

static inline const ulna_matrix *vk_palette(const ulna_renderer *renderer,
                                            const vk_object *object) {
    return (const ulna_matrix *)renderer->ring.host.mapped + object->offer.palette;
}

/* objects.c */

/* NULL for a handle that is not this renderer's. */
vk_object *ulna_vk_find_object(const ulna_renderer *renderer, uint64_t handle);

/* Whether its triangles face front when clockwise. */
bool ulna_vk_is_mirrored(const ulna_renderer *renderer, const vk_object *object,
                         const vk_mesh *mesh);

/* Fills STREAM_OBJECTS and STREAM_MATERIALS. */
bool ulna_vk_objects_write(ulna_renderer *renderer);

/* Records the copy of the palettes that this frame uses. */
void ulna_vk_ring_copy(ulna_renderer *renderer);

/* view.c */

/* Fills `view_data`, STREAM_VIEW and STREAM_BONES. */
bool ulna_vk_view_write(ulna_renderer *renderer, const ulna_view *view);

/* materials.c */

/* What shaders/material.glsl needs to know in the colour pass. Blended parts get COVER_SOLID. */
vk_variant ulna_vk_material_variant(const vk_material *material, const vk_mesh *mesh,
                                    const ulna_view *view);

/* batches.c */

/* Fills `batches`, `sheer` and STREAM_SKINNED. */
bool ulna_vk_batches_build(ulna_renderer *renderer);

/* Whether the classic path draws a part of a batch. */
bool ulna_vk_batch_draws(const ulna_renderer *renderer, const vk_batch *batch, const vk_part *part);

/* classic.c */

void ulna_vk_classic_draw_shadows(ulna_renderer *renderer, const ulna_view *view);
void ulna_vk_classic_draw_solid(ulna_renderer *renderer, const ulna_view *view);
void ulna_vk_classic_draw_sheer(ulna_renderer *renderer, const ulna_view *view);
void ulna_vk_classic_capture(ulna_renderer *renderer, VkCommandBuffer commands, uint32_t object,
                             const vk_mesh *mesh);

/* draw.c */

/* Either image may be NULL, and is in VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL. */
typedef struct vk_pass {
    const vk_image *color, *depth;
    VkAttachmentLoadOp color_load, depth_load; /* A colour clears to zero. */
    float clear_depth;
} vk_pass;

/* Begins rendering over the whole of the images, with no culling. */
void ulna_vk_pass_begin(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_pass *pass);

#endif
