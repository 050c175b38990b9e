vaultc_folder(agents USES policy shell)
