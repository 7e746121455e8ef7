# A project of its own, which scripts/check-platforms builds with each compiler.
cmake_minimum_required(VERSION 3.21)
project(ulna_platforms LANGUAGES C)

add_subdirectory(../.. ulna)

add_executable(long_run long_run.c)
target_link_libraries(long_run PRIVATE ulna::runtime)

if(TARGET ulna::runtime_shared)
  add_executable(long_run_shared long_run.c)
  target_link_libraries(long_run_shared PRIVATE ulna::runtime_shared)
endif()

add_executable(operations operations.c operations_kernel.c)
ulna_configure_internal(operations)
ulna_add_kernels(operations)
target_link_libraries(operations PRIVATE ulna::runtime)
