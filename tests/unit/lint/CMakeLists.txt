vaultc_unit_tests(lint USES lint)
