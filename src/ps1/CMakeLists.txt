# The host's side of the PlayStation path, with the console runtime compiled for the host.
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bake/*.c console/*.c console/host/*.c pack/*.c preview/*.c scene/*.c)
add_library(ulna_ps1 STATIC ${sources})
add_library(ulna::ps1 ALIAS ulna_ps1)
ulna_configure_internal(ulna_ps1)
target_compile_definitions(ulna_ps1 PRIVATE _XOPEN_SOURCE=700 INTERFACE ULNA_WITH_PS1)
target_link_libraries(ulna_ps1
  PUBLIC ulna::import
  PRIVATE PkgConfig::JANSSON PkgConfig::LIBDEFLATE ${MESHOPTIMIZER_LIBRARY})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/player/CMakeLists.txt)
  add_subdirectory(player)
endif()
if(TARGET ulna_ps1_player)
  target_link_libraries(ulna_ps1 PRIVATE ulna_ps1_player)
  set_source_files_properties(pack/exe.c PROPERTIES COMPILE_DEFINITIONS ULNA_WITH_PS1_PLAYER)
endif()
