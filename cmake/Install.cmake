# What `cmake --install` and CPack lay out. No installed file names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The linker's arguments for a library of the system.
function(ulna_system_link_flags library result)
  if(library MATCHES "^PkgConfig::(.*)")
    set(flags ${${CMAKE_MATCH_1}_LDFLAGS})
  elseif(library STREQUAL "Threads::Threads")
    set(flags -pthread)
  elseif(TARGET ${library})
    get_target_property(flags ${library} LOCATION)
  elseif(IS_ABSOLUTE ${library} OR library MATCHES "^-")
    set(flags ${library})
  else()
    set(flags -l${library})
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# ulna_runtime is ulna.pc, and ulna_import_shared is ulna-import-shared.pc.
function(ulna_package_name target result)
  string(REGEX REPLACE "::|_" "-" name ${target})
  string(REPLACE "-runtime" "" name ${name})
  set(${result} ${name} PARENT_SCOPE)
endfunction()

# Installs a library, if it was built, as ulna::NAME and with a pkg-config file. Both name the
# system's libraries directly, so a project that links only the runtime has none of them to find.
function(ulna_install_library name description)
  set(target ulna_${name})
  if(NOT TARGET ${target})
    return()
  endif()

  get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
  list(FILTER links EXCLUDE REGEX "^::@|-NOTFOUND$")
  set(interface "")
  set(requires "")
  set(system "")
  foreach(link IN LISTS links)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library ${link})
    if(library MATCHES "^ulna(::|_)")
      ulna_package_name(${library} package)
      list(APPEND requires ${package})
      list(APPEND interface ${link})
    else()
      ulna_system_link_flags(${library} flags)
      list(APPEND system ${flags})
      list(TRANSFORM flags REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
      list(APPEND interface $<BUILD_INTERFACE:${link}> ${flags})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} INTERFACE_LINK_LIBRARIES "${interface}")
  install(TARGETS ${target} EXPORT ulna INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

  # The linker would prefer a shared twin, which a program under an unusual prefix cannot load.
  if(TARGET ${target}_shared AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(own ":$<TARGET_FILE_NAME:${target}>")
  else()
    set(own "$<TARGET_LINKER_FILE_BASE_NAME:${target}>")
  endif()
  ulna_package_name(${target} package)
  list(JOIN requires ", " requires)
  list(JOIN system " " system)
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH includes ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(file ${PROJECT_BINARY_DIR}/pkgconfig/$<CONFIG>/${package}.pc)
  file(GENERATE OUTPUT ${file} CONTENT "\
libdir=\${pcfiledir}/..
includedir=\${pcfiledir}/${includes}

Name: ${package}
Description: ${description}
Version: ${PROJECT_VERSION}
Requires: ${requires}
Cflags: -I\${includedir}
Libs: -L\${libdir} -l${own} ${system}
")
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

  ulna_install_library(${name}_shared "${description}")
endfunction()

ulna_install_library(runtime "${PROJECT_DESCRIPTION}")
ulna_install_library(pool "A thread pool for ulna's frames")
ulna_install_library(import "Reads and compresses FBX, glTF and BVH for ulna")
ulna_install_library(vulkan "ulna's reference renderer")
ulna_install_library(lua "ulna's Lua module")
ulna_install_library(ps1 "ulna's PlayStation tools")
ulna_install_library(ps1_player "The bytes of ulna's PlayStation player")

install(DIRECTORY include/ulna TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/ulna)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ulna)
install(EXPORT ulna NAMESPACE ulna:: FILE ulna-targets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/ulna-config.cmake.in ulna-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_DATADIR NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(ulna-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ulna-config.cmake ${PROJECT_BINARY_DIR}/ulna-config-version.cmake
  DESTINATION ${package_folder})

if(NOT TARGET ulna)
  return()
endif()

set_target_properties(ulna PROPERTIES EXPORT_NAME command)
install(TARGETS ulna EXPORT ulna)
install(FILES assets/character.glb assets/character.graph.json
  DESTINATION ${CMAKE_INSTALL_DATADIR}/ulna)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN examples/CMakeLists.txt EXCLUDE)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ulna.1 ulna.bash
    COMMAND ulna --manual > ulna.1
    COMMAND ulna --completion > ulna.bash
    DEPENDS ulna VERBATIM)
  add_custom_target(ulna_reference ALL DEPENDS ulna.1 ulna.bash)
  install(FILES ${PROJECT_BINARY_DIR}/ulna.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/ulna.bash RENAME ulna
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "ulna maintainers" CACHE STRING "The Maintainer field of the .deb")
  set(CPACK_PACKAGE_DESCRIPTION "The ulna command, and the libraries and headers for games and tools.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  # `ulna render` opens Vulkan's loader when it runs, and `ulna view` opens GLFW.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libglfw3")
  # Only linking the static libraries of the tools needs these.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libjansson-dev, libdeflate-dev, libmeshoptimizer-dev, \
libpng-dev, libturbojpeg0-dev, libwebp-dev, liblua5.4-dev, libvulkan-dev")
  include(CPack)
endif()
