vaultc_folder(supervisor USES exec judge)
