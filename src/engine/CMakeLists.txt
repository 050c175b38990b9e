vaultc_folder(engine USES load compile agents supervisor lint VENDOR sodium)
