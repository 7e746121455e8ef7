pkg_search_module(LUA IMPORTED_TARGET GLOBAL lua5.4 lua-5.4 lua54)
if(NOT LUA_FOUND)
  message(STATUS "Lua module: off; it needs liblua5.4-dev")
  return()
endif()

add_library(ulna_lua STATIC binding.c players.c)
add_library(ulna::lua ALIAS ulna_lua)
ulna_configure_internal(ulna_lua)
target_compile_definitions(ulna_lua INTERFACE ULNA_WITH_LUA)
target_link_libraries(ulna_lua PUBLIC ulna::runtime PkgConfig::LUA)

# What a console compiles in must need no floats; with this flag, one is a compile error.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64")
  set_source_files_properties(binding.c PROPERTIES COMPILE_OPTIONS -mgeneral-regs-only)
endif()

if(TARGET ulna_ps1)
  target_sources(ulna_ps1 PRIVATE console.c script.c)
  target_link_libraries(ulna_ps1 PUBLIC ulna::lua)
endif()
