# Shared twins of the static libraries, which export the public headers' functions and no others.

# Makes TARGET_shared. Call it once TARGET has its sources, kernels and link libraries.
function(ulna_add_shared target)
  get_property(possible GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
  if(NOT target STREQUAL "ulna_runtime" AND NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(possible OFF)
  endif()
  if(NOT ULNA_BUILD_SHARED OR NOT possible)
    return()
  endif()

  get_target_property(kernels ${target} ULNA_KERNELS)
  if(NOT kernels)
    set(kernels "")
  endif()
  set(shared ${target}_shared)
  if(WIN32)
    # Compiled again, since a program would export what a static library marks for export.
    get_target_property(sources ${target} SOURCES)
    add_library(${shared} SHARED ${sources})
    ulna_configure_internal(${shared})
    target_compile_definitions(${shared} PRIVATE "ULNA_EXPORT=__declspec(dllexport)"
      $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
    set_target_properties(${shared} PROPERTIES ARCHIVE_OUTPUT_NAME ${shared})
  else()
    set_target_properties(${target} ${kernels} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_compile_definitions(${target} PRIVATE [[ULNA_EXPORT=__attribute__((visibility("default")))]])
    list(TRANSFORM kernels REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
    add_library(${shared} SHARED $<TARGET_OBJECTS:${target}> ${kernels})
    ulna_configure(${shared})
  endif()

  get_target_property(links ${target} LINK_LIBRARIES)
  if(links)
    target_link_libraries(${shared} PRIVATE ${links})
  endif()
  if(NOT target STREQUAL "ulna_runtime")
    # It calls the runtime's private functions too, so it takes a hidden copy of what it needs.
    target_link_options(${shared} PRIVATE LINKER:--exclude-libs,ALL)
    target_link_libraries(${shared} INTERFACE ulna::runtime_shared)
  endif()

  get_target_property(name ${target} OUTPUT_NAME)
  if(NOT name)
    set(name ${target})
  endif()
  # Before 1.0, each minor version may break the one before it.
  set_target_properties(${shared} PROPERTIES OUTPUT_NAME ${name}
    VERSION ${ulna_VERSION} SOVERSION ${ulna_VERSION_MAJOR}.${ulna_VERSION_MINOR})
  string(REPLACE "ulna_" "ulna::" alias ${shared})
  add_library(${alias} ALIAS ${shared})
endfunction()
