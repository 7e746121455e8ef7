/* Buffers, images and descriptor sets. All zeros may be destroyed, and is what destroying leaves.
 */
#ifndef ULNA_VULKAN_RESOURCES_H
#define ULNA_VULKAN_RESOURCES_H

#include "vulkan/device.h"

bool ulna_vk_memory_allocate(ulna_gpu *gpu, const VkMemoryRequirements *needs, bool for_host,
                             VkDeviceMemory *memory);

typedef struct vk_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size;
    void *mapped; /* Of a host buffer. It is cached where the device allows, so it may be read. */
} vk_buffer;

/* In the device's own memory. A storage buffer past the device's limit is refused. */
bool ulna_vk_buffer_create(ulna_gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                           vk_buffer *buffer);
bool ulna_vk_host_buffer_create(ulna_gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                                vk_buffer *buffer);

/* A buffer in the device's memory that holds `data` once this returns. */
bool ulna_vk_buffer_upload(ulna_gpu *gpu, const void *data, size_t size, VkBufferUsageFlags usage,
                           vk_buffer *buffer);
void ulna_vk_buffer_destroy(ulna_gpu *gpu, vk_buffer *buffer);

/* Bytes that the host writes for one draw, and their copy in the device's memory. */
typedef struct vk_stream {
    vk_buffer host, device;
    VkDeviceSize used;
} vk_stream;

/* Room for `size` bytes, or NULL. The GPU must be done with it, and its handles may change. */
void *ulna_vk_stream_reserve(ulna_gpu *gpu, vk_stream *stream, VkDeviceSize size,
                             VkBufferUsageFlags usage);
void ulna_vk_stream_copy(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_stream *stream,
                         VkDeviceSize offset, VkDeviceSize size);
void ulna_vk_stream_destroy(ulna_gpu *gpu, vk_stream *stream);

typedef struct vk_image {
    /* Set these four, and then create it. */
    VkFormat format;
    VkImageUsageFlags usage;
    VkExtent2D size;
    uint32_t levels; /* 0 is 1. */
    VkImage handle;
    VkImageView view;
    VkDeviceMemory memory;
} vk_image;

bool ulna_vk_image_create(ulna_gpu *gpu, vk_image *image);
void ulna_vk_image_destroy(ulna_gpu *gpu, vk_image *image);
VkImageSubresourceLayers ulna_vk_image_level(const vk_image *image, uint32_t level);

/* Changes one level's layout. The layouts say which stages it lies between. */
void ulna_vk_image_move(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_image *image,
                        uint32_t level, VkImageLayout from, VkImageLayout to);

/* Filters all of one level into another. They are in the transfer layouts. */
void ulna_vk_image_shrink(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_image *from,
                          uint32_t from_level, const vk_image *to, uint32_t to_level);

/* Binding i has `types[i]`, and `array_size` elements. Every stage sees it. */
bool ulna_vk_set_layout_create(ulna_gpu *gpu, const VkDescriptorType *types, uint32_t count,
                               uint32_t array_size, VkDescriptorSetLayout *layout);

/* Room for that many sets, with that many descriptors of each type in all. */
bool ulna_vk_set_pool_create(ulna_gpu *gpu, uint32_t sets, uint32_t descriptors,
                             VkDescriptorPool *pool);
bool ulna_vk_set_create(ulna_gpu *gpu, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                        VkDescriptorSet *set);
void ulna_vk_set_buffer(const ulna_gpu *gpu, VkDescriptorSet set, uint32_t binding,
                        VkDescriptorType type, const vk_buffer *buffer);
void ulna_vk_set_image(const ulna_gpu *gpu, VkDescriptorSet set, uint32_t binding, uint32_t element,
                       const vk_image *image, VkSampler sampler);

#endif
