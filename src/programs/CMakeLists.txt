vaultc_folder(programs USES policy shell)
