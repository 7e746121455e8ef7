# For scripts/coverage: the C tests as they are already compiled, linked with a runtime that counts.
add_compile_options(-O0 --coverage -fprofile-update=prefer-atomic)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs)

get_target_property(sources ulna_runtime SOURCES)
list(FILTER sources INCLUDE REGEX "\\.c$")
add_library(ulna_counting STATIC ${sources})
ulna_configure_internal(ulna_counting)
ulna_add_kernels(ulna_counting)

add_custom_target(ulna_coverage)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(counting_${name} $<TARGET_OBJECTS:${name}>)
  target_link_libraries(counting_${name} PRIVATE --coverage
    -Wl,--whole-archive ulna_counting -Wl,--no-whole-archive
    $<TARGET_PROPERTY:${name},LINK_LIBRARIES>)
  add_dependencies(ulna_coverage counting_${name})
endforeach()
