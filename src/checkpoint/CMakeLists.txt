vaultc_folder(checkpoint USES host VENDOR sodium zstd)
