/* A model's meshlets on the GPU: their bytes as the asset has them, and an index buffer. */
#include "import/base/buffer.h"
#include "runtime/meshlets/format.h"
#include "vulkan/meshlets/state.h"

#include <assert.h>
#include <stdlib.h>

static_assert(sizeof(ulna_cluster) == 18 * sizeof(uint32_t) &&
                  sizeof(ulna_cluster_group) == 7 * sizeof(uint32_t) &&
                  sizeof(ulna_bounds_joint) == 7 * sizeof(uint32_t) &&
                  sizeof(ulna_bounds_morph) == 5 * sizeof(uint32_t),
              "the sizes in shaders/meshlets.glsl");

static bool device_can_cluster(const ulna_gpu *gpu) {
    /* Fragments know their triangle only on a device with geometry shaders. */
    return gpu->features.geometryShader && gpu->features.multiDrawIndirect &&
           gpu->features.drawIndirectFirstInstance;
}

static VkDeviceSize delta_ranges_size(const vk_mesh *mesh) {
    return mesh->strides[ATTRIBUTE_DELTAS] * mesh->info.vertex_count;
}

static uint32_t add_words(ulna_buffer *words, const void *bytes, size_t size) {
    return ulna_buffer_append(words, bytes, size) / sizeof(uint32_t);
}

static uint32_t word_of(const ulna_meshlets_info *info, uint32_t start, const void *array) {
    const size_t offset = array ? (size_t)((const char *)array - (const char *)info->bytes) : 0;
    return array ? start + (uint32_t)(offset / sizeof(uint32_t)) : ULNA_NONE;
}

static void pack_words(const vk_mesh *mesh, vk_meshlet_mesh *clustered, uint32_t first_index,
                       ulna_buffer *words) {
    const ulna_meshlets_info *info = &clustered->info;
    const uint32_t bounds = add_words(words, &info->bounds, sizeof info->bounds);
    add_words(words, &first_index, sizeof first_index);
    const uint32_t start = add_words(words, info->bytes, info->size);
    clustered->push =
        (vk_meshlet_push){.grid = info->grid,
                          .bounds = bounds,
                          .clusters = word_of(info, start, info->clusters),
                          .groups = word_of(info, start, info->groups),
                          .group_slots = word_of(info, start, info->group_slots),
                          .joints = word_of(info, start, info->joints),
                          .morphs = word_of(info, start, info->morphs),
                          .triangles = word_of(info, start, info->triangles),
                          .vertices = word_of(info, start, info->vertices),
                          .tangents = word_of(info, start, info->tangents),
                          .colors = word_of(info, start, info->colors),
                          .second_uvs = word_of(info, start, info->second_uvs),
                          .morph_indices = word_of(info, start, info->morph_indices),
                          .delta_ranges = add_words(words, NULL, delta_ranges_size(mesh)),
                          .cluster_count = info->cluster_count,
                          .first_weight = mesh->first_weight};
}

static void pack_indices(const vk_meshlet_mesh *clustered, ulna_buffer *indices) {
    for (uint32_t i = 0; i < clustered->info.triangle_count; i++) {
        uint16_t corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = (uint16_t)triangle_corner(clustered->info.triangles[i], k);
        }
        ulna_buffer_append(indices, corners, sizeof corners);
    }
}

/* A mesh that would pass the device's limits stays on the classic path. */
static void pack_mesh(const ulna_gpu *gpu, const ulna_gpu_model *model, uint32_t index,
                      ulna_buffer *words, ulna_buffer *indices) {
    const ulna_meshlets *source = ulna_asset_meshlets(model->asset, index);
    const vk_mesh *mesh = &model->meshes[index];
    vk_meshlet_mesh *clustered = &model->meshlets->meshes[index];
    if (!source) {
        return;
    }
    clustered->info = ulna_meshlets_describe(source);
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    if (words->size + sizeof(ulna_bounds) + sizeof(uint32_t) + clustered->info.size +
                delta_ranges_size(mesh) >
            limits->maxStorageBufferRange ||
        clustered->info.cluster_count > limits->maxDrawIndirectCount) {
        return;
    }
    clustered->source = source;
    pack_words(mesh, clustered, (uint32_t)(indices->size / sizeof(uint16_t)), words);
    pack_indices(clustered, indices);
    for (uint32_t i = 0; i < mesh->info.part_count; i++) {
        mesh->parts[i].clustered = clustered->info.parts[i].count > 0;
    }
}

