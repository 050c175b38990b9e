vaultc_folder(windows USES plan)
