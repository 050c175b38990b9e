vaultc_folder(policy USES shell access VENDOR re2)
