load("@std//private/packages.star", "grant")

# Prints the token of the registry `site`, or else of one under a path there. As for npm, the last
# line counts, and `${NAME}` is a variable.
_READ_NPMRC = " ".join([
    'BEGIN { RS = "[\\r\\n]" }',
    """{ gsub(/[;#].*|["'? \\t]/, ""); own = index($0, site ":") > 0 }""",
    """index($0, site) && sub(/.*:_authToken=/, "") { found[own] = $0 }""",
    "END { t = found[(1 in found)]; if (t ~ /^[$][{].*[}]$/) t = ENVIRON[substr(t, 3, length(t) - 3)]; print t }",
])

def _source(token, site):
    if token == True:
        return {"from_command": ["awk", "-v", "site=" + site, _READ_NPMRC, "~/.npmrc"]}
    return {"from_env": token} if type(token) == "string" else token

def node(registries = [], npmrc = None, token = None):
    """Gives npm, npx, pnpm, Yarn and Bun their caches and `registries`.

    `~/.npmrc` names the registry and may hold its token, which install scripts can then read. With
    `token`, it stays hidden, and the first registry gets a token that they cannot see: a variable's
    name, `True` for the one in `~/.npmrc`, or a source such as `{"from_file": "~/token"}`.
    """
    if token and not registries:
        fail("node(token = ...) needs the registry that it is for, in `registries`")
    reads_npmrc = not token if npmrc == None else npmrc
    for manager in ["npm", "npx", "pnpm", "yarn", "bun"]:
        for when in grant(manager, registries, ["~/.npmrc"] if reads_npmrc else []):
            if not token:
                continue
            site = "//{}/".format(registries[0].removesuffix(":443"))

            # The second is for a project's `.npmrc` that refers to the variable.
            for name in ["npm_config_{}:_authToken".format(site), token if type(token) == "string" else "NPM_TOKEN"]:
                credential_rule(registries[0], name = name, when = when, **_source(token, site))
