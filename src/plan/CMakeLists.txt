vaultc_folder(plan USES access)
