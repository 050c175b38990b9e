if(VAULTC_SYSTEM STREQUAL linux)
  vaultc_unit_tests(cgroups USES exec)
endif()
