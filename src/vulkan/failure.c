/* Keeping the first failure of a call, and host memory that reports its own. */
#include "vulkan/device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ulna_vk_keep_failure(ulna_gpu *gpu, ulna_result code, const char *format, ...) {
    if (gpu->failure.code) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gpu->failure.message, sizeof gpu->failure.message, format, arguments);
    va_end(arguments);
    gpu->failure.code = code;
}

bool ulna_vk_check(ulna_gpu *gpu, VkResult result, const char *action) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return VK_FAIL(gpu, ULNA_ERROR_MEMORY, "Vulkan cannot %s: out of memory", action);
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return VK_FAIL(gpu, ULNA_ERROR_UNSUPPORTED, "Vulkan cannot %s: an extension is missing",
                       action);
    default:
        return result >= 0 || VK_FAIL(gpu, ULNA_ERROR_UNSUPPORTED, "Vulkan cannot %s (VkResult %d)",
                                      action, result);
    }
}

void *ulna_vk_allocate(ulna_gpu *gpu, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory) {
        ulna_vk_keep_failure(gpu, ULNA_ERROR_MEMORY, "out of memory");
    }
    return memory;
}

bool ulna_vk_grow(ulna_gpu *gpu, void *items, uint32_t *capacity, uint32_t count, size_t size) {
    if (count < *capacity) {
        return true;
    }
    void *array;
    memcpy(&array, items, sizeof array);
    const uint32_t wanted = 2 * count + 16;
    array = count < UINT32_MAX / 4 ? realloc(array, wanted * size) : NULL;
    if (!array) {
        return VK_FAIL(gpu, ULNA_ERROR_MEMORY, "out of memory");
    }
    memcpy(items, &array, sizeof array);
    *capacity = wanted;
    return true;
}

ulna_result ulna_vk_outcome(ulna_gpu *gpu, ulna_error *error) {
    const ulna_result result = gpu->failure.code;
    if (result && error) {
        *error = gpu->failure;
    }
    gpu->failure.code = ULNA_OK;
    return result;
}
