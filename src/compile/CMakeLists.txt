vaultc_folder(compile USES policy plan host)
