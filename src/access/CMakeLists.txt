vaultc_folder(access USES base)
