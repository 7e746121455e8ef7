pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(ulna_test_support STATIC ${support})
ulna_configure_internal(ulna_test_support)
target_include_directories(ulna_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(ulna_test_support PUBLIC
  _XOPEN_SOURCE=700 ULNA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(ulna_test_support PUBLIC
  ulna::import ulna::pool PkgConfig::CMOCKA PkgConfig::JANSSON PkgConfig::LIBDEFLATE)

# What lies under ps1/ needs the PlayStation tools. Its other C files join the support library.
set(left_out "^$")
if(TARGET ulna_ps1)
  file(GLOB ps1_support CONFIGURE_DEPENDS ps1/*.c)
  list(FILTER ps1_support EXCLUDE REGEX "/test_[^/]*$")
  target_sources(ulna_test_support PRIVATE ${ps1_support})
  target_link_libraries(ulna_test_support PUBLIC ulna::ps1)
  add_subdirectory(ps1/tools)
  add_subdirectory(faults)
  add_subdirectory(fuzz)
else()
  set(left_out "/tests/(ps1|faults|fuzz)/")
endif()

get_target_property(command_parts ulna COMPILE_DEFINITIONS)
if(NOT ULNA_WITH_VIEWER IN_LIST command_parts)
  string(APPEND left_out "|/test_view[.]py")
endif()

if(NOT TARGET example_opengl)
  string(APPEND left_out "|/test_opengl_example")
endif()

if(TARGET ulna_lua)
  target_link_libraries(ulna_test_support PUBLIC ulna::lua)
else()
  string(APPEND left_out "|/tests/lua/|/test_ps1_scripts")
endif()

if(TARGET ulna_vulkan)
  file(GLOB vulkan_support CONFIGURE_DEPENDS vulkan/*.c)
  list(FILTER vulkan_support EXCLUDE REGEX "/test_[^/]*$")
  target_sources(ulna_test_support PRIVATE ${vulkan_support})
  target_link_libraries(ulna_test_support PUBLIC ulna::vulkan)
  ulna_embed_shader(ulna_test_support ${CMAKE_CURRENT_SOURCE_DIR}/vulkan/skin.hlsl
    -D -S comp -e main --target-env spirv1.3)
  if(CMAKE_C_FLAGS MATCHES "sanitize=address")
    add_library(driver_leaks OBJECT vulkan/tools/driver_leaks.c)
    target_link_libraries(ulna_vulkan INTERFACE $<BUILD_INTERFACE:$<TARGET_OBJECTS:driver_leaks>>)
    add_dependencies(ulna_vulkan driver_leaks)
  endif()
else()
  string(APPEND left_out "|/tests/vulkan/")
endif()

# Other projects can link only a plain build, and the package is tested with all of its parts.
if(CMAKE_C_FLAGS MATCHES "sanitize" OR NOT TARGET ulna_ps1_player OR NOT TARGET ulna_vulkan
    OR NOT TARGET ulna_lua OR NOT ULNA_INSTALL OR NOT ULNA_BUILD_SHARED)
  string(APPEND left_out "|/tests/install/")
endif()

# The manual shows every part.
if(NOT TARGET ulna_ps1_player OR NOT TARGET ulna_lua OR NOT ULNA_WITH_VIEWER IN_LIST command_parts
    OR CMAKE_C_FLAGS MATCHES "sanitize")
  string(APPEND left_out "|/test_manual[.]py")
endif()

# Each test_*.c is a cmocka program.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS test_*.c)
list(FILTER programs EXCLUDE REGEX "${left_out}")
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  ulna_configure_internal(${name})
  target_compile_options(${name} PRIVATE -Wno-unused-parameter)
  target_link_libraries(${name} PRIVATE ulna_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT CMAKE_C_FLAGS MATCHES "sanitize")
  add_subdirectory(coverage EXCLUDE_FROM_ALL)
endif()

# Each test_*.py drives the built programs from outside, as a user would.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS test_*.py)
list(FILTER scripts EXCLUDE REGEX "${left_out}")
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name}.py COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name}.py PROPERTIES ENVIRONMENT
    "ULNA_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
endforeach()

# Peers for ulna-bench to load: one of this version of the interface, and one of the next.
foreach(offset 0 1)
  add_library(toy_peer_${offset} MODULE bench/toy_peer.c)
  ulna_configure_internal(toy_peer_${offset})
  target_compile_definitions(toy_peer_${offset} PRIVATE TOY_VERSION_OFFSET=${offset})
  target_link_libraries(toy_peer_${offset} PRIVATE ulna::runtime)
endforeach()
