add_executable(fault_host allocator.c host.c)
ulna_configure(fault_host)
target_include_directories(fault_host PRIVATE ..)
target_link_libraries(fault_host PRIVATE ulna::ps1 PkgConfig::JANSSON PkgConfig::LIBDEFLATE)
target_link_options(fault_host PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

add_library(bad_disk MODULE bad_disk.c)
ulna_configure(bad_disk)
set_target_properties(bad_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(bad_disk PRIVATE _XOPEN_SOURCE=700)
