vaultc_unit_tests(gateway USES gateway)
