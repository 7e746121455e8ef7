/* The commands of vulkan/, in a build that leaves that folder out. */
#include "command.h"

#ifndef ULNA_WITH_VULKAN

#define HOW_TO_GET_IT                                                                              \
    "this ulna was built without the renderer; install libvulkan-dev, glslang-tools, "             \
    "mesa-vulkan-drivers, libpng-dev, libturbojpeg0-dev and libwebp-dev, and configure with "      \
    "-DULNA_BUILD_VULKAN=ON"

const cli_command cli_render = {
    .name = "render", .summary = "Draw a picture or a film", .details = HOW_TO_GET_IT};

#endif
