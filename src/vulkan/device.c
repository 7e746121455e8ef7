/* Finding Vulkan, and choosing and opening a device. */
#include "vulkan/device.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define LOADER "libvulkan.1.dylib"
#else
#define LOADER "libvulkan.so.1"
#endif

#define INSTALL_A_DRIVER                                                                           \
    "install your GPU's Vulkan driver, or mesa-vulkan-drivers, which also draws without a GPU"

enum { MOST_DEVICES = 32, MOST_FAMILIES = 32 };

static bool open_loader(ulna_gpu *gpu) {
    /* Drivers leave threads and handlers behind, so the loader is never unmapped. */
    gpu->loader = dlopen(LOADER, RTLD_NOW | RTLD_NODELETE);
    void *entry = gpu->loader ? dlsym(gpu->loader, "vkGetInstanceProcAddr") : NULL;
    memcpy(&gpu->GetInstanceProcAddr, &entry, sizeof entry);
    return entry || VK_FAIL(gpu, ULNA_ERROR_UNSUPPORTED,
                            "drawing needs Vulkan, whose loader cannot be opened (%s); install "
                            "libvulkan1 and mesa-vulkan-drivers, which also draws without a GPU",
                            dlerror());
}

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT type,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data,
                                               void *user) {
    (void)severity, (void)type;
    ulna_gpu *gpu = user;
    gpu->complaints++;
    if (gpu->warn) {
        gpu->warn(gpu->user, data->pMessage);
    }
    return false;
}

static bool check_instance(ulna_gpu *gpu, VkResult result) {
    switch (result) {
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return VK_FAIL(gpu, ULNA_ERROR_UNSUPPORTED,
                       "drawing needs Vulkan, which has no driver here; " INSTALL_A_DRIVER);
    case VK_ERROR_LAYER_NOT_PRESENT:
        return VK_FAIL(gpu, ULNA_ERROR_UNSUPPORTED,
                       "Vulkan's validation layer is missing; install vulkan-validationlayers");
    default:
        return ulna_vk_check(gpu, result, "start");
    }
}

static bool create_instance(ulna_gpu *gpu, const ulna_gpu_desc *desc) {
    uint32_t count = desc->instance_extension_count;
    const char **extensions = ulna_vk_allocate(gpu, count + 2, sizeof *extensions);
    if (!extensions) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        extensions[i] = desc->instance_extensions[i];
    }
    if (desc->validate) {
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = complain,
        .pUserData = gpu};
    const VkValidationFeaturesEXT checks = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = (VkValidationFeatureEnableEXT[]){
            VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT}};
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = desc->validate ? &checks : NULL,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pEngineName = "ulna",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = desc->validate,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions};
    const PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)gpu->GetInstanceProcAddr(NULL, "vkCreateInstance");
    const VkResult result = create(&info, NULL, &gpu->instance);
    free(extensions);
    if (!check_instance(gpu, result)) {
        gpu->instance = NULL;
        return false;
    }
#define LOAD(name) gpu->name = (PFN_vk##name)gpu->GetInstanceProcAddr(gpu->instance, "vk" #name);
    VK_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    return !desc->validate || ulna_vk_check(gpu,
                                            gpu->CreateDebugUtilsMessengerEXT(
                                                gpu->instance, &messenger, NULL, &gpu->messenger),
                                            "listen to the validation layer");
}

static int rank_of(const VkPhysicalDeviceProperties *properties) {
    switch (properties->deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return 2;
    default:
        return 1;
    }
}

static void consider_device(ulna_gpu *gpu, const ulna_gpu_desc *desc, VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    gpu->GetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_3 ||
        (desc->device && !strstr(properties.deviceName, desc->device)) ||
        (gpu->physical && rank_of(&properties) <= rank_of(&gpu->properties))) {
        return;
    }
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    gpu->GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & needed) == needed &&
            (!desc->suits || desc->suits(gpu->instance, device, i))) {
            gpu->physical = device;
            gpu->properties = properties;
            gpu->family = i;
            gpu->timestamp_bits = families[i].timestampValidBits;
            return;
        }
    }
}

