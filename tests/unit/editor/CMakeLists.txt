vaultc_unit_tests(editor USES editor)
