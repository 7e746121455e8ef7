/* The Vulkan functions that the renderer calls, without their prefix. */
#ifndef ULNA_VULKAN_FUNCTIONS_H
#define ULNA_VULKAN_FUNCTIONS_H

/* clang-format off */
#define VK_INSTANCE_FUNCTIONS(F) \
    F(CreateDebugUtilsMessengerEXT) F(CreateDevice) F(DestroyDebugUtilsMessengerEXT) \
    F(DestroyInstance) F(EnumeratePhysicalDevices) F(GetDeviceProcAddr) \
    F(GetPhysicalDeviceFeatures2) F(GetPhysicalDeviceMemoryProperties) \
    F(GetPhysicalDeviceProperties) F(GetPhysicalDeviceQueueFamilyProperties)

#define VK_DEVICE_FUNCTIONS(F) \
    F(AllocateCommandBuffers) F(AllocateDescriptorSets) F(AllocateMemory) F(BeginCommandBuffer) \
    F(BindBufferMemory) F(BindImageMemory) F(CmdBeginRendering) F(CmdBindDescriptorSets) \
    F(CmdBindIndexBuffer) F(CmdBindPipeline) F(CmdBindVertexBuffers2) F(CmdBlitImage) \
    F(CmdClearAttachments) F(CmdCopyBuffer) F(CmdCopyBufferToImage) F(CmdCopyImageToBuffer) \
    F(CmdDispatch) F(CmdDispatchIndirect) F(CmdDraw) F(CmdDrawIndexed) F(CmdDrawIndexedIndirect) \
    F(CmdDrawIndexedIndirectCount) F(CmdDrawIndirect) F(CmdDrawIndirectCount) F(CmdEndRendering) \
    F(CmdFillBuffer) F(CmdPipelineBarrier2) F(CmdPushConstants) F(CmdResetQueryPool) \
    F(CmdSetCullMode) F(CmdSetFrontFace) F(CmdSetScissor) F(CmdSetViewport) F(CmdUpdateBuffer) \
    F(CmdWriteTimestamp2) F(CreateBuffer) F(CreateCommandPool) F(CreateComputePipelines) \
    F(CreateDescriptorPool) F(CreateDescriptorSetLayout) F(CreateFence) \
    F(CreateGraphicsPipelines) F(CreateImage) F(CreateImageView) F(CreatePipelineLayout) \
    F(CreateQueryPool) F(CreateSampler) F(CreateShaderModule) F(DestroyBuffer) \
    F(DestroyCommandPool) F(DestroyDescriptorPool) F(DestroyDescriptorSetLayout) F(DestroyDevice) \
    F(DestroyFence) F(DestroyImage) F(DestroyImageView) F(DestroyPipeline) \
    F(DestroyPipelineLayout) F(DestroyQueryPool) F(DestroySampler) F(DestroyShaderModule) \
    F(DeviceWaitIdle) F(EndCommandBuffer) F(FreeCommandBuffers) F(FreeMemory) \
    F(GetBufferMemoryRequirements) \
    F(GetDeviceQueue) F(GetImageMemoryRequirements) F(GetQueryPoolResults) F(MapMemory) \
    F(QueueSubmit) F(ResetFences) F(UpdateDescriptorSets) F(WaitForFences)
/* clang-format on */

#endif