static bool choose_device(ulna_gpu *gpu, const ulna_gpu_desc *desc) {
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    /* Drivers that find none of their hardware make this fail. */
    if (gpu->EnumeratePhysicalDevices(gpu->instance, &count, devices) < 0) {
        count = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        consider_device(gpu, desc, devices[i]);
    }
    if (!gpu->physical && count && desc->device) {
        gpu->GetPhysicalDeviceProperties(devices[0], &gpu->properties);
        return VK_FAIL(gpu, ULNA_ERROR_NOT_FOUND,
                       "no Vulkan 1.3 device has '%s' in its name; the first of %u is '%s'",
                       desc->device, count, gpu->properties.deviceName);
    }
    return gpu->physical ||
           VK_FAIL(gpu, ULNA_ERROR_UNSUPPORTED,
                   "drawing needs a Vulkan 1.3 device, and none suits; " INSTALL_A_DRIVER);
}

static bool create_device(ulna_gpu *gpu, const ulna_gpu_desc *desc) {
    VkPhysicalDeviceVulkan12Features has_12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 has = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &has_12, {0}};
    gpu->GetPhysicalDeviceFeatures2(gpu->physical, &has);
    gpu->GetPhysicalDeviceMemoryProperties(gpu->physical, &gpu->memory);
    gpu->draw_indirect_count = has_12.drawIndirectCount;
    gpu->features = (VkPhysicalDeviceFeatures){
        .fullDrawIndexUint32 = has.features.fullDrawIndexUint32,
        .geometryShader = has.features.geometryShader,
        .multiDrawIndirect = has.features.multiDrawIndirect,
        .drawIndirectFirstInstance = has.features.drawIndirectFirstInstance,
        .vertexPipelineStoresAndAtomics = has.features.vertexPipelineStoresAndAtomics};

    VkPhysicalDeviceVulkan13Features wants_13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .shaderTerminateInvocation = true,
        .synchronization2 = true,
        .dynamicRendering = true,
        .maintenance4 = true};
    const VkPhysicalDeviceVulkan12Features wants_12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &wants_13,
        .drawIndirectCount = gpu->draw_indirect_count};
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = gpu->family,
                                           .queueCount = 1,
                                           .pQueuePriorities = (float[]){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &wants_12,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = desc->device_extension_count,
                                     .ppEnabledExtensionNames = desc->device_extensions,
                                     .pEnabledFeatures = &gpu->features};
    VkDevice device;
    if (!ulna_vk_check(gpu, gpu->CreateDevice(gpu->physical, &info, NULL, &device),
                       "open a device")) {
        return false;
    }
    gpu->device = device;
#define LOAD(name) gpu->name = (PFN_vk##name)gpu->GetDeviceProcAddr(device, "vk" #name);
    VK_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    gpu->GetDeviceQueue(device, gpu->family, 0, &gpu->queue);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = gpu->family};
    return ulna_vk_check(gpu, gpu->CreateCommandPool(device, &pool, NULL, &gpu->pool),
                         "make a command pool") &&
           ulna_vk_commands_create(gpu, &gpu->errand);
}

ulna_result ulna_gpu_create(const ulna_gpu_desc *desc, ulna_gpu **gpu, ulna_error *error) {
    ulna_gpu *made = *gpu = calloc(1, sizeof *made);
    if (!made) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    made->warn = desc->warn;
    made->user = desc->user;
    if (open_loader(made) && create_instance(made, desc) && choose_device(made, desc) &&
        create_device(made, desc)) {
        return ULNA_OK;
    }
    const ulna_result result = ulna_vk_outcome(made, error);
    ulna_gpu_destroy(made);
    *gpu = NULL;
    return result;
}

uint32_t ulna_gpu_destroy(ulna_gpu *gpu) {
    if (!gpu) {
        return 0;
    }
    if (gpu->device) {
        gpu->DeviceWaitIdle(gpu->device);
        ulna_vk_commands_destroy(gpu, &gpu->errand);
        gpu->DestroyCommandPool(gpu->device, gpu->pool, NULL);
        gpu->DestroyDevice(gpu->device, NULL);
    }
    if (gpu->messenger) {
        gpu->DestroyDebugUtilsMessengerEXT(gpu->instance, gpu->messenger, NULL);
    }
    if (gpu->instance) {
        gpu->DestroyInstance(gpu->instance, NULL);
    }
    if (gpu->loader) {
        dlclose(gpu->loader);
    }
    const uint32_t complaints = gpu->complaints;
    free(gpu);
    return complaints;
}

ulna_gpu_info ulna_gpu_describe(const ulna_gpu *gpu) {
    return (ulna_gpu_info){.name = gpu->properties.deviceName,
                           .get_instance_proc = gpu->GetInstanceProcAddr,
                           .instance = gpu->instance,
                           .physical_device = gpu->physical,
                           .device = gpu->device,
                           .queue = gpu->queue,
                           .queue_family = gpu->family};
}
