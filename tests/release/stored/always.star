# Commands that you told `vaultc run` to allow always.
exact_rule(["touch", "saved"])
