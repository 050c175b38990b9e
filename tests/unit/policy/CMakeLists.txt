vaultc_unit_tests(policy USES load compile)
