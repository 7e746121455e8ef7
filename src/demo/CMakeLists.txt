# The crowd that `ulna demo` plays and ulna-bench times.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ulna_demo STATIC ${sources})
ulna_configure_internal(ulna_demo)
target_compile_definitions(ulna_demo PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(ulna_demo PUBLIC ulna::import)
target_include_directories(ulna_demo INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
