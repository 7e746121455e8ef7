#include "vulkan/resources.h"

#include <string.h>

/* Vulkan has no empty buffers, and a descriptor's must hold one element. */
enum { SMALLEST_BUFFER = 256 };

/* Every Vulkan 1.3 device can make a buffer of this size. */
#define LARGEST_BUFFER (UINT64_C(1) << 30)

static uint32_t find_memory_type(const ulna_gpu *gpu, uint32_t allowed,
                                 VkMemoryPropertyFlags wanted) {
    for (uint32_t i = 0; i < gpu->memory.memoryTypeCount; i++) {
        if (allowed >> i & 1 && (gpu->memory.memoryTypes[i].propertyFlags & wanted) == wanted) {
            return i;
        }
    }
    return ULNA_NONE;
}

bool ulna_vk_memory_allocate(ulna_gpu *gpu, const VkMemoryRequirements *needs, bool for_host,
                             VkDeviceMemory *memory) {
    /* The specification promises a type with the required flags. */
    const VkMemoryPropertyFlags required =
        for_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                 : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const VkMemoryPropertyFlags preferred = for_host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    const uint32_t best = find_memory_type(gpu, needs->memoryTypeBits, required | preferred);
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs->size,
        .memoryTypeIndex =
            best != ULNA_NONE ? best : find_memory_type(gpu, needs->memoryTypeBits, required)};
    return ulna_vk_check(gpu, gpu->AllocateMemory(gpu->device, &info, NULL, memory),
                         "hold a buffer or an image");
}

static VkDeviceSize largest_for(const ulna_gpu *gpu, VkBufferUsageFlags usage) {
    const VkDeviceSize storage = gpu->properties.limits.maxStorageBufferRange;
    return usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT && storage < LARGEST_BUFFER ? storage
                                                                                  : LARGEST_BUFFER;
}

static bool create(ulna_gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage, bool for_host,
                   vk_buffer *buffer) {
    if (size > largest_for(gpu, usage)) {
        return VK_FAIL(gpu, ULNA_ERROR_LIMIT,
                       "this needs a buffer of %.0f MB, and the limit on %s is %.0f MB; draw a "
                       "smaller crowd or model",
                       (double)size / 1e6, gpu->properties.deviceName,
                       (double)largest_for(gpu, usage) / 1e6);
    }
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = size < SMALLEST_BUFFER ? SMALLEST_BUFFER : size,
                                     .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (!ulna_vk_check(gpu, gpu->CreateBuffer(gpu->device, &info, NULL, &buffer->handle),
                       "make a buffer")) {
        return false;
    }
    buffer->size = info.size;
    VkMemoryRequirements needs;
    gpu->GetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
    return ulna_vk_memory_allocate(gpu, &needs, for_host, &buffer->memory) &&
           ulna_vk_check(gpu, gpu->BindBufferMemory(gpu->device, buffer->handle, buffer->memory, 0),
                         "make a buffer");
}

bool ulna_vk_buffer_create(ulna_gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                           vk_buffer *buffer) {
    return create(gpu, size, usage, false, buffer);
}

bool ulna_vk_host_buffer_create(ulna_gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                                vk_buffer *buffer) {
    return create(gpu, size, usage, true, buffer) &&
           ulna_vk_check(
               gpu,
               gpu->MapMemory(gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped),
               "map a buffer");
}

bool ulna_vk_buffer_upload(ulna_gpu *gpu, const void *data, size_t size, VkBufferUsageFlags usage,
                           vk_buffer *buffer) {
    vk_stream stream = {0};
    bool done = ulna_vk_buffer_create(gpu, size, usage, &stream.device);
    if (done && size) {
        done = ulna_vk_host_buffer_create(gpu, size, 0, &stream.host) &&
               ulna_vk_commands_begin(gpu, &gpu->errand);
    }
    if (done && size) {
        memcpy(stream.host.mapped, data, size);
        ulna_vk_stream_copy(gpu, gpu->errand.buffer, &stream, 0, size);
        done = ulna_vk_errand_finish(gpu);
    }
    ulna_vk_buffer_destroy(gpu, &stream.host);
    *buffer = stream.device;
    return done;
}

void ulna_vk_buffer_destroy(ulna_gpu *gpu, vk_buffer *buffer) {
    gpu->DestroyBuffer(gpu->device, buffer->handle, NULL);
    gpu->FreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (vk_buffer){0};
}

void *ulna_vk_stream_reserve(ulna_gpu *gpu, vk_stream *stream, VkDeviceSize size,
                             VkBufferUsageFlags usage) {
    if (!stream->host.mapped || size > stream->host.size) {
        const VkDeviceSize grown = stream->host.size / 2 * 3;
        const VkDeviceSize room = size < grown && grown <= largest_for(gpu, usage) ? grown : size;
        ulna_vk_stream_destroy(gpu, stream);
        if (!ulna_vk_buffer_create(gpu, room, usage, &stream->device) ||
            !ulna_vk_host_buffer_create(gpu, room, 0, &stream->host)) {
            return NULL;
        }
    }
    stream->used = size;
    return stream->host.mapped;
}

void ulna_vk_stream_copy(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_stream *stream,
                         VkDeviceSize offset, VkDeviceSize size) {
    if (size) {
        gpu->CmdCopyBuffer(commands, stream->host.handle, stream->device.handle, 1,
                           &(VkBufferCopy){offset, offset, size});
    }
}

void ulna_vk_stream_destroy(ulna_gpu *gpu, vk_stream *stream) {
    ulna_vk_buffer_destroy(gpu, &stream->host);
    ulna_vk_buffer_destroy(gpu, &stream->device);
    stream->used = 0;
}
