file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

add_library(ulna_runtime STATIC ${sources})
add_library(ulna::runtime ALIAS ulna_runtime)
set_target_properties(ulna_runtime PROPERTIES OUTPUT_NAME ulna)
ulna_configure_internal(ulna_runtime)
target_link_libraries(ulna_runtime PUBLIC m)
ulna_add_kernels(ulna_runtime)
