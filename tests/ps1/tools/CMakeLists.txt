# Programs that the emulator's tests run on the host.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ps1)

add_executable(host_trace host_trace.c ${PROJECT_SOURCE_DIR}/src/ps1/player/trace.c)
ulna_configure_internal(host_trace)
target_link_libraries(host_trace PRIVATE ulna::ps1)

add_executable(stress_scene stress_scene.c)
ulna_configure_internal(stress_scene)
target_link_libraries(stress_scene PRIVATE ulna_test_support)
