/* The commands of vulkan/ and view/, in a build that leaves those folders out. */
#include "command.h"

#define HOW_TO_GET_IT(part, more_packages)                                                         \
    "this ulna was built without the " part "; install " more_packages                             \
    "libvulkan-dev, glslang-tools, "                                                               \
    "mesa-vulkan-drivers, libpng-dev, libturbojpeg0-dev and libwebp-dev, and configure with "      \
    "-DULNA_BUILD_VULKAN=ON"

#ifndef ULNA_WITH_VULKAN
const cli_command cli_render = {.name = "render",
                                .summary = "Draw a picture or a film",
                                .details = HOW_TO_GET_IT("renderer", "")};
#endif

#ifndef ULNA_WITH_VIEWER
const cli_command cli_view = {.name = "view",
                              .summary = "Play an asset in a window",
                              .details = HOW_TO_GET_IT("viewer", "libglfw3-dev, libstb-dev, ")};
#endif
