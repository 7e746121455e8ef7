#include "vulkan/meshlet_path.h"
#include "vulkan/posed.h"

#include <stdlib.h>

static bool create_sets(ulna_renderer *renderer, ulna_gpu_model *model) {
    ulna_gpu *gpu = renderer->gpu;
    if (!ulna_vk_set_pool_create(gpu, model->material_count + 1,
                                 model->material_count * ULNA_TEXTURE_SLOT_COUNT, &model->pool) ||
        !ulna_vk_set_create(gpu, model->pool, renderer->set_layouts[SET_GEOMETRY], &model->set)) {
        return false;
    }
    ulna_vk_set_buffer(gpu, model->set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &model->deltas);
    ulna_vk_set_buffer(gpu, model->set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &model->slot_joints);
    return true;
}

static bool load(ulna_renderer *renderer, ulna_gpu_model *model) {
    const uint32_t joint_count = ulna_skeleton_joint_count(ulna_asset_skeleton(model->asset));
    model->hidden = ULNA_NEW(&model->arena, joint_count, bool, &renderer->gpu->failure);
    if (!model->hidden) {
        return false;
    }
    ulna_vk_read_hidden(model->asset, NULL, model->hidden);
    return ulna_vk_geometry_load(renderer->gpu, model) && create_sets(renderer, model) &&
           ulna_vk_materials_load(renderer, model) && ulna_vk_meshlets_load(renderer, model);
}

ulna_result ulna_renderer_load(ulna_renderer *renderer, const ulna_asset *asset,
                               ulna_gpu_model **model, ulna_error *error) {
    ulna_gpu_model *made = *model = ulna_vk_allocate(renderer->gpu, 1, sizeof *made);
    if (made) {
        *made =
            (ulna_gpu_model){.next = renderer->models,
                             .asset = asset,
                             .slot_count = ulna_asset_skin(asset).slot_count,
                             .mesh_count = ulna_asset_mesh_count(asset),
                             .material_count = ulna_asset_material_count(asset) + 1,
                             .animates_materials = ulna_vk_animates(asset, ULNA_SCHEMA_MATERIAL),
                             .animates_visibility = ulna_vk_animates(asset, ULNA_SCHEMA_NODE)};
        renderer->models = made;
    }
    if (made && !load(renderer, made)) {
        ulna_renderer_unload(renderer, made);
        *model = NULL;
    }
    return ulna_vk_outcome(renderer->gpu, error);
}

void ulna_renderer_unload(ulna_renderer *renderer, ulna_gpu_model *model) {
    if (!model) {
        return;
    }
    ulna_gpu *gpu = renderer->gpu;
    gpu->DeviceWaitIdle(gpu->device);
    for (uint32_t i = 0; i < renderer->object_count; i++) {
        ulna_instance *instance = &renderer->objects[i].instance;
        instance->model = instance->model == model ? NULL : instance->model;
    }
    ulna_gpu_model **link = &renderer->models;
    while (*link != model) {
        link = &(*link)->next;
    }
    *link = model->next;

    ulna_vk_meshlets_unload(renderer, model);
    ulna_vk_materials_unload(gpu, model);
    gpu->DestroyDescriptorPool(gpu->device, model->pool, NULL);
    ulna_vk_buffer_destroy(gpu, &model->vertices);
    ulna_vk_buffer_destroy(gpu, &model->deltas);
    ulna_vk_buffer_destroy(gpu, &model->slot_joints);
    ulna_arena_release(&model->arena);
    free(model);
}
