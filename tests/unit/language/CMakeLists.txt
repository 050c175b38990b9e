vaultc_unit_tests(language USES load)
