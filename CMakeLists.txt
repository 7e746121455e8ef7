cmake_minimum_required(VERSION 3.21)
project(ulna VERSION 0.1.0 LANGUAGES C)

# Inside another project, only the runtime is built, and it needs nothing.
option(ULNA_BUILD_TOOLS "Build the import library, the commands and the examples" ${PROJECT_IS_TOP_LEVEL})
option(ULNA_BUILD_TESTS "Build the tests" ${ULNA_BUILD_TOOLS})
option(ULNA_BUILD_PS1 "Build the PlayStation tools, if the image libraries are there" ON)
option(ULNA_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)

include(cmake/Targets.cmake)

add_subdirectory(src/runtime)

if(ULNA_BUILD_TOOLS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  find_package(PkgConfig REQUIRED)
  add_subdirectory(src/import)
  if(ULNA_BUILD_PS1 AND PICTURES_FOUND)
    add_subdirectory(src/ps1)
  elseif(ULNA_BUILD_PS1)
    message(STATUS "PlayStation tools: off; they need libpng-dev, libturbojpeg0-dev and libwebp-dev")
  endif()
  add_subdirectory(assets)
  add_subdirectory(src/demo)
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(src/cli)
endif()

if(ULNA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
