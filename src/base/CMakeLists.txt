vaultc_folder(base VENDOR fmt json utf8proc)
