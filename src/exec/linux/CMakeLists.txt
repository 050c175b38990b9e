if(VAULTC_SYSTEM STREQUAL linux)
  vaultc_folder(exec USES exec_common bwrap landlock nftables seccomp)
endif()
