# Built where GLFW and OpenGL are. It takes only picture files from the import library.
pkg_check_modules(EXAMPLE_GL IMPORTED_TARGET glfw3 gl)
if(NOT EXAMPLE_GL_FOUND OR NOT PICTURES_FOUND)
  message(STATUS "OpenGL example: off; it needs libglfw3-dev, libgl-dev and the image libraries")
  return()
endif()

add_executable(example_opengl main.c model.c)
ulna_configure(example_opengl)
set_target_properties(example_opengl PROPERTIES
  OUTPUT_NAME opengl RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(example_opengl PRIVATE
  SHADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}" ULNA_SHADER_FOLDER="${PROJECT_SOURCE_DIR}/shaders")
target_link_libraries(example_opengl PRIVATE ulna::import PkgConfig::EXAMPLE_GL m)
