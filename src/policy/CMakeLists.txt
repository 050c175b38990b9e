vaultc_folder(policy USES access VENDOR re2)
