vaultc_folder(seccomp USES plan)
