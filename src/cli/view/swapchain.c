#include "swapchain.h"

#include "command.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define FUNCTIONS(F) \
    F(AcquireNextImageKHR) F(AllocateCommandBuffers) F(AllocateMemory) F(BeginCommandBuffer) \
    F(BindBufferMemory) F(CmdBlitImage) F(CmdCopyBufferToImage) F(CmdPipelineBarrier) \
    F(CreateBuffer) F(CreateCommandPool) F(CreateFence) F(CreateSemaphore) F(CreateSwapchainKHR) \
    F(DestroyBuffer) F(DestroyCommandPool) F(DestroyFence) F(DestroySemaphore) \
    F(DestroySurfaceKHR) F(DestroySwapchainKHR) F(DeviceWaitIdle) F(EndCommandBuffer) \
    F(FreeMemory) F(GetBufferMemoryRequirements) F(GetPhysicalDeviceMemoryProperties) \
    F(GetPhysicalDeviceSurfaceCapabilitiesKHR) F(GetPhysicalDeviceSurfaceFormatsKHR) \
    F(GetSwapchainImagesKHR) F(MapMemory) F(QueuePresentKHR) F(QueueSubmit) F(ResetFences) \
    F(WaitForFences)
/* clang-format on */

enum { MOST_IMAGES = 32, MOST_FORMATS = 256 };

/* All that is made anew with the window's size. */
typedef struct sized_objects {
    VkSwapchainKHR swapchain;
    VkFormat format;
    VkExtent2D size;
    uint32_t image_count;
    VkImage images[MOST_IMAGES];
    VkSemaphore filled[MOST_IMAGES];
    VkSemaphore acquired;
    VkFence done;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkBuffer strip;
    VkDeviceMemory memory;
    void *mapped;
} sized_objects;

struct view_swapchain {
#define DECLARE(name) PFN_vk##name name;
    FUNCTIONS(DECLARE)
    ulna_gpu_info gpu;
    VkSurfaceKHR surface;
    VkExtent2D wanted; /* Zero while the images are stale. */
    sized_objects now;
};

view_swapchain *view_swapchain_create(const ulna_gpu *gpu, VkSurfaceKHR surface) {
    view_swapchain *chain = cli_allocate(1, sizeof *chain);
    chain->gpu = ulna_gpu_describe(gpu);
    chain->surface = surface;
#define LOAD(name)                                                                                 \
    chain->name = (PFN_vk##name)chain->gpu.get_instance_proc(chain->gpu.instance, "vk" #name);
    FUNCTIONS(LOAD)
    return chain;
}

static void release_sized(view_swapchain *chain) {
    VkDevice device = chain->gpu.device;
    const sized_objects *old = &chain->now;
    chain->DeviceWaitIdle(device);
    for (uint32_t i = 0; i < old->image_count; i++) {
        chain->DestroySemaphore(device, old->filled[i], NULL);
    }
    chain->DestroySemaphore(device, old->acquired, NULL);
    chain->DestroyFence(device, old->done, NULL);
    chain->DestroyCommandPool(device, old->pool, NULL);
    chain->DestroyBuffer(device, old->strip, NULL);
    chain->FreeMemory(device, old->memory, NULL);
    chain->DestroySwapchainKHR(device, old->swapchain, NULL);
    chain->now = (sized_objects){0};
}

void view_swapchain_destroy(view_swapchain *chain) {
    if (chain) {
        release_sized(chain);
        chain->DestroySurfaceKHR(chain->gpu.instance, chain->surface, NULL);
        free(chain);
    }
}

static int check(VkResult result, const char *action) {
    return result < 0 ? cli_fail("Vulkan cannot %s (error %d)", action, result) : EXIT_SUCCESS;
}

static int choose_format(view_swapchain *chain, VkSurfaceFormatKHR *format) {
    VkSurfaceFormatKHR formats[MOST_FORMATS];
    uint32_t count = MOST_FORMATS;
    const int status = check(chain->GetPhysicalDeviceSurfaceFormatsKHR(
                                 chain->gpu.physical_device, chain->surface, &count, formats),
                             "list the window's formats");
    for (uint32_t i = 0; i < count && !status; i++) {
        *format = formats[i];
        if (format->colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (format->format == VK_FORMAT_B8G8R8A8_SRGB ||
             format->format == VK_FORMAT_R8G8B8A8_SRGB)) {
            return EXIT_SUCCESS;
        }
    }
    return status ? status : cli_fail("the display has no sRGB format of 8 bits a channel");
}

static uint32_t within(uint32_t value, uint32_t low, uint32_t high) {
    value = value < high ? value : high;
    return value > low ? value : low;
}

static int make_images(view_swapchain *chain, const VkSurfaceCapabilitiesKHR *can) {
    VkSurfaceFormatKHR format = {0};
    int status = choose_format(chain, &format);
    if (!status && !(can->supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT)) {
        status = cli_fail("%s cannot copy pictures into a window", chain->gpu.name);
    }
    if (status) {
        return status;
    }
    sized_objects *made = &chain->now;
    made->format = format.format;
    const VkCompositeAlphaFlagsKHR alphas = can->supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = chain->surface,
        .minImageCount = can->minImageCount,
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = made->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can->currentTransform,
        .compositeAlpha = alphas & (0 - alphas), /* The lowest bit: opaque, if it is there. */
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = true};
    VkDevice device = chain->gpu.device;
    uint32_t count = 0;
    VkResult result = chain->CreateSwapchainKHR(device, &info, NULL, &made->swapchain);
    result = result ? result : chain->GetSwapchainImagesKHR(device, made->swapchain, &count, NULL);
    if (count > MOST_IMAGES) {
        return cli_fail("the window has %u images, and the limit is %d", count, MOST_IMAGES);
    }
    made->image_count = count;
    result = result ? result
                    : chain->GetSwapchainImagesKHR(device, made->swapchain, &count, made->images);
    return check(result, "make the window's images");
}

