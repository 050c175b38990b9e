load("@std//cpp.star", "cpp")
load("@std//git.star", "git_writes")
load("@std//go.star", "go")
load("@std//jvm.star", "jvm")
load("@std//node.star", "node")
load("@std//python.star", "python")
load("@std//rust.star", "rust")

TOOLCHAINS = [
    (cpp, "conan install", "~/.conan2/p"),
    (go, "go build", "~/go/pkg/mod"),
    (jvm, "./gradlew test", "~/.gradle/caches"),
    (node, "pnpm add x", "~/.cache/pnpm"),
    (python, "python3 -m pip install x", "~/.cache/pip"),
    (rust, "cargo build", "~/.cargo/registry"),
]

[toolchain(registries = ["packages.example"]) for toolchain, _, _ in TOOLCHAINS]
git_writes(["rules.star"])

def test_each_gets_its_cache_and_registry():
    for _, command, cache in TOOLCHAINS:
        assert_path(cache, "write", "allow", during = command)
        assert_path(cache, "write", "forbidden", during = "ls")
        assert_host("packages.example:443", "allow", during = command)
        assert_host("packages.example:22", "forbidden", during = command)

def test_nothing_that_runs_later_is_writable():
    assert_path("~/.cargo/bin/x", "write", "forbidden", during = "cargo build")
    assert_path("~/.gradle/init.gradle", "write", "forbidden", during = "gradle test")

def test_git_alone_writes_its_config():
    assert_path(".git/config", "write", "allow", during = "git push -u origin x")
    assert_path("rules.star", "write", "allow", during = "git checkout x")
    assert_path(".git/config", "write", "forbidden", during = "git config core.pager x")
    assert_path(".git/hooks/x", "write", "forbidden", during = "git checkout x")
