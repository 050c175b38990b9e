vaultc_folder(exec_common USES recipe gateway host)
