if(VAULTC_SYSTEM STREQUAL macos)
  vaultc_folder(exec USES exec_common)
  target_compile_definitions(vaultc_exec PRIVATE SANDBOX_EXEC="/usr/bin/sandbox-exec")
endif()
