# The console's benchmark. Building the target ps1-bench runs it.
set(folder ${PROJECT_BINARY_DIR}/ps1)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
ulna_add_ps1_program(bench ${here}/main.c ${here}/plain.c ${here}/plain.h
  ${PROJECT_SOURCE_DIR}/src/ps1/console/host/model_read.c)

add_executable(ulna_ps1_figure figure.c)
ulna_configure_internal(ulna_ps1_figure)
set_target_properties(ulna_ps1_figure PROPERTIES OUTPUT_NAME figure RUNTIME_OUTPUT_DIRECTORY ${folder})
target_link_libraries(ulna_ps1_figure PRIVATE ulna::ps1)
add_custom_command(OUTPUT ${folder}/figure.scene
  COMMAND ulna_ps1_figure ${folder}/figure.scene DEPENDS ulna_ps1_figure VERBATIM)

add_custom_target(ulna_ps1_bench_program ALL DEPENDS ${folder}/bench.exe ${folder}/figure.scene)
add_custom_target(ps1-bench
  COMMAND ${CMAKE_COMMAND} -E env ULNA_BUILD_DIR=${PROJECT_BINARY_DIR}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support python3 -B ${here}/run.py
  USES_TERMINAL VERBATIM)
add_dependencies(ps1-bench ulna_ps1_bench_program ulna_ps1_boot_stub)
