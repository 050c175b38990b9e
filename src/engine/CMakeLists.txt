vaultc_folder(engine USES load compile agents exec lint)
