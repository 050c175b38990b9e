vaultc_folder(engine USES checkpoint load compile agents supervisor lint VENDOR sodium)
