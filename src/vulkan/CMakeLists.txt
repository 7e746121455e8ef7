# Only Vulkan's headers are needed to build: the loader is opened at run time.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
find_program(GLSLANG glslangValidator HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
if(NOT VULKAN_INCLUDE_DIR OR NOT GLSLANG OR NOT PICTURES_FOUND OR NOT UNIX)
  message(STATUS "Renderer: off; it needs libvulkan-dev, glslang-tools and the image libraries")
  return()
endif()

# Compiles a shader into a target, for VK_SHADER. Further arguments go to glslang.
function(ulna_embed_shader target shader)
  set(folder ${PROJECT_SOURCE_DIR}/shaders)
  file(GLOB_RECURSE includes CONFIGURE_DEPENDS ${folder}/*.glsl ${folder}/*.h)
  get_filename_component(name ${shader} NAME)
  string(REPLACE "." "_" name ${name})
  add_custom_command(
    OUTPUT ${name}.c
    BYPRODUCTS ${name}.spv
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 -I${folder} ${ARGN} -o ${name}.spv ${shader}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${name}.spv -DOUTPUT=${name}.c -DNAME=ulna_${name}
      -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${shader} ${includes} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ulna_vulkan STATIC ${sources})
add_library(ulna::vulkan ALIAS ulna_vulkan)
ulna_configure_internal(ulna_vulkan)
target_include_directories(ulna_vulkan SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR})
target_compile_definitions(ulna_vulkan
  PUBLIC ULNA_WITH_VULKAN PRIVATE VK_NO_PROTOTYPES _XOPEN_SOURCE=700)
target_link_libraries(ulna_vulkan PUBLIC ulna::import PRIVATE ${CMAKE_DL_LIBS})

set(folder ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${folder}/*.vert ${folder}/*.frag ${folder}/*.comp)
foreach(shader IN LISTS shaders)
  ulna_embed_shader(ulna_vulkan ${shader})
endforeach()
