add_library(ulna_fuzz_targets STATIC graphs.c models.c scenes.c targets.c use.c)
ulna_configure_internal(ulna_fuzz_targets)
target_include_directories(ulna_fuzz_targets PUBLIC ..)
target_link_libraries(ulna_fuzz_targets PUBLIC ulna::ps1)

add_executable(replay replay.c)
ulna_configure(replay)
target_link_libraries(replay PRIVATE ulna_fuzz_targets)

# Every build knows how to compile this, so that it is linted.
add_library(ulna_fuzz_entry OBJECT EXCLUDE_FROM_ALL libfuzzer.c)
ulna_configure(ulna_fuzz_entry)
target_compile_definitions(ulna_fuzz_entry PRIVATE _GNU_SOURCE)
target_link_libraries(ulna_fuzz_entry PUBLIC ulna_fuzz_targets)

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE ulna_fuzz_entry -fsanitize=fuzzer)
endif()
