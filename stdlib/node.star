load("@std//private/packages.star", "grant")

def node(registries = [], npmrc = True):
    """Gives npm, npx, pnpm, Yarn and Bun their caches and `registries`.

    `~/.npmrc` names the registry and may hold its token, which install scripts can then read.
    """
    for manager in ["npm", "npx", "pnpm", "yarn", "bun"]:
        grant(manager, registries, ["~/.npmrc"] if npmrc else [])
