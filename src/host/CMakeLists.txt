vaultc_folder(host USES base)
