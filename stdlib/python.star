load("@std//private/packages.star", "PYTHONS", "grant")

def python(registries = []):
    """Gives pip, pipx, Poetry and uv their caches, settings and `registries`."""
    pip_settings = ["~/.config/pip/pip.conf", "~/.pip/pip.conf"]
    grant("pip", registries, pip_settings, patterns = [
        [["pip", "pip3"], ["install", "download", "wheel"]],
        [PYTHONS, "-m", "pip"],
        [[".venv/bin/pip", "venv/bin/pip"]],
    ])
    grant("pipx", registries, pip_settings)
    grant("poetry", registries, ["~/.config/pypoetry/config.toml"])
    grant("uv", registries, ["~/.config/uv/uv.toml"])
