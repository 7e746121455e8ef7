#include "vulkan/resources.h"

#include <assert.h>

enum { MOST_BINDINGS = 16 };

bool ulna_vk_set_layout_create(ulna_gpu *gpu, const VkDescriptorType *types, uint32_t count,
                               uint32_t array_size, VkDescriptorSetLayout *layout) {
    assert(count <= MOST_BINDINGS);
    VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
    for (uint32_t i = 0; i < count; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){
            i, types[i], array_size,
            VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
            NULL};
    }
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings};
    return ulna_vk_check(gpu, gpu->CreateDescriptorSetLayout(gpu->device, &info, NULL, layout),
                         "make a descriptor layout");
}

bool ulna_vk_set_pool_create(ulna_gpu *gpu, uint32_t sets, uint32_t descriptors,
                             VkDescriptorPool *pool) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, descriptors},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, descriptors},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, descriptors}};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = sets,
                                             .poolSizeCount = VK_COUNT(sizes),
                                             .pPoolSizes = sizes};
    return ulna_vk_check(gpu, gpu->CreateDescriptorPool(gpu->device, &info, NULL, pool),
                         "make a descriptor pool");
}

bool ulna_vk_set_create(ulna_gpu *gpu, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                        VkDescriptorSet *set) {
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &layout};
    return ulna_vk_check(gpu, gpu->AllocateDescriptorSets(gpu->device, &info, set),
                         "make a descriptor set");
}

void ulna_vk_set_buffer(const ulna_gpu *gpu, VkDescriptorSet set, uint32_t binding,
                        VkDescriptorType type, const vk_buffer *buffer) {
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = type,
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer->handle, 0, VK_WHOLE_SIZE}};
    gpu->UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

void ulna_vk_set_image(const ulna_gpu *gpu, VkDescriptorSet set, uint32_t binding, uint32_t element,
                       const vk_image *image, VkSampler sampler) {
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .dstArrayElement = element,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .pImageInfo =
            &(VkDescriptorImageInfo){sampler, image->view, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL}};
    gpu->UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}
