vaultc_folder(seatbelt USES plan)
