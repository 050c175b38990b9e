vaultc_unit_tests(checkpoint USES checkpoint)
