file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_kernel.c)

# Kernels are compiled here as plain C, and once more below for each instruction set.
add_library(ulna_runtime STATIC ${sources})
add_library(ulna::runtime ALIAS ulna_runtime)
set_target_properties(ulna_runtime PROPERTIES OUTPUT_NAME ulna)
ulna_configure_internal(ulna_runtime)
target_link_libraries(ulna_runtime PUBLIC m)

function(ulna_add_kernels isa)
  add_library(ulna_kernels_${isa} OBJECT ${kernels})
  ulna_configure_internal(ulna_kernels_${isa})
  string(TOUPPER ${isa} name)
  target_compile_definitions(ulna_kernels_${isa} PRIVATE ULNA_WIDE_${name})
  target_compile_options(ulna_kernels_${isa} PRIVATE ${ARGN})
  target_sources(ulna_runtime PRIVATE $<TARGET_OBJECTS:ulna_kernels_${isa}>)
endfunction()

if(kernels AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  ulna_add_kernels(sse2)
  ulna_add_kernels(avx2 -mavx2 -mbmi2 -mtune=skylake)
  ulna_add_kernels(avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mbmi2 -mtune=skylake-avx512)
endif()
