/* An asset on the GPU. */
#ifndef ULNA_VULKAN_MODEL_H
#define ULNA_VULKAN_MODEL_H

#include "import/base/arena.h"
#include "vulkan/pipelines.h"
#include "vulkan/resources.h"
#include "vulkan/shader_data.h"

/* The locations of shaders/classic.glsl. */
enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_SLOTS,
    ATTRIBUTE_WEIGHTS,
    ATTRIBUTE_MORE_SLOTS,
    ATTRIBUTE_MORE_WEIGHTS,
    ATTRIBUTE_DELTAS,
    ATTRIBUTE_UV,
    ATTRIBUTE_SECOND_UV,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_COUNT
};

typedef struct vk_part {
    uint32_t first_index, index_count;
    uint32_t material; /* Among the model's. */
    ulna_vec3 center;  /* In the bind pose; with `slot`, it orders blended parts. */
    uint32_t slot;
    bool clustered; /* The meshlet path draws it, for the objects that it took. */
} vk_part;

typedef struct vk_mesh {
    const ulna_mesh *source;
    ulna_mesh_info info;
    uint32_t first_weight;
    vk_part *parts;
    /* In the model's `vertices`. What the mesh lacks has a stride of 0, and points to a default. */
    VkDeviceSize offsets[ATTRIBUTE_COUNT], strides[ATTRIBUTE_COUNT];
    VkDeviceSize indices;
} vk_mesh;

typedef struct vk_material {
    ulna_material rest;
    VkDescriptorSet set; /* Set 1. */
    uint32_t textures;   /* A bit for each slot that has a picture. */
} vk_material;

struct ulna_gpu_model {
    ulna_gpu_model *next;
    const ulna_asset *asset;
    ulna_arena arena;
    uint32_t slot_count, weight_count;
    vk_mesh *meshes;
    uint32_t mesh_count;
    vk_material *materials; /* The asset's, and then one for parts that have none. */
    uint32_t material_count;
    uint32_t first_material; /* Of its materials at rest, in the draw that is being recorded. */
    bool animates_materials, animates_visibility;
    bool *hidden; /* For each joint, at rest. */
    vk_buffer vertices, deltas, slot_joints;
    struct vk_picture *pictures; /* Two for each image: as colours, and as data. */
    VkDescriptorPool pool;
    VkDescriptorSet set;               /* Set 2 of the classic path. */
    size_t scratch_size;               /* For skinning any mesh on the CPU. */
    struct vk_meshlet_model *meshlets; /* NULL if no part is clustered. */
};

bool ulna_vk_geometry_load(ulna_gpu *gpu, ulna_gpu_model *model);

bool ulna_vk_materials_load(ulna_renderer *renderer, ulna_gpu_model *model);
void ulna_vk_materials_unload(ulna_gpu *gpu, ulna_gpu_model *model);

/* One white texel, for the slots that have no picture. */
bool ulna_vk_blank_texture_create(ulna_gpu *gpu, vk_image *image);

/* All of a model's materials. `pose` may be NULL. */
void ulna_vk_materials_write(const ulna_gpu_model *model, const ulna_pose *pose,
                             vk_material_data *data);

#endif
