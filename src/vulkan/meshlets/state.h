/* The meshlet path's state, and its steps. */
#ifndef ULNA_VULKAN_MESHLETS_STATE_H
#define ULNA_VULKAN_MESHLETS_STATE_H

#include "ulna/meshlets.h"
#include "vulkan/meshlet_path.h"

#define VISIBILITY_FORMAT VK_FORMAT_R32G32_UINT

enum { SET_FRAME = SET_CAPTURE };
enum { VIEW_CAMERA, VIEW_SUN, VIEW_COUNT };
enum { TILE_SIZE = 32, BIN_COUNT = 32, MODEL_BINDINGS = 3 };

/* The bindings of shaders/meshlet_frame.glsl that follow its first. */
enum { WORK_INSTANCES, WORK_COMMANDS, WORK_ENTRIES, WORK_TILES, WORK_COUNT };

/* Places in vk_variant's `own`. */
enum { OWN_BONELESS, OWN_COLORS, OWN_SECOND_UVS };

enum { FLAG_MIRRORED = 1, FLAG_SINGLE_SIDED = 2, FLAG_CLUSTER_COLORS = 4 };

/* The push constants of shaders/meshlets.glsl. */
typedef struct vk_meshlet_push {
    ulna_page_grid grid;
    uint32_t bounds, clusters, groups, group_slots, joints, morphs, triangles, vertices;
    uint32_t tangents, colors, second_uvs, morph_indices, delta_ranges;
    uint32_t cluster_count, first_weight;
    uint32_t first_instance, instance_count, first_command, first_entry;
    uint32_t flags;
    uint32_t first_cluster, end_cluster, material, bin;
} vk_meshlet_push;

/* The first block of shaders/meshlet_frame.glsl. */
typedef struct vk_meshlet_frame {
    float error, error_slope;
    VkBool32 culling;
    uint32_t tiles_across;
    uint32_t instance_objects[];
} vk_meshlet_frame;

typedef struct vk_meshlet_mesh {
    const ulna_meshlets *source; /* NULL for a mesh of the classic path. */
    ulna_meshlets_info info;
    vk_meshlet_push push; /* With the fields that never change. */
    uint32_t jobs[2];     /* Scratch for finding the job of each handedness. */
} vk_meshlet_mesh;

typedef struct vk_meshlet_model {
    vk_meshlet_mesh *meshes;
    vk_buffer words, indices;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} vk_meshlet_model;

/* All the instances of a mesh that have one handedness. */
typedef struct vk_meshlet_job {
    const ulna_gpu_model *model;
    const vk_mesh *mesh;
    const vk_meshlet_mesh *clustered;
    vk_meshlet_push push;
} vk_meshlet_job;

typedef struct vk_meshlet_flight {
    vk_stream frame;
    vk_buffer work[WORK_COUNT];
    vk_buffer counts; /* The host's copy of the commands. */
    VkDescriptorSet set;
} vk_meshlet_flight;

typedef struct vk_meshlets {
    VkDescriptorSetLayout model_layout, frame_layout;
    VkPipelineLayout layout, capture_layout;
    VkDescriptorPool pool;
    VkSampler sampler;
    vk_image visibility;
    vk_meshlet_flight flights[FRAMES_IN_FLIGHT];
    vk_buffer capture_places;

    /* Of the draw that is being recorded, or of the last one. */
    vk_meshlet_job *jobs;
    uint32_t job_count, job_capacity;
    VkExtent2D tiles;
    VkDeviceSize sizes[WORK_COUNT];
} vk_meshlets;

static inline vk_meshlet_flight *vk_meshlet_flight_of(const ulna_renderer *renderer) {
    return &renderer->meshlets->flights[renderer->flight - renderer->flights];
}

static inline vk_meshlet_mesh *vk_meshlet_mesh_of(const ulna_gpu_model *model,
                                                  const vk_mesh *mesh) {
    return &model->meshlets->meshes[mesh - model->meshes];
}

/* What shaders/meshlets.glsl needs to know to deform a mesh. */
static inline vk_variant vk_deforming(vk_variant variant, const vk_mesh *mesh,
                                      const vk_meshlet_mesh *clustered) {
    variant.morphed = mesh->info.morph_count > 0;
    variant.own[OWN_BONELESS] = clustered->info.bounds.joints.count == 1;
    return variant;
}

/* Makes the renderer's `meshlets`, unless it has them. */
bool ulna_vk_meshlets_create(ulna_renderer *renderer);

/* Gathers batches into jobs, and readies their buffers. False, with no jobs, if none can be drawn.
 */
bool ulna_vk_meshlets_plan(ulna_renderer *renderer, const ulna_view *view);

#endif
