vaultc_folder(lexer USES base grammar)
