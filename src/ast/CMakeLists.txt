vaultc_folder(ast USES base)
