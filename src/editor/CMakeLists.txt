vaultc_folder(editor USES engine lint)
