vaultc_folder(exec_common USES gateway host)
