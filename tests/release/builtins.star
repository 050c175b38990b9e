# Every builtin and `@std` function of the release, with each of its arguments by name and, where
# it can be, by position. `vaultc test` must pass on this file.

load("@std//cpp.star", "cpp")
load("@std//git.star", "git_destructive", "git_over_ssh", "git_read_only", "git_writes")
load("@std//go.star", "go")
load("@std//jvm.star", "jvm")
load("@std//node.star", "node")
load("@std//postures.star", "cautious", "paranoid", "permissive")
load("@std//python.star", "python")
load("@std//rust.star", "rust")
load("@std//unix.star", "unix_destructive", "unix_read_only")

for rule in [prefix_rule, exact_rule]:
    rule(["a"], "allow", ["a"], ["b"], "why", False)
    rule(pattern = ["b"], decision = "deny", match = [["b"]], not_match = [["a"]],
         justification = "why", canonical_matching = True, unless = [["b", "c"]])
prefix_rule(["c", glob("*"), regex("."), glob(text = "*"), regex(text = "."), any_arg(), any_args()])
host_executable("a", ["/opt/a"])
host_executable(name = "b", paths = ["/opt/b"])
for protocol in ["http", "https", "https_connect", "http-connect", "socks5_tcp", "socks5_udp"]:
    network_rule("a.test", protocol, "allowed", "why")
network_rule(host = "*.b.test", protocol = None, decision = "prompt", justification = "why",
             port = [1, "2-3"], unless = ["c.b.test"], when = ["a"])
path_rule("~/a", ["read", "write", "execute", "connect"], "allow", "why")
path_rule(path = "b", access = "read", decision = "forbidden", justification = "why",
          unless = ["b/c"], when = ["a"])
env_rule("A", "allow", "why")
env_rule(name = "B*", decision = "forbidden", justification = "why", when = ["a"])
syscall_rule("ptrace", "allow", "why")
syscall_rule(name = "chmod", decision = "forbidden", justification = "why")
defaults("prompt", "workspace-write", True, "errno")
defaults(command = "prompt", sandbox = "read-only", read_outside = False, unlisted_syscall = "kill")

for toolchain in [cpp, go, jvm, node, python, rust]:
    toolchain()
    toolchain(["registry.test"])
    toolchain(registries = ["registry.test:8443"])
node([], False)
node(npmrc = False)
for posture in [permissive, cautious]:
    posture([["rm", "-rf", "build"]], False)
    posture(unless = [], caches = True)
paranoid([], ["~/tools"])
paranoid(unless = [], readable = [])
for destructive in [git_destructive, unix_destructive]:
    destructive("prompt", [])
    destructive(decision = "forbidden", unless = [])
git_read_only()
unix_read_only()
git_writes([".gitmodules"])
git_writes(files = [])
git_over_ssh("code.test", 22)
git_over_ssh(host = "code.test", port = 2222)

def test_assertions():
    assert_command("a", "allow")
    assert_command(command = ["b"], decision = "forbidden")
    assert_script("a; b", "forbidden")
    assert_script(script = "a", decision = "allow")
    assert_host("x.b.test:1", "prompt", "a")
    assert_host(host = "a.test:443", decision = "allow", during = None)
    assert_path("b", "read", "forbidden", "a")
    assert_path(path = "~/a", access = "write", decision = "allow", during = None)

# The language's own functions; the tests of the language hold them to their arguments.
GLOBALS = [
    abs, all, any, bool, bytes, chr, dict, dir, enumerate, fail, float, getattr, hasattr, hash, int,
    len, list, max, min, ord, print, range, repr, reversed, set, sorted, str, struct, tuple, type,
    zip,
]
