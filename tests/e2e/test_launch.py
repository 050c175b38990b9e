"""vaultc between the shell and the command: terminals, signals, and what a launch leaves behind."""

import os
import signal
import subprocess
import termios
import unittest
from pathlib import Path

from support.world import (COMMAND_FAILED, IS_ROOT, NOT_FOUND, VAULTC_FAILED, Terminal, World,
                           also_as_ordinary_user, own_network)

own_network()

WAIT = "for i in $(seq 600); do sleep 0.05; done"


def children_of(parent):
    found = subprocess.run(["ps", "-o", "pid=", "--ppid", str(parent)], capture_output=True)
    return [int(word) for word in found.stdout.split()]


class Lone(World):
    flags = []

    def line(self, script, rules=""):
        return [*self.run_line(rules, self.flags), "sh", self.write("~/script", script)]

    def started(self, script):
        process = self.enterContext(subprocess.Popen(
            self.line(script), stdout=subprocess.PIPE, start_new_session=True,
            **self.process_options()))
        self.addCleanup(process.kill)
        process.stdout.readline()
        return process

    def interactive_shell(self):
        self.env["PS1"] = "ready$ "
        return Terminal(self, "bash", "--norc", "-i")

    def test_streams_and_exit_codes(self):
        done = self.call(*self.line("cat; echo two >&2; exit 7"), stdin="one", status=7)
        self.assertEqual((done.stdout, done.stderr), ("one", "two\n"))
        self.call(*self.line("kill -KILL $$"), status=128 + signal.SIGKILL)
        self.call(*self.run_line(flags=self.flags), "no-such-program", status=NOT_FOUND)

    def test_a_signal_is_passed_on(self):
        process = self.started(f"trap 'exit 9' USR1; echo ready; {WAIT}")
        process.send_signal(signal.SIGUSR1)
        self.assertEqual(process.wait(), 9)

    def test_an_ignored_signal_stays_ignored(self):
        self.call("nohup", *self.line("kill -HUP $$"))

    def test_killing_it_ends_the_command(self):
        for number in signal.SIGTERM, signal.SIGKILL:
            process = self.started(f"(setsid sh -c '{WAIT}' &); echo ready; {WAIT}")
            process.send_signal(number)
            self.assertEqual(process.communicate(timeout=20)[0], b"")  # each held this pipe

    def test_a_command_cannot_signal_its_caller(self):
        line = " ".join(map(str, self.line("kill -TERM 0")))
        self.assertIn("alive", self.call("sh", "-c", f"{line}; echo alive").stdout)
        self.call("sh", "-c", "sh ~/script; echo alive", status=-signal.SIGTERM)

    def test_a_command_cannot_suspend_its_supervisor(self):
        line = self.line("(sleep 0.5; touch new; kill -CONT $$) & kill -TSTP $$; wait")
        subprocess.run(line, timeout=20, check=True, process_group=0, **self.process_options())

    def test_the_terminal_its_size_and_ctrl_c(self):
        terminal = Terminal(self, *self.line(
            f"trap 'stty size' WINCH; tty; read word; echo \"<$word>\"; {WAIT}"))
        terminal.expect("/dev/")
        terminal.send("typed\n")
        terminal.expect("<typed>")
        termios.tcsetwinsize(terminal.master, (33, 111))
        terminal.expect("33 111")
        terminal.send("\x03")
        self.assertEqual(terminal.wait(), -signal.SIGINT)

    def test_job_control(self):
        shell = self.interactive_shell()
        line = self.line('echo started; read word; echo "<$word>"; kill -STOP $$; echo resumed')
        shell.send(" ".join(map(str, line)) + "\n")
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

    def test_the_terminal_in_a_pipeline(self):
        shell = self.interactive_shell()
        line = self.line('echo started; read word </dev/tty; echo "<$word>"')
        shell.send(" ".join(map(str, line)) + " | cat; echo status $?\n")
        shell.expect("started")
        shell.send("typed\n")
        shell.expect("<typed>")
        shell.expect("status 0")

    def test_a_path_prompt(self):
        line = self.line("cat ../outside/file", 'path_rule("~/outside", decision = "prompt")')
        self.call(*line, status=COMMAND_FAILED)
        terminal = Terminal(self, *line)
        terminal.expect("[y/N]")
        terminal.send("y\n")
        terminal.expect("plain")

    def test_many_launches_leave_nothing(self):
        line = " ".join(map(str, self.run_line(flags=self.flags)))
        self.assertEqual(len(self.shell(f"seq 100 | xargs -P 16 -n 1 {line} echo").split()), 100)
        self.assertEqual(self.shell("git status --porcelain --ignored"), "")


