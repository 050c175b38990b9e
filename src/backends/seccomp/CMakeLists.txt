vaultc_folder(seccomp USES plan
  EXCLUDE library/compile_filters.cpp library/default_filters.cpp library/library.cpp)

if(TARGET vendor::seccomp AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  add_executable(compile_filters library/compile_filters.cpp library/library.cpp verdicts.cpp)
  target_link_libraries(compile_filters PRIVATE vaultc_access vendor::seccomp)
  vaultc_tables(filter_tables backends/seccomp/default_filters.inc GENERATOR compile_filters)

  add_dependencies(vaultc_seccomp filter_tables)
  target_sources(vaultc_seccomp PRIVATE library/default_filters.cpp library/library.cpp)
  target_include_directories(vaultc_seccomp SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_compile_definitions(vaultc_seccomp PRIVATE VAULTC_HAS_LIBSECCOMP)
  target_link_libraries(vaultc_seccomp PRIVATE vendor::seccomp)
endif()
