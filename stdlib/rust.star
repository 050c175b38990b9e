load("@std//private/packages.star", "grant")

def rust(registries = []):
    """Gives Cargo its caches and `registries`. `~/.cargo/bin` stays read-only."""
    grant("cargo", registries)
    for path in ["~/.rustup", "~/.cargo/bin", "~/.cargo/config.toml"]:
        path_rule(path, "read")
