# Added to every policy that answers an agent's hook.
prefix_rule(
    ["vaultc", "trust"],
    "forbidden",
    justification = "Only a person can trust a policy. Ask the user to run this.",
    match = ["vaultc trust --yes"],
    not_match = ["vaultc lint"],
)

# The hook itself takes up one that stands alone, and asks the person.
prefix_rule(
    ["vaultc", "allow"],
    "forbidden",
    justification = "Send `vaultc allow` as a whole command, by itself, and the user will be asked.",
    unless = [["vaultc", "allow", "--help"]],
    match = ["vaultc allow --host example.com:443"],
    not_match = ["vaultc allow --help"],
)
