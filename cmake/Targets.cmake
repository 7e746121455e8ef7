# The language, warnings and float rules that every target of the project is compiled with.
function(ulna_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${ulna_SOURCE_DIR}/include>)
  if(UNIX)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    target_compile_definitions(${target} PRIVATE ULNA_CONTRACTION_IS_OFF)
    target_compile_options(${target} PRIVATE
      -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wundef -Wformat=2 -Wcast-qual
      -Wstrict-prototypes -Wmissing-prototypes
      $<$<BOOL:${ULNA_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(MINGW)
    # Its isnan and isfinite convert their argument in branches that are never taken.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()

# The same, for a target that may include the libraries' private headers.
function(ulna_configure_internal target)
  ulna_configure(${target})
  target_include_directories(${target} PRIVATE ${ulna_SOURCE_DIR}/src)
endfunction()
