vaultc_folder(judge USES programs host)
