if(TARGET vaultc_inspector)
  vaultc_unit_tests(inspector USES inspector)
endif()
