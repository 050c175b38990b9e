vaultc_folder(landlock USES plan)