class Joined(Lone):
    """A command in a session has all that a lone one has."""

    def setUp(self):
        super().setUp()
        self.flags = self.session()


class Bubblewrap(World):
    def test_no_zombie_falls_to_a_parent_that_does_not_reap(self):
        parent = self.write("~/parent.py", """
            import ctypes, os, subprocess, sys
            PR_SET_CHILD_SUBREAPER = 36
            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
            for _ in range(5): subprocess.run(sys.argv[1:], check=True)
            try: print(os.wait())
            except ChildProcessError: print("none")""")
        self.assertEqual(self.call("/usr/bin/python3", parent, *self.run_line(), "true").stdout,
                         "none\n")

    def test_it_ends_when_bubblewrap_is_killed(self):
        script = self.write("~/script", f"echo ready; {WAIT}")
        with subprocess.Popen([*self.run_line(), "sh", script], stdout=subprocess.PIPE,
                              **self.process_options()) as process:
            process.stdout.readline()
            os.kill(children_of(process.pid)[0], signal.SIGKILL)
            process.communicate(timeout=20)
        self.assertEqual(process.returncode, 128 + signal.SIGKILL)

    @unittest.skipUnless(IS_ROOT, "it mounts a stand-in over bubblewrap")
    def test_it_does_not_wait_for_a_sandbox_that_bubblewrap_never_released(self):
        # With this option, the sandbox's first process waits as it does just after the fork.
        stand_in = self.root / "bwrap"
        stand_in.write_text(f"""#!/bin/bash
            case "$*" in *--sandbox-init) ;; *) exec {self.root}/real "$@" ;; esac
            (sleep 0.2; kill -KILL $$) <&- >&- 2>&- 4>&- 5>&- &
            exec {self.root}/real --block-fd 9 "$@" 9<>{self.root}/never
            """)
        stand_in.chmod(0o755)
        self.call("mkfifo", self.root / "never")
        real = Path("/usr/bin/bwrap").resolve()
        subprocess.run(["cp", real, self.root / "real"], check=True)
        subprocess.run(["mount", "--bind", stand_in, real], check=True)
        self.addCleanup(subprocess.run, ["umount", "--lazy", real], check=True)
        self.call(*self.run_line(), "touch", "ran", status=VAULTC_FAILED)
        self.assertFalse((self.work / "ran").exists())

    def test_a_helper_that_ends_with_its_command_is_let_finish(self):
        # The helper reads until the shell is gone, so it always outlives it.
        script = "mkfifo pipe; { cat pipe; echo done > note; } & exec 3> pipe"
        self.assertNotIn("left running", self.sandboxed(script).stderr)
        self.assertEqual((self.work / "note").read_text(), "done\n")

    def test_leftover_processes_are_ended_and_named(self):
        said = self.sandboxed("sleep 29 >/dev/null 2>&1 & sleep 0.3").stderr
        self.assertRegex(said, r"^vaultc: ended .*\(sleep\).*--session NAME\n$")
        self.assertEqual(self.sandboxed("sleep 0 & wait").stderr, "")

    def test_helpers_never_come_from_the_workspace(self):
        self.write("bin/bwrap", "#!/bin/sh\ntouch ~/planted").chmod(0o755)
        self.env["PATH"] = f"{self.work}/bin:{self.env['PATH']}"
        self.sandboxed("true")
        self.assertFalse((self.home / "planted").exists())

    @unittest.skipUnless(IS_ROOT, "root must own the settings")
    def test_ssh_reads_settings_that_root_owns(self):
        subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", "/etc/ssh"], check=True)
        self.addCleanup(subprocess.run, ["umount", "/etc/ssh"], check=True)
        os.mkdir("/etc/ssh/ssh_config.d")
        for name, text in [("ssh_config", "Include /etc/ssh/ssh_config.d/*.conf"),
                           ("ssh_config.d/site.conf", "include\t=deeper"), ("deeper", "Port 2201")]:
            Path("/etc/ssh", name).write_text(text + "\n")
        for flags in [], self.session():
            self.assertIn("port 2201", self.sandboxed("ssh -G host.test", flags=flags).stdout)


also_as_ordinary_user(globals())
unittest.main()
