vaultc_unit_tests(supervisor USES supervisor)
