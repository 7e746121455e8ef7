/* Recording the draws of the classic and CPU paths. */
#include "vulkan/renderer.h"

VK_SHADER(classic_vert);
VK_SHADER(classic_frag);
VK_SHADER(classic_shadow_vert);
VK_SHADER(classic_shadow_frag);
VK_SHADER(classic_capture_vert);

static const VkFormat formats[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_POSITION] = VK_FORMAT_R32G32B32_SFLOAT,
    [ATTRIBUTE_NORMAL] = VK_FORMAT_R32G32B32_SFLOAT,
    [ATTRIBUTE_TANGENT] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [ATTRIBUTE_SLOTS] = VK_FORMAT_R16G16B16A16_UINT,
    [ATTRIBUTE_WEIGHTS] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [ATTRIBUTE_MORE_SLOTS] = VK_FORMAT_R16G16B16A16_UINT,
    [ATTRIBUTE_MORE_WEIGHTS] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [ATTRIBUTE_DELTAS] = VK_FORMAT_R32G32_UINT,
    [ATTRIBUTE_UV] = VK_FORMAT_R32G32_SFLOAT,
    [ATTRIBUTE_SECOND_UV] = VK_FORMAT_R32G32_SFLOAT,
    [ATTRIBUTE_COLOR] = VK_FORMAT_R32G32B32A32_SFLOAT};

/* Binds a batch's vertices, and a pipeline that is `key` with the batch's way of deforming. */
static bool bind_batch(ulna_renderer *renderer, VkCommandBuffer commands, const vk_batch *batch,
                       uint32_t material, vk_pipeline_key key) {
    ulna_gpu *gpu = renderer->gpu;
    const vk_mesh *mesh = batch->mesh;
    const bool preskinned = batch->skinned != VK_WHOLE_SIZE;
    key.layout = renderer->layout;
    key.attributes = formats;
    key.attribute_count = key.attribute_count ? key.attribute_count : ATTRIBUTE_COUNT;
    key.variant.preskinned = preskinned;
    key.variant.morphed = !preskinned && mesh->info.morph_count;
    key.variant.dual_quaternion =
        !preskinned && mesh->info.skinning == ULNA_SKINNING_DUAL_QUATERNION;
    if (!ulna_vk_pipeline_bind(gpu, &renderer->pipelines, commands, &key)) {
        return false;
    }

    VkBuffer buffers[ATTRIBUTE_COUNT];
    VkDeviceSize offsets[ATTRIBUTE_COUNT];
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        const bool skinned = preskinned && i <= ATTRIBUTE_TANGENT && mesh->strides[i];
        buffers[i] = skinned ? renderer->flight->streams[STREAM_SKINNED].device.handle
                             : batch->model->vertices.handle;
        offsets[i] = skinned ? batch->skinned + i * sizeof(ulna_vec3) * mesh->info.vertex_count
                             : mesh->offsets[i];
    }
    gpu->CmdBindVertexBuffers2(commands, 0, key.attribute_count, buffers, offsets, NULL,
                               mesh->strides);
    gpu->CmdBindIndexBuffer(commands, batch->model->vertices.handle, mesh->indices,
                            VK_INDEX_TYPE_UINT32);
    gpu->CmdSetFrontFace(commands, batch->mirrored ? VK_FRONT_FACE_CLOCKWISE
                                                   : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    const VkDescriptorSet sets[] = {renderer->flight->set, batch->model->materials[material].set,
                                    batch->model->set};
    gpu->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->layout, 0,
                               VK_COUNT(sets), sets, 0, NULL);
    const ulna_offer *offer = &renderer->objects[batch->first_object].offer;
    const vk_draw_data data = {batch->first_object, offer->palette, offer->stride, material};
    gpu->CmdPushConstants(commands, renderer->layout, PUSH_STAGES, 0, sizeof data, &data);
    return true;
}

static void draw_part(ulna_renderer *renderer, const vk_batch *batch, const vk_part *part,
                      const vk_pipeline_key *key, VkCullModeFlags cull) {
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    if (bind_batch(renderer, commands, batch, part->material, *key)) {
        renderer->gpu->CmdSetCullMode(commands, cull);
        renderer->gpu->CmdDrawIndexed(commands, part->index_count, batch->count, part->first_index,
                                      0, 0);
        renderer->flight->report.draws += !key->variant.shadow_pass;
    }
}

