vaultc_unit_tests(gateway USES gateway nftables)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # This one file, so that a build for ThreadSanitizer need not compile a whole executor.
  set(netlink ${PROJECT_SOURCE_DIR}/src/exec/linux/netlink.cpp)
  target_sources(unit_gateway PRIVATE ${netlink})
  set_source_files_properties(${netlink} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
