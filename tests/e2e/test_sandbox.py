"""Confinement on the real kernel, as the current user and, under root, as an ordinary one."""

import os
import socket
import subprocess
import unittest
from pathlib import Path

from support.world import IS_ROOT, NOBODY, SECRET, Terminal, World, own_network

own_network()

PYTHON = "/usr/bin/python3 -c"
TRACE = f"{PYTHON} 'import ctypes; exit(ctypes.CDLL(None).ptrace(0, 0, 0, 0) != 0)'"


def connect(address):
    family = "AF_UNIX" if isinstance(address, str) else "AF_INET"
    return f'{PYTHON} "import socket; socket.socket(socket.{family}).connect({address!r})"'


class Sandbox(World):
    def listen(self, path):
        server = self.enterContext(socket.socket(socket.AF_UNIX))
        server.bind(str(path))
        server.listen()
        os.chmod(path, 0o777)
        return str(path)

    def test_the_base_profile(self):
        port = self.enterContext(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        works = ["echo x > new", "cat ~/outside/file", "mktemp", "echo x > /dev/null"]
        guarded = ["echo x > ~/outside/new", "cat ~/.ssh/key", connect(("127.0.0.1", port)), TRACE,
                   "echo x > .git/hooks/pre-commit", "git config a.b c", "printenv MADEUP_TOKEN"]
        self.holds(works, guarded + ["mv .git moved", "cat /proc/1/environ", "unshare -U true"])
        self.shell("\n".join(guarded))  # or their failing would show nothing

    def test_the_kernels_settings_are_read_only(self):
        for flags in [], ["--without", "landlock"]:
            done = self.sandboxed("cat /proc/sys/kernel/ostype; find /proc/sys/vm /proc/sys/kernel/core_pattern -writable", flags=flags)
            self.assertEqual(done.stdout, "Linux\n")

    def test_hooks_that_the_config_moves(self):
        self.shell("mkdir -p 'tools/my hooks'; git config core.hooksPath 'tools/my hooks'")
        self.holds(["touch tools/new"], ["touch 'tools/my hooks/pre-commit'", "mv tools moved"])
        self.shell("git config core.hooksPath /dev/null")
        self.holds(["echo > /dev/null"])

    def test_a_guard_that_is_lost_from_outside_is_reported(self):
        terminal = Terminal(self, *self.run_line(), "sh", self.write("~/script", "echo started; read word"))
        terminal.expect("started")
        self.shell("git config a.b c")
        terminal.expect(".git/config was replaced")

    def test_git_runs_under_another_listener(self):
        inner = " ".join(map(str, self.run_line(flags=["--explain"])))
        self.assertIn("main", self.sandboxed(f"{inner} git branch", flags=["--explain"]).stdout)

    def test_each_layer_alone_and_older_kernels(self):
        address = self.listen(self.home / "outside/service")
        for flags in ["--without landlock --without seccomp", "--without bwrap --without seccomp",
                      "--without proc", *(f"--landlock-abi {abi}" for abi in (0, 1, 4, 6)),
                      *(f"--without bwrap --landlock-abi {abi}" for abi in (1, 4, 6))]:
            with self.subTest(flags):
                sockets = [] if flags == "--without bwrap --without seccomp" else [connect(address)]
                self.holds(["echo x > new", "cat ~/outside/file", "mktemp", "ls ~"],
                           ["echo x > ~/outside/new", "cat ~/.ssh/key", *sockets], flags=flags.split())
        self.holds(fails=[TRACE], flags=["--without", "bwrap"])
        self.assertEqual(self.last.stderr.count("weaker sandbox"), 1)

    def test_it_refuses_rather_than_weaken(self):
        self.shell("mkdir private")
        for rules, flags in [('path_rule("private", decision = "forbidden")', "--without bwrap"),
                             ('syscall_rule("link", "forbidden")', "--without seccomp"),
                             ('path_rule("private", "execute", "forbidden")', "--without landlock"),
                             ("", "--without bwrap --without landlock")]:
            self.sandboxed("touch ran", rules, flags.split(), status=125)
        self.assertFalse((self.work / "ran").exists())

    def test_with_no_user_namespaces_it_falls_back(self):
        inner = " ".join(map(str, self.run_line()))
        done = self.sandboxed(f"{inner} cat README")
        self.assertEqual(done.stdout, "readme\n")
        self.assertIn("without bubblewrap", done.stderr)

    def test_path_rules(self):
        self.shell("mkdir -p 'a b/é' data/open tools; touch 'a b/é/x' data/shut data/open/f ~/outside/ro; cp /bin/true tools/t")
        self.env["CACHE"] = str(self.home / "cache/deep")
        self.holds(["cat data/open/f", "touch data/open/g", "touch ~/cache/deep/f", "touch ~/outside/new", "cat tools/t", "cat ~/.ssh/key"],
                   ["cat 'a b/é/x'", "mv 'a b' c", "cat data/shut", "echo x > ~/outside/ro", "tools/t", "touch ~/.ssh/new"], rules="""
            path_rule("a b/é", decision = "forbidden")
            path_rule("data", decision = "forbidden", unless = ["data/open"])
            path_rule("$CACHE", "write")
            path_rule("$UNSET/x", "write")
            path_rule("~", "write")
            path_rule("~/outside/ro", "write", "forbidden")
            path_rule("tools", "execute", "forbidden")
            path_rule("~/.ssh/key", "read")""")

    def test_a_broad_grant_lifts_no_protection(self):
        self.holds(["touch ~/new"], ["cat ~/.ssh/key", "mv ~/.ssh ~/x", "echo >> ~/policy.star", "printenv MADEUP_TOKEN"],
                   rules='path_rule("~")\nenv_rule("*")')

    def test_links(self):
        self.shell(f"""ln ~/.ssh/key hard; ln -s ~/.ssh/key soft; ln .git/config config-copy
                       echo {SECRET} > ~/outside/real; ln -s ~/outside/real .env; ln -s ~/outside planted""")
        self.holds(fails=["cat hard", "cat soft", "echo >> config-copy", "cat .env", "cat ~/outside/real", "touch planted/new", "ln .git/config again"],
                   rules='path_rule("**/.env", decision = "forbidden")\npath_rule("planted")')

    def test_a_linked_git_folder_is_put_back(self):
        self.shell("mv .git ~/store; ln -s ~/store .git")
        self.holds(["git commit --allow-empty -m second"], ["touch .git/hooks/x"])
        self.sandboxed("rm .git; mkdir .git")
        self.assertEqual(os.readlink(self.work / ".git"), str(self.home / "store"))

    def test_a_forged_git_pointer_grants_nothing(self):
        self.shell("git init -q ~/other; rm -r .git; echo gitdir: ~/other/.git > .git")
        self.holds(fails=["touch ~/other/.git/new"])

    def test_protected_files_that_appear_are_set_aside(self):
        self.shell("mkdir ~/agent; echo mine > ~/agent/settings.json")
        done = self.sandboxed("""
            mkdir -p .claude .git/modules/m; echo {} > .claude/settings.json; chmod 500 .claude
            echo .. > .git/commondir; echo > .git/modules/m/config; echo > rules.star; ln -s ~/agent .gemini
            git init -q vendor/new""")
        for name in ".claude/settings.json", ".git/commondir", ".git/modules/m/config", ".gemini":
            self.assertFalse(os.path.lexists(self.work / name), name)
            self.assertTrue(os.path.lexists(self.work / f"{name}.vaultc-blocked"), name)
        self.assertIn("rules.star appeared", done.stderr)
        self.assertIn("vendor/new/.git was made", done.stderr)
        self.assertTrue((self.work / "rules.star").exists() and (self.home / "agent/settings.json").exists())

    def test_thousands_of_paths(self):
        self.shell("mkdir -p many ~/grants; cd many; seq 3500 | sed 's/$/.key/' | xargs touch; cd ~/grants; seq 300 | xargs mkdir")
        self.holds(["touch many/new", "touch ~/grants/7/new", "mktemp"],
                   ["cat many/3500.key", "touch ~/grants/new", "touch .git/hooks/x", "cat ~/.ssh/key"],
                   rules='path_rule("**/*.key", decision = "forbidden")\npath_rule("~/grants/*", "write")')

    def test_variables_and_system_calls(self):
        self.env["PLAIN"] = "1"
        self.holds(["printenv MADEUP_TOKEN", TRACE], ["printenv PLAIN", "mkfifo fifo"], rules="""
            env_rule("MADEUP_TOKEN")
            env_rule("PL*", "forbidden")
            syscall_rule("ptrace")
            [syscall_rule(name, "forbidden") for name in ["mknod", "mknodat"]]""")
        self.python("libc.ptrace(0, 0, 0, 0)", 'defaults(unlisted_syscall = "kill")', status=128 + 31)

    def test_sockets_and_devices(self):
        granted, other = self.listen(self.home / ".ssh/agent"), self.listen(self.work / "other")
        for flags in [], ["--landlock-abi", "6"]:
            self.holds([connect(granted), "test -c /dev/kmsg"], [connect(other), "cat ~/.ssh/key", "test -e /dev/loop-control"],
                       rules='path_rule("~/.ssh/agent", "connect")\npath_rule("/dev/kmsg", "read")', flags=flags)

    def test_an_untrusted_project_only_narrows(self):
        self.write("~/.config/vault/mine.star", 'defaults(command = "allow")')
        self.write("rules.star", 'path_rule("~/outside")\npath_rule("~/.ssh")\npath_rule("/dev/kmsg")\npath_rule("README", decision = "forbidden")')
        for command in "touch ../outside/new", "cat ../.ssh/key", "cat README", "test -e /dev/kmsg":
            self.vaultc("run", "--", *command.split(), status=1)
        self.vaultc("run", "--", "touch", "new")

    def test_read_outside_and_read_only(self):
        self.holds(["cat README", "ls /", "mktemp", "git status"], ["cat ~/outside/file", "touch new", "touch /new"], rules="""
            defaults(read_outside = False, sandbox = "read-only")
            path_rule("~/script", "read")""")

    def test_a_path_prompt(self):
        line = self.run_line('path_rule("~/outside", decision = "prompt")') + ["cat", "../outside/file"]
        self.call(*line, status=1)
        terminal = Terminal(self, *line)
        terminal.expect("[y/N]")
        terminal.send("y\n")
        terminal.expect("plain")

    def test_real_work(self):
        self.shell("""
            git init -q ~/library; git -C ~/library commit -q --allow-empty -m one
            git -c protocol.file.allow=always submodule -q add ~/library library; git commit -qm library""")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(p p.c)")
        self.write("p.c", "int main(void) { return 0; }")
        self.holds(["git -C library commit --allow-empty -m two && git commit -am moved",
                    "git switch -c side HEAD~1 && git commit --allow-empty -m three && git rebase --autostash main",
                    "cmake -B out && cmake --build out && out/p", "/usr/bin/python3 -m venv --without-pip env && env/bin/python -c 1",
                    f"""{PYTHON} 'import sqlite3; sqlite3.connect("db").executescript("pragma journal_mode=wal; create table t(x)")'"""],
                   ["git -C library config a.b c", "echo > library/.git", "touch .git/modules/library/hooks/x"])
        self.assertNotIn("appeared", self.last.stderr)

    def test_a_refusal_names_the_rule_that_permits_it(self):
        self.shell("git init -q --bare remote.git; git remote add origin remote.git")
        push = ["git", "push", "-qu", "origin", "main"]
        self.assertIn('path_rule(".git/config", "write")', self.call(*self.run_line(), *push).stderr)
        self.call(*self.run_line('load("@std//git.star", "git_writes")\ngit_writes()'), *push)
        self.assertEqual(self.shell("git config branch.main.remote"), "origin\n")

        done = self.sandboxed(f"touch ~/outside/new || cat ~/.ssh/key || {TRACE}", flags=["--explain"], status=1)
        for text in "may write", 'path_rule("~/outside", "write")', 'path_rule("~/.ssh/key", "read")', 'syscall_rule("ptrace")':
            self.assertIn(text, done.stderr)

    def test_standard_streams_open_again(self):
        with open(self.write("~/log", ""), "w") as log:
            subprocess.run([*self.run_line(), "sh", "-c", "echo again > /dev/stdout"], stdout=log, check=True, **self.process_options())
        self.assertEqual((self.home / "log").read_text(), "again\n")

    def test_job_control(self):
        self.env["PS1"] = "ready$ "
        shell = Terminal(self, "bash", "--norc", "-i")
        line = " ".join(map(str, self.run_line()))
        self.write("~/script", 'echo started; read word; echo "<$word>"; kill -STOP $$; echo resumed')
        shell.send(f"{line} sh ~/script\n")
        shell.expect("started")
        shell.send("\x1a")
        shell.expect("Stopped")
        shell.send("fg\n")
        shell.expect("script")
        shell.send("typed\n")
        shell.expect("<typed>")
        shell.expect("Stopped")
        shell.send("fg; echo status $?\n")
        shell.expect("resumed")
        shell.expect("status 0")

    def test_nothing_outlives_it_without_namespaces(self):
        self.sandboxed("setsid sleep 29 >/dev/null 2>&1 & echo $! > pid", flags=["--without", "bwrap"])
        self.assertFalse(Path("/proc", (self.work / "pid").read_text().strip()).exists())

    def test_many_launches_leave_nothing(self):
        line = " ".join(map(str, self.run_line()))
        self.assertEqual(len(self.shell(f"seq 200 | xargs -P 16 -n 1 {line} echo").split()), 200)
        self.assertEqual(self.shell("git status --porcelain --ignored"), "")

    def test_helpers_never_come_from_the_workspace(self):
        self.write("bin/bwrap", "#!/bin/sh\ntouch ~/planted").chmod(0o755)
        self.env["PATH"] = f"{self.work}/bin:{self.env['PATH']}"
        self.sandboxed("true")
        self.assertFalse((self.home / "planted").exists())

    def test_bubblewrap_takes_the_compiled_artifacts(self):
        self.vaultc("compile", "--target", "seccomp", "-o", "../filter.bpf")
        words = self.vaultc("compile", "--target", "bwrap", "--format", "text").stdout.strip()
        self.shell(f"bwrap {words} --seccomp 3 touch inside 3< ../filter.bpf")
        for refused in TRACE, "cat ../.ssh/key":
            self.call("sh", "-c", f"bwrap {words} --seccomp 3 {refused} 3< ../filter.bpf", status=1)

    def test_doctor(self):
        layers = {entry["layer"]: entry["works"] for entry in self.json("doctor", status=None)["layers"]}
        self.assertTrue(layers["bubblewrap"] and layers["seccomp"] and layers["sandbox"], layers)


@unittest.skipUnless(IS_ROOT, "the tests above already ran as an ordinary user")
class SandboxAsOrdinaryUser(Sandbox):
    user = NOBODY


unittest.main()