static VkResult make_commands(view_swapchain *chain) {
    VkDevice device = chain->gpu.device;
    sized_objects *made = &chain->now;
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = chain->gpu.queue_family};
    VkResult result = chain->CreateSemaphore(device, &semaphore, NULL, &made->acquired);
    for (uint32_t i = 0; i < made->image_count && !result; i++) {
        result = chain->CreateSemaphore(device, &semaphore, NULL, &made->filled[i]);
    }
    result = result ? result : chain->CreateFence(device, &fence, NULL, &made->done);
    result = result ? result : chain->CreateCommandPool(device, &pool, NULL, &made->pool);
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = made->pool,
                                             .commandBufferCount = 1};
    return result ? result : chain->AllocateCommandBuffers(device, &one, &made->commands);
}

/* It has room for a strip of any height. */
static VkResult make_strip(view_swapchain *chain) {
    VkDevice device = chain->gpu.device;
    sized_objects *made = &chain->now;
    const VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .size = 4ULL * made->size.width * made->size.height,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    VkResult result = chain->CreateBuffer(device, &buffer, NULL, &made->strip);
    if (result) {
        return result;
    }
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties has;
    chain->GetBufferMemoryRequirements(device, made->strip, &needs);
    chain->GetPhysicalDeviceMemoryProperties(chain->gpu.physical_device, &has);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    /* Vulkan promises every buffer such a type. */
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1) ||
           (has.memoryTypes[memory.memoryTypeIndex].propertyFlags & mappable) != mappable) {
        memory.memoryTypeIndex++;
    }
    result = chain->AllocateMemory(device, &memory, NULL, &made->memory);
    result = result ? result : chain->BindBufferMemory(device, made->strip, made->memory, 0);
    return result ? result
                  : chain->MapMemory(device, made->memory, 0, VK_WHOLE_SIZE, 0, &made->mapped);
}

static int rebuild(view_swapchain *chain, VkExtent2D wanted) {
    release_sized(chain);
    VkSurfaceCapabilitiesKHR can;
    int status = check(chain->GetPhysicalDeviceSurfaceCapabilitiesKHR(chain->gpu.physical_device,
                                                                      chain->surface, &can),
                       "reach the window");
    if (status || !can.maxImageExtent.width || !can.maxImageExtent.height) {
        return status;
    }
    chain->wanted = wanted;
    chain->now.size =
        (VkExtent2D){within(wanted.width, can.minImageExtent.width, can.maxImageExtent.width),
                     within(wanted.height, can.minImageExtent.height, can.maxImageExtent.height)};
    status = make_images(chain, &can);
    status = status ? status : check(make_commands(chain), "make the window's commands");
    return status ? status : check(make_strip(chain), "make the window's buffer");
}

