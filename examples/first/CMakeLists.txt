# A project of its own. It uses an installed ulna, or fetches one given -DULNA_URL=GIT_URL.
cmake_minimum_required(VERSION 3.21)
project(first LANGUAGES C)

if(ULNA_URL)
  include(FetchContent)
  option(ULNA_BUILD_TOOLS "Without this, the runtime alone is built" ON)
  FetchContent_Declare(ulna GIT_REPOSITORY ${ULNA_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ulna)
else()
  find_package(ulna 0.1 REQUIRED COMPONENTS import)
endif()

add_executable(first main.c)
target_link_libraries(first PRIVATE ulna::import)
