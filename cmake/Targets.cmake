# The language, warnings and float rules that every target of the project is compiled with.
function(ulna_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_definitions(${target} PRIVATE ULNA_CONTRACTION_IS_OFF)
    target_compile_options(${target} PRIVATE
      -ffp-contract=off -fno-math-errno -fno-semantic-interposition
      -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wundef -Wformat=2 -Wcast-qual
      -Wstrict-prototypes -Wmissing-prototypes
      $<$<BOOL:${ULNA_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# The same, for a target that may include the libraries' private headers.
function(ulna_configure_internal target)
  ulna_configure(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()
