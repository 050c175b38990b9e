vaultc_folder(eval USES ast VENDOR boost)
