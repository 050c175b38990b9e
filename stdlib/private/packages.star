# For each package manager: the commands that fetch, and the folders that it caches in.
MANAGERS = {
    "npm": ("npm", "install i ci add update exec view outdated audit", "~/.npm"),
    "npx": ("npx", "", "~/.npm"),
    "pnpm": ("pnpm", "install i add update dlx", "~/.local/share/pnpm/store ~/.cache/pnpm"),
    "yarn": ("yarn", "install add up upgrade dlx", "~/.cache/yarn ~/.yarn/berry"),
    "pip": ("pip pip3", "install download wheel", "~/.cache/pip"),
    "uv": ("uv uvx", "", "~/.cache/uv"),
    "cargo": ("cargo", "fetch add update build check test run clippy", "~/.cargo/registry ~/.cargo/git"),
    "go": ("go", "", "~/go/pkg ~/.cache/go-build"),
    "maven": ("mvn ./mvnw", "", "~/.m2/repository ~/.m2/wrapper"),
    "gradle": ("gradle ./gradlew", "", "~/.gradle/caches ~/.gradle/wrapper ~/.gradle/daemon ~/.gradle/native ~/.gradle/.tmp"),
}

def fetching(manager):
    programs, verbs, _ = MANAGERS[manager]
    return [programs.split(), verbs.split()] if verbs else [programs.split()]

def grant(manager, registries = [], settings = [], caches = True):
    when = fetching(manager)
    for folder in MANAGERS[manager][2].split() if caches else []:
        path_rule(folder, when = when)
    for file in settings:
        path_rule(file, "read", when = when)
    for registry in registries:
        network_rule(registry, "https", when = when)
    return when