int view_swapchain_fit(view_swapchain *chain, VkExtent2D *size) {
    const bool fits = size->width == chain->wanted.width && size->height == chain->wanted.height;
    const int status = fits ? EXIT_SUCCESS : rebuild(chain, *size);
    *size = chain->now.size;
    return status;
}

static void fill_strip(const sized_objects *now, const ulna_picture *strip) {
    const size_t red = now->format == VK_FORMAT_B8G8R8A8_SRGB ? 2 : 0;
    uint8_t *to = now->mapped;
    for (size_t at = 0; at < (size_t)4 * strip->width * strip->height; at += 4) {
        const uint8_t *from = strip->pixels + at;
        memcpy(to + at, (uint8_t[]){from[red], from[1], from[2 - red], from[3]}, 4);
    }
}

static void record(const view_swapchain *chain, VkImage picture, uint32_t strip_height,
                   VkImage target) {
    const sized_objects *now = &chain->now;
    const VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = writable,
                                    .image = target,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    chain->CmdPipelineBarrier(now->commands, transfer, transfer, 0, 0, NULL, 0, NULL, 1, &barrier);

    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D end = {(int32_t)now->size.width, (int32_t)(now->size.height - strip_height),
                            1};
    const VkImageBlit above = {color, {{0, 0, 0}, end}, color, {{0, 0, 0}, end}};
    chain->CmdBlitImage(now->commands, picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                        writable, 1, &above, VK_FILTER_NEAREST);
    const VkBufferImageCopy below = {.imageSubresource = color,
                                     .imageOffset = {0, end.y, 0},
                                     .imageExtent = {now->size.width, strip_height, 1}};
    if (strip_height) {
        chain->CmdCopyBufferToImage(now->commands, now->strip, target, writable, 1, &below);
    }

    barrier.srcAccessMask = barrier.dstAccessMask;
    barrier.dstAccessMask = 0;
    barrier.oldLayout = writable;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    chain->CmdPipelineBarrier(now->commands, transfer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0,
                              NULL, 0, NULL, 1, &barrier);
}

static VkResult present(view_swapchain *chain, VkImage picture, const ulna_picture *strip,
                        uint32_t index) {
    sized_objects *now = &chain->now;
    fill_strip(now, strip);
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkResult result = chain->BeginCommandBuffer(now->commands, &begin);
    if (result) {
        return result;
    }
    record(chain, picture, strip->height, now->images[index]);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &now->acquired,
                                 .pWaitDstStageMask =
                                     (VkPipelineStageFlags[]){VK_PIPELINE_STAGE_TRANSFER_BIT},
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &now->commands,
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &now->filled[index]};
    const VkPresentInfoKHR show = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &now->filled[index],
                                   .swapchainCount = 1,
                                   .pSwapchains = &now->swapchain,
                                   .pImageIndices = &index};
    result = chain->EndCommandBuffer(now->commands);
    result = result ? result : chain->ResetFences(chain->gpu.device, 1, &now->done);
    result = result ? result : chain->QueueSubmit(chain->gpu.queue, 1, &submit, now->done);
    return result ? result : chain->QueuePresentKHR(chain->gpu.queue, &show);
}

int view_swapchain_show(view_swapchain *chain, VkImage picture, const ulna_picture *strip,
                        bool *shown) {
    const sized_objects *now = &chain->now;
    VkDevice device = chain->gpu.device;
    uint32_t index = 0;
    VkResult result = chain->WaitForFences(device, 1, &now->done, true, UINT64_MAX);
    result = result ? result
                    : chain->AcquireNextImageKHR(device, now->swapchain, UINT64_MAX, now->acquired,
                                                 VK_NULL_HANDLE, &index);
    result = result < 0 ? result : present(chain, picture, strip, index);
    *shown = result != VK_ERROR_OUT_OF_DATE_KHR;
    if (!*shown) {
        chain->wanted = (VkExtent2D){0};
        return EXIT_SUCCESS;
    }
    return check(result, "show the picture");
}
