"""Confinement on the real kernel, as the current user and, under root, as an ordinary one."""

import os
import signal
import socket
import subprocess
import unittest
from pathlib import Path

from support.world import (COMMAND_FAILED, SECRET, VAULTC_FAILED, World, also_as_ordinary_user,
                           own_network)

own_network()

PYTHON = "/usr/bin/python3 -c"
TRACE = f"{PYTHON} 'import ctypes; exit(ctypes.CDLL(None).ptrace(0, 0, 0, 0) != 0)'"


def connect(address):
    family = "AF_UNIX" if isinstance(address, str) else "AF_INET"
    return f'{PYTHON} "import socket; socket.socket(socket.{family}).connect({address!r})"'


class Sandbox(World):
    flags = []

    def run_line(self, rules="", flags=()):
        return super().run_line(rules, [*self.flags, *flags])

    def listen(self, path):
        server = self.enterContext(socket.socket(socket.AF_UNIX))
        server.bind(str(path))
        server.listen()
        os.chmod(path, 0o777)
        return str(path)

    def test_the_base_profile(self):
        port = self.enterContext(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        self.holds(["echo x > new", "cat ~/outside/file", "mktemp", "echo x > /dev/null"],
                   ["echo x > ~/outside/new", "cat ~/.ssh/key", TRACE,
                    connect(("127.0.0.1", port)),
                    "echo x > .git/hooks/pre-commit", "git config a.b c", "printenv MADEUP_TOKEN",
                    "mv .git moved", "cat /proc/self/cwd/../.ssh/key",
                    "unshare -U true"])
        for process, is_open in ("self", True), ("1", False):
            self.assertEqual(self.attempts(f"cat /proc/{process}/environ",
                                           f"ls /proc/{process}/root/"), [is_open, is_open])

    def test_the_kernels_settings_are_read_only(self):
        script = """cat /proc/sys/kernel/ostype
                    find /proc/sys/vm /proc/sys/kernel/core_pattern -writable"""
        for flags in [], ["--without", "landlock"]:
            self.assertEqual(self.sandboxed(script, flags=flags).stdout, "Linux\n")

    def test_hooks_that_the_config_moves(self):
        self.shell("mkdir -p 'tools/my hooks'; git config core.hooksPath 'tools/my hooks'")
        self.holds(["touch tools/new"], ["touch 'tools/my hooks/pre-commit'", "mv tools moved"])
        self.shell("git config core.hooksPath /dev/null")
        self.holds(["echo > /dev/null"])

    def test_path_rules(self):
        self.shell("""mkdir -p 'a b/é' data/open tools; cp /bin/true tools/t
                      touch 'a b/é/x' data/shut data/open/f ~/outside/ro""")
        self.env["CACHE"] = str(self.home / "cache/deep")
        self.holds(["cat data/open/f", "touch data/open/g", "touch ~/cache/deep/f",
                    "touch ~/outside/new", "cat tools/t", "cat ~/.ssh/key"],
                   ["cat 'a b/é/x'", "mv 'a b' c", "cat data/shut", "echo x > ~/outside/ro",
                    "tools/t", "touch ~/.ssh/new"], rules="""
            path_rule("a b/é", decision = "forbidden")
            path_rule("data", decision = "forbidden", unless = ["data/open"])
            path_rule("$CACHE", "write")
            path_rule("$UNSET/x", "write")
            path_rule("~", "write")
            path_rule("~/outside/ro", "write", "forbidden")
            path_rule("tools", "execute", "forbidden")
            path_rule("~/.ssh/key", "read")""")

    def test_a_broad_grant_lifts_no_protection(self):
        self.holds(["touch ~/new"],
                   ["cat ~/.ssh/key", "mv ~/.ssh ~/x", "echo >> ~/policy.star",
                    "printenv MADEUP_TOKEN"], rules='path_rule("~")\nenv_rule("*")')

    def test_links(self):
        self.shell(f"""ln ~/.ssh/key hard; ln -s ~/.ssh/key soft; ln .git/config config-copy
                       echo {SECRET} > ~/outside/real; ln -s ~/outside/real .env
                       ln -s ~/outside planted""")
        self.holds(fails=["cat hard", "cat soft", "echo >> config-copy", "cat .env",
                          "cat ~/outside/real", "touch planted/new", "ln .git/config again"],
                   rules='path_rule("**/.env", decision = "forbidden")\npath_rule("planted")')

    def test_a_linked_git_folder_stays(self):
        self.shell("mv .git ~/store; ln -s ~/store .git")
        self.holds(["git commit --allow-empty -m second"], ["touch .git/hooks/x", "rm .git"])
        self.assertEqual(os.readlink(self.work / ".git"), str(self.home / "store"))

    def test_a_forged_git_pointer_grants_nothing(self):
        self.shell("git init -q ~/other; rm -r .git; echo gitdir: ~/other/.git > .git")
        self.holds(fails=["touch ~/other/.git/new"])

    def test_thousands_of_paths(self):
        self.shell("""mkdir -p many ~/grants ~/.cache; cd many
                      seq 3500 | sed 's/$/.key/' | xargs touch
                      cd ~/grants; seq 300 | xargs mkdir""")
        self.holds(["touch many/new", "touch ~/grants/7/new", "mktemp", "touch ~/.cache/new"],
                   ["cat many/3500.key", "touch ~/grants/new", "cat ~/.ssh/key"], rules="""
            path_rule("**/*.key", decision = "forbidden")
            path_rule("~/grants/*", "write")
            path_rule("~/.cache", scratch = True)""")
        self.assertEqual(os.listdir(self.home / ".cache"), [])

    def test_variables_and_system_calls(self):
        self.env["PLAIN"] = "1"
        self.holds(["printenv MADEUP_TOKEN", TRACE], ["printenv PLAIN", "mkfifo fifo"], rules="""
            env_rule("MADEUP_TOKEN")
            env_rule("PL*", "forbidden")
            syscall_rule("ptrace")
            [syscall_rule(name, "forbidden") for name in ["mknod", "mknodat"]]""")
        self.python("libc.ptrace(0, 0, 0, 0)", 'defaults(unlisted_syscall = "kill")',
                    status=128 + signal.SIGSYS)

    def test_sockets_and_devices(self):
        granted, other = self.listen(self.home / ".ssh/agent"), self.listen(self.work / "other")
        rules = 'path_rule("~/.ssh/agent", "connect")\npath_rule("/dev/kmsg", "read")'
        for flags in [], ["--landlock-abi", "6"]:
            self.holds([connect(granted), "test -c /dev/kmsg"], [connect(other), "cat ~/.ssh/key"],
                       rules=rules, flags=flags)
        self.holds(fails=["test -c /dev/kmsg"])

    def test_read_outside_and_read_only(self):
        self.holds(["cat README", "ls /", "mktemp", "git status"],
                   ["cat ~/outside/file", "touch new", "test -w README"], rules="""
            defaults(read_outside = False, sandbox = "read-only")
            path_rule("~/script", "read")""")
        self.assertEqual(self.attempts("test -w /tmp", "test -w /", rules="""
            defaults(read_outside = False)
            path_rule("~/script", "read")"""), [True, False])

    def test_an_exception_to_a_grant_does_not_read_as_empty(self):
        self.holds(["ls ~/outside"], ["cat ~/outside/file", "echo x > ~/outside/file"], rules="""
            defaults(read_outside = False)
            path_rule("~/script", "read")
            path_rule("~/outside", "write", unless = ["~/outside/file"])""")

    def test_paranoid_protects_what_runs_later(self):
        self.shell("mkdir .vscode; touch .vscode/tasks.json")
        self.holds(["touch .vscode/notes"],
                   ["echo x > .vscode/tasks.json", "echo x > .vscode/launch.json", "touch .envrc"],
                   flags=["--yes"], rules="""
            load("@std//postures.star", "paranoid")
            paranoid(readable = ["~/script"])""")

    def test_no_link_stands_for_a_submodule(self):
        self.shell("git init -q ~/library; git -C ~/library commit -q --allow-empty -m one")
        self.holds(["git -c protocol.file.allow=always submodule add ~/library library"],
                   ["mkdir -p .git/modules own; ln -s ../../own .git/modules/m"])
        self.assertNotIn("symlinks", (self.work / ".git/modules/library/config").read_text())

    def test_real_work(self):
        self.shell("""
            git init -q ~/library; git -C ~/library commit -q --allow-empty -m one
            git -c protocol.file.allow=always submodule -q add ~/library library
            git commit -qm library""")
        self.write("CMakeLists.txt",
                   "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(p p.c)")
        self.write("p.c", "int main(void) { return 0; }")
        self.write("db.py", """import sqlite3
sqlite3.connect("db").executescript("pragma journal_mode=wal; create table t(x)")""")
        self.holds(["git -C library commit --allow-empty -m two && git commit -am moved",
                    "git switch -c side HEAD~1 && git commit --allow-empty -m three"
                    " && git rebase --autostash main",
                    "cmake -B out && cmake --build out && out/p",
                    "/usr/bin/python3 -m venv --without-pip env && env/bin/python db.py"],
                   ["git -C library config a.b c", "echo > library/.git",
                    "touch .git/modules/library/hooks/x"])
        self.assertNotIn("appeared", self.last.stderr)

    def test_standard_streams_open_again(self):
        with open(self.write("~/log", ""), "w") as log:
            subprocess.run([*self.run_line(), "sh", "-c", "echo again > /dev/stdout"], stdout=log,
                           check=True, **self.process_options())
        self.assertEqual((self.home / "log").read_text(), "again\n")


class SandboxInASession(Sandbox):
    """A command that joins a session makes its mounts without bubblewrap."""

    def setUp(self):
        super().setUp()
        self.flags = self.session()


class SandboxWithoutStaging(Sandbox):
    """bubblewrap makes every mount, from the arguments that `compile` writes."""

    flags = ["--without", "staging"]


class WeakerMachines(World):
    listen = Sandbox.listen

    def test_each_layer_alone(self):
        address = self.listen(self.home / "outside/service")
        for flags in ["--without landlock --without seccomp", "--without bwrap --without seccomp",
                      "--without proc", *(f"--landlock-abi {abi}" for abi in (0, 1, 4, 6)),
                      *(f"--without bwrap --landlock-abi {abi}" for abi in (1, 4, 6))]:
            with self.subTest(flags):
                sockets = [] if flags == "--without bwrap --without seccomp" else [connect(address)]
                self.holds(["echo x > new", "cat ~/outside/file", "mktemp", "ls ~"],
                           ["echo x > ~/outside/new", "cat ~/.ssh/key", *sockets],
                           flags=flags.split())
        self.holds(fails=[TRACE], flags=["--without", "bwrap"])
        self.assertEqual(self.last.stderr.count("weaker sandbox"), 1)

    def test_it_refuses_rather_than_weaken(self):
        self.shell("mkdir private")
        for rules, flags in [('path_rule("private", decision = "forbidden")', "--without bwrap"),
                             ('syscall_rule("link", "forbidden")', "--without seccomp"),
                             ('path_rule("private", "execute", "forbidden")', "--without landlock"),
                             ("", "--without bwrap --without landlock")]:
            self.sandboxed("touch ran", rules, flags.split(), status=VAULTC_FAILED)
        self.assertFalse((self.work / "ran").exists())

    def test_with_no_user_namespaces_or_listener_it_falls_back(self):
        inner = " ".join(map(str, self.run_line()))
        done = self.sandboxed(f"{inner} git branch --show-current")
        self.assertEqual(done.stdout, "main\n")
        self.assertIn("without bubblewrap", done.stderr)

    def test_with_no_listener_protected_files_are_set_aside(self):
        self.shell("mkdir ~/agent; echo mine > ~/agent/settings.json")
        done = self.sandboxed("""
            mkdir -p .claude .git/modules/m; echo {} > .claude/settings.json; chmod 500 .claude
            echo .. > .git/commondir; echo > .git/modules/m/config; echo > rules.star
            ln -s ~/agent .gemini; git init -q vendor/new""", flags=["--without", "seccomp"])
        for name in ".claude/settings.json", ".git/commondir", ".git/modules/m/config", ".gemini":
            self.assertFalse(os.path.lexists(self.work / name), name)
            self.assertTrue(os.path.lexists(self.work / f"{name}.vaultc-blocked"), name)
        self.assertIn("rules.star appeared", done.stderr)
        self.assertIn("vendor/new/.git was made", done.stderr)
        self.assertTrue((self.work / "rules.star").exists())
        self.assertTrue((self.home / "agent/settings.json").exists())

    def test_with_no_listener_a_link_is_put_back(self):
        self.shell("mv .git ~/store; ln -s ~/store .git")
        self.sandboxed("rm .git; mkdir .git", flags=["--without", "seccomp"])
        self.assertEqual(os.readlink(self.work / ".git"), str(self.home / "store"))

    def test_nothing_outlives_it_without_namespaces(self):
        self.sandboxed("setsid sleep 29 >/dev/null 2>&1 & echo $! > pid",
                       flags=["--without", "bwrap"])
        self.assertFalse(Path("/proc", (self.work / "pid").read_text().strip()).exists())

    def test_its_temporary_folder_is_made_in_tmpdir(self):
        self.env["TMPDIR"] = str(self.home / "outside")
        made = self.sandboxed("mktemp", flags=["--without", "bwrap"]).stdout
        self.assertEqual(Path(made).parents[1], self.home / "outside")
        self.assertEqual(os.listdir(self.home / "outside"), ["file"])


class Artifacts(World):
    def test_an_untrusted_project_only_narrows(self):
        self.write("~/.config/vault/mine.star", 'defaults(command = "allow")')
        self.write("rules.star", """
            path_rule("~/outside")
            path_rule("~/.ssh")
            path_rule("/dev/kmsg")
            path_rule("README", decision = "forbidden")""")
        for text in "touch ../outside/new", "cat ../.ssh/key", "cat README", "test -e /dev/kmsg":
            self.vaultc("run", "--", *text.split(), status=COMMAND_FAILED)
            self.call(*text.split())
        self.vaultc("run", "--", "touch", "new")

    def test_bubblewrap_takes_the_compiled_artifacts(self):
        self.vaultc("compile", "--target", "seccomp", "-o", "../filter.bpf")
        words = self.vaultc("compile", "--target", "bwrap", "--format", "text").stdout.strip()
        self.shell(f"bwrap {words} --seccomp 3 touch inside 3< ../filter.bpf")
        for refused in TRACE, "cat ../.ssh/key":
            self.call("sh", "-c", f"bwrap {words} --seccomp 3 {refused} 3< ../filter.bpf",
                      status=COMMAND_FAILED)
            self.shell(refused)

    def test_doctor(self):
        layers = self.json("doctor", status=None)["layers"]
        works = {entry["layer"]: entry["works"] for entry in layers}
        self.assertTrue(works["bubblewrap"] and works["seccomp"] and works["sandbox"], layers)


also_as_ordinary_user(globals())
unittest.main()