/* Morph indices lead to the classic path's deltas, through its list of each vertex's range. */
static bool copy_delta_ranges(ulna_gpu *gpu, const ulna_gpu_model *model) {
    if (!ulna_vk_commands_begin(gpu, &gpu->errand)) {
        return false;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const vk_meshlet_mesh *clustered = &model->meshlets->meshes[i];
        const VkBufferCopy copy = {model->meshes[i].offsets[ATTRIBUTE_DELTAS],
                                   clustered->push.delta_ranges * sizeof(uint32_t),
                                   delta_ranges_size(&model->meshes[i])};
        if (clustered->source && copy.size) {
            gpu->CmdCopyBuffer(gpu->errand.buffer, model->vertices.handle,
                               model->meshlets->words.handle, 1, &copy);
        }
    }
    return ulna_vk_errand_finish(gpu);
}

static bool upload(ulna_renderer *renderer, const ulna_gpu_model *model, const ulna_buffer *words,
                   const ulna_buffer *indices) {
    ulna_gpu *gpu = renderer->gpu;
    vk_meshlet_model *loaded = model->meshlets;
    const vk_buffer *const buffers[MODEL_BINDINGS] = {&model->deltas, &model->slot_joints,
                                                      &loaded->words};
    if (words->failure || indices->failure) {
        return VK_FAIL(gpu, ULNA_ERROR_MEMORY, "the meshlets are too large to draw");
    }
    const bool done =
        ulna_vk_meshlets_create(renderer) &&
        ulna_vk_buffer_upload(gpu, words->data, words->size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                              &loaded->words) &&
        ulna_vk_buffer_upload(gpu, indices->data, indices->size, VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                              &loaded->indices) &&
        copy_delta_ranges(gpu, model) &&
        ulna_vk_set_pool_create(gpu, 1, MODEL_BINDINGS, &loaded->pool) &&
        ulna_vk_set_create(gpu, loaded->pool, renderer->meshlets->model_layout, &loaded->set);
    for (uint32_t i = 0; done && i < MODEL_BINDINGS; i++) {
        ulna_vk_set_buffer(gpu, loaded->set, i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffers[i]);
    }
    return done;
}

bool ulna_vk_meshlets_load(ulna_renderer *renderer, ulna_gpu_model *model) {
    ulna_gpu *gpu = renderer->gpu;
    vk_meshlet_model *loaded = ULNA_NEW(&model->arena, 1, vk_meshlet_model, &gpu->failure);
    vk_meshlet_mesh *meshes =
        ULNA_NEW(&model->arena, model->mesh_count, vk_meshlet_mesh, &gpu->failure);
    if (!loaded || !meshes) {
        return false;
    }
    loaded->meshes = meshes;
    model->meshlets = loaded;
    ulna_buffer words = {0}, indices = {0};
    for (uint32_t i = 0; i < model->mesh_count && device_can_cluster(gpu); i++) {
        pack_mesh(gpu, model, i, &words, &indices);
    }
    model->meshlets = words.size || words.failure ? loaded : NULL;
    const bool done = !model->meshlets || upload(renderer, model, &words, &indices);
    free(words.data);
    free(indices.data);
    return done;
}

void ulna_vk_meshlets_unload(ulna_renderer *renderer, ulna_gpu_model *model) {
    ulna_gpu *gpu = renderer->gpu;
    if (model->meshlets) {
        gpu->DestroyDescriptorPool(gpu->device, model->meshlets->pool, NULL);
        ulna_vk_buffer_destroy(gpu, &model->meshlets->words);
        ulna_vk_buffer_destroy(gpu, &model->meshlets->indices);
    }
}
