# Added to every policy that answers an agent's hook.
prefix_rule(
    ["vaultc", "trust"],
    "forbidden",
    justification = "Only a person can trust a policy. Ask the user to run this.",
    match = ["vaultc trust --yes"],
    not_match = ["vaultc lint"],
)
