# vaultc as macOS has it, with a stand-in for sandbox-exec. Only the executor and the filter's folder
# differ there, so the rest is not compiled again. These objects take the place of the Linux
# archives; if other code needed anything more from those, the link would fail on duplicates.
file(GLOB sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/src/exec/macos/*.cpp ${PROJECT_SOURCE_DIR}/src/backends/seccomp/*.cpp)
add_executable(vaultc_for_macos ${PROJECT_SOURCE_DIR}/src/cli/main.cpp ${sources})
target_compile_definitions(vaultc_for_macos PRIVATE
  SANDBOX_EXEC="${CMAKE_CURRENT_SOURCE_DIR}/sandbox-exec")
target_link_libraries(vaultc_for_macos PRIVATE vaultc_cli)
set_target_properties(vaultc_for_macos PROPERTIES OUTPUT_NAME vaultc)
vaultc_use_precompiled_headers(vaultc_for_macos)

add_test(NAME macos_launch COMMAND ${VAULTC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_launch.py)
set_tests_properties(macos_launch PROPERTIES
  LABELS e2e TIMEOUT 600 ENVIRONMENT VAULTC=${CMAKE_CURRENT_BINARY_DIR}/vaultc)
