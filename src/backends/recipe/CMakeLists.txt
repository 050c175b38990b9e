vaultc_folder(recipe USES bwrap landlock nftables seatbelt seccomp windows)
