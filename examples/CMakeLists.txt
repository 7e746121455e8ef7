# Each example is one file, and links the runtime alone unless it says more.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  ulna_configure(example_${name})
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(example_${name} PRIVATE ulna::runtime)
endforeach()

target_link_libraries(example_frame PRIVATE ulna::pool)

# This one needs the Lua module too.
if(TARGET ulna_lua)
  add_executable(example_scripted lua/scripted.c)
  ulna_configure(example_scripted)
  set_target_properties(example_scripted PROPERTIES
    OUTPUT_NAME scripted RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(example_scripted PRIVATE ulna::lua)
endif()

add_subdirectory(opengl)
