vaultc_unit_tests(backends USES load compile bwrap landlock nftables seatbelt seccomp windows)
if(VAULTC_SYSTEM STREQUAL linux)
  target_link_libraries(unit_backends PRIVATE vendor::seccomp)
  target_compile_definitions(unit_backends PRIVATE HAS_LIBSECCOMP)
  # The kernel's headers clash with the C library's.
  set_source_files_properties(filter_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
