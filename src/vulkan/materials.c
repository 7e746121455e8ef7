/* Materials: their pictures on the GPU, and their numbers for each draw. */
#include "vulkan/posed.h"
#include "vulkan/renderer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct vk_picture {
    vk_image image; /* Has no handle if the file cannot be shown. */
    bool tried;
} vk_picture;

static void record_levels(ulna_gpu *gpu, const vk_buffer *pixels, const vk_image *image) {
    VkCommandBuffer commands = gpu->errand.buffer;
    const VkBufferImageCopy copy = {.imageSubresource = ulna_vk_image_level(image, 0),
                                    .imageExtent = {image->size.width, image->size.height, 1}};
    for (uint32_t level = 0; level < image->levels; level++) {
        ulna_vk_image_move(gpu, commands, image, level, VK_IMAGE_LAYOUT_UNDEFINED,
                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        if (level == 0) {
            gpu->CmdCopyBufferToImage(commands, pixels->handle, image->handle,
                                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
        } else {
            ulna_vk_image_shrink(gpu, commands, image, level - 1, image, level);
        }
        ulna_vk_image_move(gpu, commands, image, level, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    }
    for (uint32_t level = 0; level < image->levels; level++) {
        ulna_vk_image_move(gpu, commands, image, level, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    }
}

static bool upload_picture(ulna_gpu *gpu, const ulna_picture *picture, bool colors,
                           vk_image *image) {
    *image = (vk_image){.format = colors ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                        .size = {picture->width, picture->height}};
    while ((picture->width | picture->height) >> image->levels) {
        image->levels++;
    }
    const size_t size = (size_t)picture->width * picture->height * 4;
    vk_buffer pixels = {0};
    bool done = ulna_vk_image_create(gpu, image) &&
                ulna_vk_host_buffer_create(gpu, size, 0, &pixels) &&
                ulna_vk_commands_begin(gpu, &gpu->errand);
    if (done) {
        memcpy(pixels.mapped, picture->pixels, size);
        record_levels(gpu, &pixels, image);
        done = ulna_vk_errand_finish(gpu);
    }
    ulna_vk_buffer_destroy(gpu, &pixels);
    return done;
}

bool ulna_vk_blank_texture_create(ulna_gpu *gpu, vk_image *image) {
    return upload_picture(gpu, &(ulna_picture){(uint8_t[]){255, 255, 255, 255}, 1, 1}, false,
                          image);
}

/* NULL if it cannot be shown. Import has already warned of a file that was missing. */
static const vk_image *load_picture(ulna_gpu *gpu, ulna_gpu_model *model, uint32_t index,
                                    bool colors) {
    vk_picture *held = &model->pictures[2 * index + colors];
    const ulna_image file = ulna_asset_image(model->asset, index);
    if (!held->tried && file.bytes) {
        held->tried = true;
        ulna_picture picture;
        ulna_error error;
        if (!ulna_picture_decode(file.bytes, file.size, &picture, &error)) {
            upload_picture(gpu, &picture, colors, &held->image);
            free(picture.pixels);
        } else if (gpu->warn) {
            ulna_error_prefix(&error, "image '%s' is left out", file.name);
            gpu->warn(gpu->user, error.message);
        }
    }
    return held->image.view ? &held->image : NULL;
}

static VkSampler sampler_for(ulna_renderer *renderer, const ulna_texture *texture) {
    static const VkSamplerAddressMode modes[WRAP_COUNT] = {
        [ULNA_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [ULNA_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [ULNA_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    ulna_gpu *gpu = renderer->gpu;
    VkSampler *sampler =
        &renderer
             ->samplers[(texture->wrap_u * WRAP_COUNT + texture->wrap_v) * 2 + texture->nearest];
    const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter =
                                          texture->nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR,
                                      .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                      .addressModeU = modes[texture->wrap_u],
                                      .addressModeV = modes[texture->wrap_v],
                                      .maxLod = VK_LOD_CLAMP_NONE};
    if (!*sampler) {
        ulna_vk_check(gpu, gpu->CreateSampler(gpu->device, &info, NULL, sampler), "make a sampler");
    }
    return *sampler;
}

static bool bind_textures(ulna_renderer *renderer, ulna_gpu_model *model, vk_material *material) {
    ulna_gpu *gpu = renderer->gpu;
    if (!ulna_vk_set_create(gpu, model->pool, renderer->set_layouts[SET_MATERIAL],
                            &material->set)) {
        return false;
    }
    for (uint32_t slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
        const uint32_t index = material->rest.textures[slot].texture;
        const ulna_texture texture = index == ULNA_NONE ? (ulna_texture){.image = ULNA_NONE}
                                                        : ulna_asset_texture(model->asset, index);
        const bool colors = slot == ULNA_TEXTURE_BASE_COLOR || slot == ULNA_TEXTURE_EMISSIVE;
        const vk_image *image =
            texture.image == ULNA_NONE ? NULL : load_picture(gpu, model, texture.image, colors);
        VkSampler sampler = sampler_for(renderer, &texture);
        if (gpu->failure.code) {
            return false;
        }
        material->textures |= image ? 1U << slot : 0;
        ulna_vk_set_image(gpu, material->set, 0, slot, image ? image : &renderer->blank, sampler);
    }
    return true;
}

/* Clay, which shows a shape better than glTF's default of rough white metal. */
static ulna_material default_material(void) {
    ulna_material material = {
        .base_color = {0.7F, 0.68F, 0.65F, 1}, .roughness = 0.6F, .double_sided = true};
    for (uint32_t slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
        material.textures[slot].texture = ULNA_NONE;
    }
    return material;
}

bool ulna_vk_materials_load(ulna_renderer *renderer, ulna_gpu_model *model) {
    ulna_error *error = &renderer->gpu->failure;
    model->materials = ULNA_NEW(&model->arena, model->material_count, vk_material, error);
    model->pictures = ULNA_NEW(&model->arena, 2 * (size_t)ulna_asset_image_count(model->asset),
                               vk_picture, error);
    bool done = model->materials && model->pictures;
    for (uint32_t i = 0; done && i < model->material_count; i++) {
        model->materials[i].rest = i + 1 < model->material_count
                                       ? ulna_asset_material(model->asset, i)
                                       : default_material();
        done = bind_textures(renderer, model, &model->materials[i]);
    }
    return done;
}

void ulna_vk_materials_unload(ulna_gpu *gpu, ulna_gpu_model *model) {
    for (uint32_t i = 0; model->pictures && i < 2 * ulna_asset_image_count(model->asset); i++) {
        ulna_vk_image_destroy(gpu, &model->pictures[i].image);
    }
}

static vk_material_data material_data(const ulna_material *material) {
    vk_material_data data = {.metallic = material->metallic,
                             .roughness = material->roughness,
                             .alpha_cutoff = material->alpha_cutoff,
                             .normal_scale = material->normal_scale,
                             .occlusion_strength = material->occlusion_strength};
    for (int i = 0; i < 4; i++) {
        data.base_color[i] = fmaxf(material->base_color[i], 0);
        data.emissive[i] =
            i < 3 ? fmaxf(material->emissive[i] * material->emissive_strength, 0) : 0;
    }
    for (uint32_t slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
        const ulna_texture_use *use = &material->textures[slot];
        const float cos = cosf(use->rotation), sin = sinf(use->rotation);
        const float basis[4] = {cos * use->scale[0], -sin * use->scale[0], sin * use->scale[1],
                                cos * use->scale[1]};
        memcpy(data.uv_bases[slot], basis, sizeof basis);
        memcpy(data.uv_offsets[slot], use->offset, sizeof use->offset);
        data.second_uv_set |= use->uv_set == 1 ? 1U << slot : 0;
    }
    return data;
}

void ulna_vk_materials_write(const ulna_gpu_model *model, const ulna_pose *pose,
                             vk_material_data *data) {
    for (uint32_t i = 0; i < model->material_count; i++) {
        ulna_material material = model->materials[i].rest;
        ulna_vk_read_posed(model->asset, pose, ULNA_SCHEMA_MATERIAL, i, &material);
        data[i] = material_data(&material);
    }
}

vk_variant ulna_vk_material_variant(const vk_material *material, const vk_mesh *mesh,
                                    const ulna_view *view) {
    static const vk_coverage coverages[] = {[ULNA_ALPHA_OPAQUE] = COVER_ALL,
                                            [ULNA_ALPHA_MASK] = COVER_MASK,
                                            [ULNA_ALPHA_BLEND] = COVER_SOLID};
    const bool tinted = view->tint == ULNA_TINT_WEIGHTS || view->tint == ULNA_TINT_JOINT;
    return (vk_variant){.textures = material->textures,
                        .coverage = coverages[material->rest.alpha_mode],
                        .unlit = material->rest.unlit && !tinted,
                        .has_tangents = mesh->info.has_tangents &&
                                        material->textures >> ULNA_TEXTURE_NORMAL & 1,
                        .has_lights = view->light_count > 0,
                        .tinted = tinted};
}
