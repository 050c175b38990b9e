vaultc_unit_tests(allocator USES base)
