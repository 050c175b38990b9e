vaultc_folder(lint USES load compile)
