vaultc_folder(agents USES programs)
