#include "glfw.h"

#include "command.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define LIBRARY "libglfw.3.dylib"
#else
#define LIBRARY "libglfw.so.3"
#endif

view_glfw glfw;

static bool find(void *library, const char *name, void *function) {
    void *entry = dlsym(library, name);
    memcpy(function, (const void *)&entry, sizeof entry);
    return entry;
}

int view_load_glfw(void) {
    void *library = dlopen(LIBRARY, RTLD_NOW);
    bool found = library;
#define FIND(name) found = found && find(library, "glfw" #name, (void *)&glfw.name);
    VIEW_GLFW_FUNCTIONS(FIND)
#undef FIND
    return found ? EXIT_SUCCESS
                 : cli_fail("a window needs GLFW 3.3, which cannot be opened (%s); install "
                            "libglfw3, or draw into a file with 'ulna render'",
                            dlerror());
}
