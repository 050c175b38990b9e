vaultc_folder(bwrap USES plan)
