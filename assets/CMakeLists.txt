# character.glb as a C array, so that programs need no file beside them.
add_custom_command(
  OUTPUT character.c
  COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/character.glb -DOUTPUT=character.c
    -DNAME=ulna_character_glb -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS character.glb ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
add_library(ulna_character STATIC ${CMAKE_CURRENT_BINARY_DIR}/character.c)
ulna_configure(ulna_character)
target_include_directories(ulna_character PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