static vk_pipeline_key color_key(const vk_batch *batch, const vk_part *part,
                                 const ulna_view *view) {
    return (vk_pipeline_key){.vertex = &classic_vert,
                             .fragment = &classic_frag,
                             .color_format = COLOR_FORMAT,
                             .depth_format = DEPTH_FORMAT,
                             .variant = ulna_vk_material_variant(
                                 &batch->model->materials[part->material], batch->mesh, view)};
}

static void draw_shadow(ulna_renderer *renderer, const vk_batch *batch, const vk_part *part,
                        const ulna_view *view) {
    const vk_variant look = color_key(batch, part, view).variant;
    const bool holes = look.coverage != COVER_ALL;
    const vk_pipeline_key key = {
        .vertex = holes ? &classic_vert : &classic_shadow_vert,
        .fragment = holes ? &classic_shadow_frag : NULL,
        .depth_format = DEPTH_FORMAT,
        .variant = {.shadow_pass = true,
                    .textures = holes ? look.textures & 1U << ULNA_TEXTURE_BASE_COLOR : 0,
                    .coverage = look.coverage}};
    draw_part(renderer, batch, part, &key, VK_CULL_MODE_NONE);
}

static void draw_solid(ulna_renderer *renderer, const vk_batch *batch, const vk_part *part,
                       const ulna_view *view) {
    const vk_pipeline_key key = color_key(batch, part, view);
    const bool double_sided = batch->model->materials[part->material].rest.double_sided;
    draw_part(renderer, batch, part, &key,
              double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    renderer->flight->report.triangles += (uint64_t)part->index_count / 3 * batch->count;
}

static void draw_each_part(ulna_renderer *renderer, const ulna_view *view,
                           void (*draw)(ulna_renderer *, const vk_batch *, const vk_part *,
                                        const ulna_view *)) {
    for (uint32_t i = 0; i < renderer->batch_count && !renderer->gpu->failure.code; i++) {
        const vk_batch *batch = &renderer->batches[i];
        for (uint32_t j = 0; j < batch->mesh->info.part_count; j++) {
            if (ulna_vk_batch_draws(renderer, batch, &batch->mesh->parts[j])) {
                draw(renderer, batch, &batch->mesh->parts[j], view);
            }
        }
    }
}

void ulna_vk_classic_draw_shadows(ulna_renderer *renderer, const ulna_view *view) {
    draw_each_part(renderer, view, draw_shadow);
}

void ulna_vk_classic_draw_solid(ulna_renderer *renderer, const ulna_view *view) {
    draw_each_part(renderer, view, draw_solid);
}

void ulna_vk_classic_draw_sheer(ulna_renderer *renderer, const ulna_view *view) {
    for (uint32_t i = 0; i < renderer->sheer_count && !renderer->gpu->failure.code; i++) {
        const vk_sheer_part *sheer = &renderer->sheer[i];
        vk_batch one = renderer->batches[sheer->batch];
        one.first_object += sheer->instance;
        one.count = 1;
        const vk_part *part = &one.mesh->parts[sheer->part];
        vk_pipeline_key key = color_key(&one, part, view);
        key.variant.coverage = COVER_SHEER;
        key.blend = key.keep_depth = true;
        if (one.model->materials[part->material].rest.double_sided) {
            draw_part(renderer, &one, part, &key, VK_CULL_MODE_FRONT_BIT);
        }
        draw_part(renderer, &one, part, &key, VK_CULL_MODE_BACK_BIT);
    }
}

/* It goes as an instance of the batch that drew it, so that it checks the instancing too. */
void ulna_vk_classic_capture(ulna_renderer *renderer, VkCommandBuffer commands, uint32_t object,
                             const vk_mesh *mesh) {
    for (uint32_t i = 0; i < renderer->batch_count; i++) {
        const vk_batch *batch = &renderer->batches[i];
        const uint32_t instance = object - batch->first_object;
        if (batch->mesh != mesh || instance >= batch->count) {
            continue;
        }
        if (bind_batch(renderer, commands, batch, 0,
                       (vk_pipeline_key){.vertex = &classic_capture_vert})) {
            renderer->gpu->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                                 renderer->layout, SET_CAPTURE, 1,
                                                 &renderer->capture_set, 0, NULL);
            renderer->gpu->CmdDraw(commands, mesh->info.vertex_count, 1, 0, instance);
        }
        return;
    }
    ulna_vk_keep_failure(renderer->gpu, ULNA_ERROR_NOT_FOUND,
                         "mesh '%s' was hidden in the last draw", mesh->info.name);
}
