vaultc_folder(nftables USES plan)
