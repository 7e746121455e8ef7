/* Linked into sanitized programs, so that LeakSanitizer reports ulna's leaks and not Vulkan's. */
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* The loader would unmap drivers before the check, and all that their globals hold would be lost.
 */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}

/* These leak by themselves. A Vulkan object that ulna forgets is reported by the layer. */
const char *__lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation.so\nleak:basic_string\n"
           "leak:libvulkan_lvp.so\nleak:libLLVM\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
