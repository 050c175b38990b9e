load("@std//private/packages.star", "grant")

def go(registries = []):
    """Gives Go its module and build caches, and the proxies in `registries`."""
    grant("go", registries, ["~/.config/go/env"])
