/**
 * A Vulkan 1.3 device for ulna/renderer.h. Link libulna_vulkan.
 *
 * The loader is opened at run time, so a program that links this starts on any machine. A device
 * and all that is made from it serve one thread at a time.
 */
#ifndef ULNA_GPU_H
#define ULNA_GPU_H

#include "ulna/base.h"

#include <vulkan/vulkan_core.h>

typedef struct ulna_gpu ulna_gpu;

/** Zero selects each default. */
typedef struct ulna_gpu_desc {
    /** Part of a device's name. Default: discrete, else integrated, else software. */
    const char *device;
    /** Runs under Khronos's validation layer, with its checks of synchronisation. */
    bool validate;
    const char *const *instance_extensions;
    uint32_t instance_extension_count;
    const char *const *device_extensions;
    uint32_t device_extension_count;
    /** Keeps out queue families for which it gives 0, as GLFW's test for presentation does. */
    int (*suits)(VkInstance instance, VkPhysicalDevice device, uint32_t queue_family);
    /** Gets what the layer says, and each texture that cannot be shown. May be NULL. */
    void (*warn)(void *user, const char *message);
    void *user;
} ulna_gpu_desc;

/** Without a loader or a driver it gives ULNA_ERROR_UNSUPPORTED, and says what to install. */
ULNA_API ulna_result ulna_gpu_create(const ulna_gpu_desc *desc, ulna_gpu **gpu, ulna_error *error);

/** Returns the validation layer's complaints over the device's whole life. */
ULNA_API uint32_t ulna_gpu_destroy(ulna_gpu *gpu);

/** Dynamic rendering and synchronization2 are on. */
typedef struct ulna_gpu_info {
    const char *name;
    PFN_vkGetInstanceProcAddr get_instance_proc;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
} ulna_gpu_info;

/** The handles stay the device's own: do not destroy them. */
ULNA_API ulna_gpu_info ulna_gpu_describe(const ulna_gpu *gpu);

#endif
