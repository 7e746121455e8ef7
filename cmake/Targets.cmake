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

function(ulna_add_kernels_for target isa)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_kernel.c)
  add_library(${target}_${isa} OBJECT ${kernels})
  ulna_configure_internal(${target}_${isa})
  string(TOUPPER ${isa} name)
  target_compile_definitions(${target}_${isa} PRIVATE ULNA_WIDE_${name})
  target_compile_options(${target}_${isa} PRIVATE ${ARGN})
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
endfunction()

# A library's sources hold its kernels as plain C. This adds them for each instruction set.
function(ulna_add_kernels target)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    ulna_add_kernels_for(${target} sse2)
    ulna_add_kernels_for(${target} avx2 -mavx2 -mbmi2 -mtune=skylake)
    ulna_add_kernels_for(${target} avx512
      -mavx512f -mavx512dq -mavx512bw -mavx512vl -mbmi2)
  endif()
endfunction()
