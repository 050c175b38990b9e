vaultc_unit_tests(engine USES engine)
