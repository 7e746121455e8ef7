/*
 * The device, and submitting commands to it.
 *
 * Private functions give false on failure. The device keeps the first cause, and each public call
 * ends with ulna_vk_outcome, which hands it over.
 */
#ifndef ULNA_VULKAN_DEVICE_H
#define ULNA_VULKAN_DEVICE_H

#include "runtime/base/error.h"
#include "ulna/gpu.h"
#include "vulkan/functions.h"

#include <stdatomic.h>

#define VK_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* Commands that are recorded anew for each submission. */
typedef struct vk_commands {
    VkCommandBuffer buffer;
    VkFence fence;
    bool pending;
} vk_commands;

struct ulna_gpu {
#define VK_DECLARE(name) PFN_vk##name name;
    VK_INSTANCE_FUNCTIONS(VK_DECLARE)
    VK_DEVICE_FUNCTIONS(VK_DECLARE)
#undef VK_DECLARE
    void *loader;
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceFeatures features; /* Those that are on. */
    bool draw_indirect_count;
    VkDevice device;
    VkQueue queue;
    uint32_t family;
    uint32_t timestamp_bits;
    VkCommandPool pool;
    vk_commands errand; /* For uploads and read-backs, which are waited for. */
    void (*warn)(void *user, const char *message);
    void *user;
    atomic_uint complaints;
    ulna_error failure;
};

/* These keep a failure. `action` completes "Vulkan cannot". */
bool ulna_vk_check(ulna_gpu *gpu, VkResult result, const char *action);
void ulna_vk_keep_failure(ulna_gpu *gpu, ulna_result code, const char *format, ...) ULNA_PRINTF(3);

/* Yields false. A macro, so that analysers see that. */
#define VK_FAIL(gpu, code, ...) (ulna_vk_keep_failure(gpu, code, __VA_ARGS__), false)

/* Zeroed memory to free, or NULL. */
void *ulna_vk_allocate(ulna_gpu *gpu, size_t count, size_t size);

/* Makes room for item number `count`. `*items` stays as it was on failure. */
bool ulna_vk_grow(ulna_gpu *gpu, void *items, uint32_t *capacity, uint32_t count, size_t size);

ulna_result ulna_vk_outcome(ulna_gpu *gpu, ulna_error *error);

bool ulna_vk_commands_create(ulna_gpu *gpu, vk_commands *commands);
void ulna_vk_commands_destroy(ulna_gpu *gpu, vk_commands *commands);
bool ulna_vk_commands_wait(ulna_gpu *gpu, vk_commands *commands);

/* What is recorded follows all that was submitted before, and the host may read what it writes. */
bool ulna_vk_commands_begin(ulna_gpu *gpu, vk_commands *commands);
bool ulna_vk_commands_submit(ulna_gpu *gpu, vk_commands *commands);

/* Submits the errand, and waits for it. */
bool ulna_vk_errand_finish(ulna_gpu *gpu);

/* Orders `after` behind `before`, and shows it all that `before` wrote. */
void ulna_vk_barrier(const ulna_gpu *gpu, VkCommandBuffer commands, VkPipelineStageFlags2 before,
                     VkPipelineStageFlags2 after);

#endif
