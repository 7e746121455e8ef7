# The adapters in peers/ are not part of the build: docs/benchmarks.md says what they are for.
file(GLOB sources CONFIGURE_DEPENDS *.c rows/*.c)
add_executable(ulna-bench ${sources})
ulna_configure_internal(ulna-bench)
target_include_directories(ulna-bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(ulna-bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(ulna-bench PRIVATE
  ulna_character ulna_demo ulna::pool PkgConfig::JANSSON ${CMAKE_DL_LIBS})

if(TARGET ulna_lua)
  target_sources(ulna-bench PRIVATE lua/rows.c)
  target_link_libraries(ulna-bench PRIVATE ulna::lua)
endif()

if(TARGET ulna_vulkan)
  target_link_libraries(ulna-bench PRIVATE ulna::vulkan)
endif()

if(TARGET ulna_ps1_player)
  add_subdirectory(ps1)
endif()
