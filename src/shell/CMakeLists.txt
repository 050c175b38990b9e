vaultc_folder(shell USES base)
