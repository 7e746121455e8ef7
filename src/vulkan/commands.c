#include "vulkan/device.h"

bool ulna_vk_commands_create(ulna_gpu *gpu, vk_commands *commands) {
    const VkCommandBufferAllocateInfo buffer = {.sType =
                                                    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = gpu->pool,
                                                .commandBufferCount = 1};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return ulna_vk_check(gpu, gpu->AllocateCommandBuffers(gpu->device, &buffer, &commands->buffer),
                         "make a command buffer") &&
           ulna_vk_check(gpu, gpu->CreateFence(gpu->device, &fence, NULL, &commands->fence),
                         "make a fence");
}

void ulna_vk_commands_destroy(ulna_gpu *gpu, vk_commands *commands) {
    if (commands->buffer) {
        gpu->FreeCommandBuffers(gpu->device, gpu->pool, 1, &commands->buffer);
    }
    gpu->DestroyFence(gpu->device, commands->fence, NULL);
}

bool ulna_vk_commands_wait(ulna_gpu *gpu, vk_commands *commands) {
    if (!commands->pending) {
        return true;
    }
    commands->pending = false;
    return ulna_vk_check(gpu,
                         gpu->WaitForFences(gpu->device, 1, &commands->fence, true, UINT64_MAX),
                         "finish drawing") &&
           ulna_vk_check(gpu, gpu->ResetFences(gpu->device, 1, &commands->fence), "reset a fence");
}

void ulna_vk_barrier(const ulna_gpu *gpu, VkCommandBuffer commands, VkPipelineStageFlags2 before,
                     VkPipelineStageFlags2 after) {
    const VkMemoryBarrier2 barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                      .srcStageMask = before,
                                      .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                      .dstStageMask = after,
                                      .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT |
                                                       VK_ACCESS_2_MEMORY_WRITE_BIT};
    gpu->CmdPipelineBarrier2(commands,
                             &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                 .memoryBarrierCount = 1,
                                                 .pMemoryBarriers = &barrier});
}

bool ulna_vk_commands_begin(ulna_gpu *gpu, vk_commands *commands) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!ulna_vk_commands_wait(gpu, commands) ||
        !ulna_vk_check(gpu, gpu->BeginCommandBuffer(commands->buffer, &info), "record commands")) {
        return false;
    }
    ulna_vk_barrier(gpu, commands->buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    return true;
}

bool ulna_vk_commands_submit(ulna_gpu *gpu, vk_commands *commands) {
    ulna_vk_barrier(gpu, commands->buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                    VK_PIPELINE_STAGE_2_HOST_BIT);
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands->buffer};
    /* Commands that were recorded around a failure are ended, and never run. */
    commands->pending =
        ulna_vk_check(gpu, gpu->EndCommandBuffer(commands->buffer), "record commands") &&
        !gpu->failure.code &&
        ulna_vk_check(gpu, gpu->QueueSubmit(gpu->queue, 1, &info, commands->fence),
                      "submit commands");
    return commands->pending;
}

bool ulna_vk_errand_finish(ulna_gpu *gpu) {
    return ulna_vk_commands_submit(gpu, &gpu->errand) && ulna_vk_commands_wait(gpu, &gpu->errand);
}
