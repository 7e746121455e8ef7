#include "vulkan/resources.h"

static VkImageAspectFlags aspect_of(const vk_image *image) {
    return image->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                      : VK_IMAGE_ASPECT_COLOR_BIT;
}

bool ulna_vk_image_create(ulna_gpu *gpu, vk_image *image) {
    const uint32_t longest = gpu->properties.limits.maxImageDimension2D;
    if (image->size.width > longest || image->size.height > longest) {
        return VK_FAIL(gpu, ULNA_ERROR_LIMIT, "an image of %ux%u is past the %u pixels of %s",
                       image->size.width, image->size.height, longest, gpu->properties.deviceName);
    }
    image->levels = image->levels ? image->levels : 1;
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = image->format,
                                    .extent = {image->size.width, image->size.height, 1},
                                    .mipLevels = image->levels,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = image->usage};
    if (!ulna_vk_check(gpu, gpu->CreateImage(gpu->device, &info, NULL, &image->handle),
                       "make an image")) {
        return false;
    }
    VkMemoryRequirements needs;
    gpu->GetImageMemoryRequirements(gpu->device, image->handle, &needs);
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = image->format,
        .subresourceRange = {aspect_of(image), 0, image->levels, 0, 1}};
    return ulna_vk_memory_allocate(gpu, &needs, false, &image->memory) &&
           ulna_vk_check(gpu, gpu->BindImageMemory(gpu->device, image->handle, image->memory, 0),
                         "make an image") &&
           ulna_vk_check(gpu, gpu->CreateImageView(gpu->device, &view, NULL, &image->view),
                         "make an image");
}

void ulna_vk_image_destroy(ulna_gpu *gpu, vk_image *image) {
    gpu->DestroyImageView(gpu->device, image->view, NULL);
    gpu->DestroyImage(gpu->device, image->handle, NULL);
    gpu->FreeMemory(gpu->device, image->memory, NULL);
    *image = (vk_image){0};
}

VkImageSubresourceLayers ulna_vk_image_level(const vk_image *image, uint32_t level) {
    return (VkImageSubresourceLayers){aspect_of(image), level, 0, 1};
}

static VkPipelineStageFlags2 stages_of(const vk_image *image, VkImageLayout layout) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
        return VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
    case VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL:
        return VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
    case VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL:
        return aspect_of(image) == VK_IMAGE_ASPECT_COLOR_BIT
                   ? VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT
                   : VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT |
                         VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;
    default:
        return VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    }
}

void ulna_vk_image_move(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_image *image,
                        uint32_t level, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier2 barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                           .srcStageMask = stages_of(image, from),
                                           .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                           .dstStageMask = stages_of(image, to),
                                           .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT |
                                                            VK_ACCESS_2_MEMORY_WRITE_BIT,
                                           .oldLayout = from,
                                           .newLayout = to,
                                           .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                           .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                           .image = image->handle,
                                           .subresourceRange = {aspect_of(image), level, 1, 0, 1}};
    gpu->CmdPipelineBarrier2(commands,
                             &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                 .imageMemoryBarrierCount = 1,
                                                 .pImageMemoryBarriers = &barrier});
}

static VkOffset3D far_corner(const vk_image *image, uint32_t level) {
    const int32_t x = (int32_t)(image->size.width >> level);
    const int32_t y = (int32_t)(image->size.height >> level);
    return (VkOffset3D){x ? x : 1, y ? y : 1, 1};
}

void ulna_vk_image_shrink(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_image *from,
                          uint32_t from_level, const vk_image *to, uint32_t to_level) {
    const VkImageBlit blit = {.srcSubresource = ulna_vk_image_level(from, from_level),
                              .srcOffsets[1] = far_corner(from, from_level),
                              .dstSubresource = ulna_vk_image_level(to, to_level),
                              .dstOffsets[1] = far_corner(to, to_level)};
    gpu->CmdBlitImage(commands, from->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to->handle,
                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_LINEAR);
}
