add_executable(steps steps.cpp)
target_link_libraries(steps PRIVATE vaultc_windows_exec)
set_target_properties(steps PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
