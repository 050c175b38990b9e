if(VAULTC_SYSTEM STREQUAL linux)
  vaultc_folder(exec USES exec_common)
endif()
