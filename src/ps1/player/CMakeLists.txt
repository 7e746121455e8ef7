# The console's programs. They land in ps1/ under the build folder.
find_program(ULNA_MIPS_GCC mipsel-linux-gnu-gcc)
find_program(ULNA_MIPS_OBJCOPY mipsel-linux-gnu-objcopy)
if(NOT ULNA_MIPS_GCC OR NOT ULNA_MIPS_OBJCOPY)
  message(STATUS "No PlayStation player, so no `ulna ps1 pack`: install gcc-mipsel-linux-gnu")
  return()
endif()

# Links ps1/NAME.elf from SOURCES, and writes its bytes to ps1/IMAGE.
function(ulna_add_mips_image name image)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS;SECTIONS;DEPENDS")
  set(folder ${PROJECT_BINARY_DIR}/ps1)
  list(TRANSFORM arg_SECTIONS PREPEND --only-section=)
  add_custom_command(
    OUTPUT ${folder}/${image} ${folder}/${name}.elf
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${ULNA_MIPS_GCC} -march=r3000 -mabi=32 -mfp32 -msoft-float -mno-abicalls -fno-pic -G0
      -nostdlib -static -no-pie -Wl,--build-id=none ${arg_OPTIONS} ${arg_SOURCES}
      -o ${folder}/${name}.elf
    COMMAND ${ULNA_MIPS_OBJCOPY} -O binary ${arg_SECTIONS} ${folder}/${name}.elf ${folder}/${image}
    DEPENDS ${arg_SOURCES} ${arg_DEPENDS}
    VERBATIM)
endfunction()

# Makes ps1/NAME.exe from the given sources and the runtime. No libgcc: Debian's is not MIPS I.
function(ulna_add_ps1_program name)
  set(player ${PROJECT_SOURCE_DIR}/src/ps1/player)
  file(GLOB runtime CONFIGURE_DEPENDS ${player}/../console/*.c)
  file(GLOB headers CONFIGURE_DEPENDS ${player}/../console/*.h ${player}/*.h)
  set(sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.h$")
  if(ULNA_WARNINGS_AS_ERRORS)
    set(strictness -Werror)
  endif()
  ulna_add_mips_image(${name} ${name}.exe
    SOURCES ${player}/start.S ${player}/memory.c ${player}/trace.c ${runtime} ${sources}
    OPTIONS -std=c17 -O2 -ffreestanding -fno-stack-protector -mno-check-zero-division
      -ffunction-sections -fdata-sections -Wall -Wextra -Wconversion ${strictness}
      -I${PROJECT_SOURCE_DIR}/src -Wl,--gc-sections,--no-warn-rwx-segments -T ${player}/exe.ld
    SECTIONS .header .image
    DEPENDS ${headers} ${player}/exe.ld ${ARGN})
endfunction()

ulna_add_ps1_program(player ${CMAKE_CURRENT_SOURCE_DIR}/main.c ${CMAKE_CURRENT_SOURCE_DIR}/display.c)
add_custom_command(
  OUTPUT player.c
  COMMAND ${CMAKE_COMMAND} -DINPUT=${PROJECT_BINARY_DIR}/ps1/player.exe -DOUTPUT=player.c
    -DNAME=ulna_ps1_player -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${PROJECT_BINARY_DIR}/ps1/player.exe ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
add_library(ulna_ps1_player STATIC ${CMAKE_CURRENT_BINARY_DIR}/player.c)
ulna_configure(ulna_ps1_player)

ulna_add_mips_image(boot_stub boot_stub.bin
  SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/boot_stub.S
  OPTIONS -Wl,-Ttext=0xbfc00000,-e,_reset
  SECTIONS .text)
add_custom_target(ulna_ps1_boot_stub ALL DEPENDS ${PROJECT_BINARY_DIR}/ps1/boot_stub.bin)
