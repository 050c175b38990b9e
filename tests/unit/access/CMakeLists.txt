vaultc_unit_tests(access USES access host)
