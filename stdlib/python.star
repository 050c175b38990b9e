load("@std//private/packages.star", "grant")

def python(registries = []):
    """Gives pip and uv their caches and `registries`."""
    grant("pip", registries)
    grant("uv", registries)
    for when in [[["python", "python3"], "-m", "pip"], [[".venv/bin/pip", "venv/bin/pip"]]]:
        path_rule("~/.cache/pip", when = when)
        for registry in registries:
            network_rule(registry, "https", when = when)
