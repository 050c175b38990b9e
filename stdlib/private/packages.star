# For each package manager: its programs, the verbs that fetch (none for all), and the folders that it
# caches in. A grant of the standard library follows the variables that move a folder, such as
# CARGO_HOME, and holds in macOS's place for it too.
MANAGERS = {
    "npm": ("npm", "install i ci add update exec view outdated audit", "~/.npm"),
    "npx": ("npx", "", "~/.npm"),
    "pnpm": ("pnpm", "install i add update dlx", "~/.local/share/pnpm/store ~/.cache/pnpm"),
    "yarn": ("yarn", "install add up upgrade dlx", "~/.cache/yarn ~/.yarn/berry"),
    "bun": ("bun", "install i add update x", "~/.bun/install/cache"),
    "pip": ("pip pip3 .venv/bin/pip venv/bin/pip", "install download wheel", "~/.cache/pip"),
    "poetry": ("poetry", "install add update lock sync", "~/.cache/pypoetry"),
    "pipx": ("pipx", "", "~/.cache/pipx ~/.cache/pip ~/.local/state/pipx"),
    "uv": ("uv uvx", "", "~/.cache/uv"),
    "cargo": ("cargo", "fetch add update build check test run clippy", "~/.cargo/registry ~/.cargo/git"),
    "go": ("go", "", "~/go/pkg ~/.cache/go-build"),
    "maven": ("mvn ./mvnw", "", "~/.m2/repository ~/.m2/wrapper"),
    "gradle": ("gradle ./gradlew", "", "~/.gradle/caches ~/.gradle/wrapper ~/.gradle/daemon ~/.gradle/native ~/.gradle/.tmp"),
}

# What is scratch for every other command.
SCRATCH = "~/.cache ~/.npm ~/.yarn/berry ~/.bun/install/cache ~/.local/share/pnpm/store ~/.local/state/pipx ~/.cargo/registry ~/.cargo/git ~/go/pkg ~/.m2 ~/.gradle"

# The Git commands that reach a remote. `git submodule foreach` runs anything, so it is not one.
GIT_REACHING = [
    ["git", ["clone", "fetch", "pull", "push", "ls-remote"]],
    ["git", ["submodule", "lfs"], ["add", "update", "fetch", "pull", "push", "lock", "locks", "unlock"]],
]

PYTHONS = ["python", "python3", ".venv/bin/python", ".venv/bin/python3", "venv/bin/python", "venv/bin/python3"]

def fetching(manager):
    """The patterns of the commands that fetch."""
    programs, verbs, _ = MANAGERS[manager]
    if not verbs:
        return [[programs.split()]]
    patterns = [[programs.split(), verbs.split()]]
    if manager in ["npm", "pnpm", "cargo"]:  # npm -w app install, cargo +nightly build
        patterns.append([programs, glob("[-+]*"), any_args(), verbs.split()])
    if manager == "pip":
        patterns.append([PYTHONS, "-m", "pip", verbs.split()])
    return patterns

def grant(manager, registries = [], settings = [], caches = True, patterns = None):
    patterns = patterns or fetching(manager)
    for when in patterns:
        for folder in MANAGERS[manager][2].split() if caches else []:
            path_rule(folder, when = when)
        for file in settings:
            path_rule(file, "read", when = when)
        for registry in registries:
            network_rule(registry, "https", when = when)
    return patterns
