vaultc_unit_tests(tables USES load)
