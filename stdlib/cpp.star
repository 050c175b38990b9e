def cpp(registries = []):
    """Gives C and C++ builds the ccache folder, and Conan and vcpkg their caches and `registries`."""
    path_rule("~/.cache/ccache", when = [["make", "cmake", "ninja", "meson", "ccache"]])
    for program, cache in [("conan", "~/.conan2/p"), ("vcpkg", "~/.cache/vcpkg")]:
        path_rule(cache, when = [program])
        for registry in registries:
            network_rule(registry, "https", when = [program])
