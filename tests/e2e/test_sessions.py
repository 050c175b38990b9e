"""What the commands of a session share, what they do not, and how a session ends."""

import os
import signal
import socket
import subprocess
import unittest
import urllib.request
from pathlib import Path

from network_mocks import NetworkWorld, fetch
from support.world import (ERROR, IS_ROOT, NO_SUCH_SESSION, SECRET, VAULTC_FAILED, Terminal,
                           also_as_ordinary_user, eventually)

PORT = 8300
SERVE = f"""/usr/bin/python3 -m http.server -b 127.0.0.1 {PORT} >/dev/null 2>&1 & echo $! > /tmp/id
for i in $(seq 400); do curl -so /dev/null 127.0.0.1:{PORT} && break; sleep 0.05; done"""
QUERY = f"curl -sf 127.0.0.1:{PORT}/README"
# It holds a lock for as long as it lives, which shows that from any namespace.
LINGER = "exec 3>alive; flock 3; sleep 60 >/dev/null 2>&1 &"


class SessionWorld(NetworkWorld):
    def setUp(self):
        super().setUp()
        self.one = self.session()

    def joined(self, script, rules="", more=(), **options):
        return self.sandboxed(script, rules, [*self.one, *more], **options)

    def listed(self):
        return self.json("session", "list")["sessions"]

    def lingers(self):
        return self.call("flock", "-n", "alive", "true", status=None).returncode != 0

    def in_background(self, *command, rules=""):
        process = self.enterContext(subprocess.Popen(
            [*self.run_line(rules, self.one), *command], stdout=subprocess.PIPE,
            start_new_session=True, **self.process_options()))
        self.addCleanup(process.kill)
        self.assertTrue(process.stdout.readline(), f"{command} did not start")
        return process


class Sharing(SessionWorld):
    def test_a_server_and_tmp_last(self):
        self.joined(SERVE)
        self.assertEqual(self.attempts(QUERY, "cat /tmp/id", flags=self.one), [True, True])
        for flags in [], self.session("two"):
            self.assertEqual(self.attempts(QUERY, "cat /tmp/id", flags=flags), [False, False])
        with socket.socket() as from_host:
            self.assertNotEqual(from_host.connect_ex(("127.0.0.1", PORT)), 0)
        self.assertIn("http.server", self.listed()[0]["processes"][0]["command"])
        self.joined("kill $(cat /tmp/id)")
        eventually(lambda: not self.listed()[0]["commands"], "its supervisor ended")

    def test_a_name_belongs_to_a_workspace(self):
        self.joined("touch /tmp/note")
        self.shell("git init -q ~/other; mkdir sub")
        other = {"cwd": self.home / "other"}
        self.joined("test -e /tmp/note", cwd=self.work / "sub")
        self.joined("test ! -e /tmp/note", **other)
        self.vaultc("session", "end", "one", **other)
        self.vaultc("session", "end", "one", status=NO_SUCH_SESSION, **other)
        self.assertEqual([one["workspace"] for one in self.listed()], [str(self.work)])

    def test_unix_sockets_of_another_command(self):
        places = ["/tmp/s", "in-workspace", str(self.work / "whole"), "\\0abstract"]
        self.write("serve.py", f"""
            import os, socket, time
            servers = [socket.socket(socket.AF_UNIX) for _ in range(4)]
            for server, place in zip(servers, {places}):
                server.bind(place.replace("\\\\0", "\\0")); server.listen()
            os.fork() or time.sleep(60)""")
        self.joined("/usr/bin/python3 serve.py >/dev/null 2>&1")
        self.python(f"""
            for place in {places}:
                socket.socket(socket.AF_UNIX).connect(place.replace("\\\\0", "\\0"))""",
                    "", self.one)

    def test_first_commands_race(self):
        line = " ".join(map(str, self.run_line(flags=self.one)))
        self.shell(f"seq 12 | sed 's|^|/tmp/|' | xargs -P 12 -n 1 {line} touch")
        self.assertEqual(len(self.joined("ls /tmp").stdout.split()), 12)

    def test_a_published_port_lasts(self):
        self.joined("true", more=["--publish", str(PORT)])
        self.joined(SERVE, f'network_rule("localhost", port = {PORT})')
        self.assertEqual(urllib.request.urlopen(f"http://127.0.0.1:{PORT}/README").read(),
                         b"readme\n")
        self.assertEqual(self.listed()[0]["ports"], [PORT])
        done = self.sandboxed("touch ran", f"publish_port({PORT})", self.session("two"),
                              status=VAULTC_FAILED)
        self.assertIn(str(PORT), done.stderr)
        self.assertFalse((self.work / "ran").exists())

    def test_only_a_trusted_policy_publishes(self):
        self.write("rules.star", f"publish_port({PORT})")
        self.vaultc("run", *self.one, "--", "true")
        self.assertEqual(self.listed()[0]["ports"], [])
        self.vaultc("trust", "--yes")
        self.vaultc("run", *self.one, "--", "true")
        self.assertEqual(self.listed()[0]["ports"], [PORT])

    def test_a_long_home_and_odd_names(self):
        self.env["HOME"] = str(self.write("~/" + "h" * 120 + "/x", "").parent)
        flags = self.session("a b/é")
        self.sandboxed("touch /tmp/note", flags=flags)
        self.sandboxed("test -e /tmp/note", flags=flags)
        self.sandboxed("true", flags=["--session", "a\x1b[2J"], status=VAULTC_FAILED)
        self.vaultc("session", "end", status=ERROR)


class Keeping(SessionWorld):
    """Each command keeps its own sandbox."""

    def test_a_neighbour_cannot_look_in(self):
        rules = 'env_rule("MADEUP_TOKEN", when = ["bash"])\npath_rule("~/.ssh", when = ["bash"])'
        look = f"""id=$(pgrep -x sleep); kill -0 $id
                   cat /proc/$id/environ /proc/$id/root$HOME/.ssh/key /proc/$id/cwd/../.ssh/key
                   (exec </proc/$id/mem && echo {SECRET}); true"""
        self.in_background("bash", self.write("nap", "echo ready; exec sleep 60"), rules=rules)
        self.assertNotIn(SECRET, self.joined(f"pgrep -x sleep; set +e; {look}", rules).stdout)
        done = self.sandboxed(f"pgrep -x sleep; set +e; {look}", rules,
                              [*self.one, "--without", "landlock"])
        self.assertEqual(done.stdout.count(SECRET), 0)
        number = self.shell("pgrep -nx sleep").strip()
        self.assertIn(SECRET, self.shell(f"cat /proc/{number}/environ"))

    def test_the_gateway_knows_whose_connection_it_is(self):
        rules = 'network_rule("web.test", when = ["curl"])\nnetwork_rule("other.test")'
        self.joined(f"""(until [ -e go ]; do sleep 0.05; done; set +e
                         {fetch("other.test")}; echo $? > allowed; {fetch("web.test")}
                         echo $? > new; mv new nosy) >/dev/null 2>&1 &""", rules)
        self.in_background("curl", "-sN", "--rate", "2/s", *["http://web.test/"] * 60, "-w", "\n",
                           rules=rules)
        self.write("go", "")
        eventually((self.work / "nosy").exists, "the neighbour tried")
        self.assertEqual((self.work / "allowed").read_text(), "0\n")
        self.assertNotEqual((self.work / "nosy").read_text(), "0\n")

    def test_a_server_cannot_connect_as_its_client(self):
        self.write("borrow.py", """
            import os, socket
            server = socket.create_server(("127.0.0.1", 8301))
            if os.fork(): os._exit(0)
            peer = server.accept()[0]
            mark = peer.getsockopt(socket.SOL_SOCKET, socket.SO_MARK)
            open("mark", "w").write(str(mark)); peer.sendall(b"HTTP/1.0 200 OK\\r\\n\\r\\n")""")
        self.joined("/usr/bin/python3 borrow.py >/dev/null 2>&1")
        self.joined("curl -s 127.0.0.1:8301 || true", 'network_rule("web.test")')
        self.assertEqual((self.work / "mark").read_text(), "0")

    def test_a_neighbours_terminals_are_its_own(self):
        self.in_background("/usr/bin/python3", "-uc",
                           "import os, time; os.openpty(); print(); time.sleep(60)")
        self.assertEqual(self.joined("ls /dev/pts").stdout, "ptmx\n")

    def test_what_is_left_running_cannot_take_the_terminal(self):
        self.write("take.py", """
            import os, signal, time
            signal.signal(signal.SIGTTOU, signal.SIG_IGN)
            terminal = os.open("/dev/tty", os.O_RDWR)
            if os.fork(): os._exit(0)
            for _ in range(600): os.path.exists("go") or time.sleep(0.05)
            try: os.tcsetpgrp(terminal, os.getpgrp()); print("<taken>")
            except PermissionError: print("<refused>")""")
        line = " ".join(map(str, self.run_line(flags=self.one)))
        for start, outcome in (line, "<refused>"), ("", "<taken>"):
            script = f"rm -f go; {start} /usr/bin/python3 take.py; touch go; sleep 20"
            Terminal(self, "sh", "-c", script).expect(outcome)

    def test_a_busy_server_gets_none_of_the_users_files_set_aside(self):
        self.write("log.py", """
            import os, threading, time
            if os.fork(): os._exit(0)
            threading.Thread(target=time.sleep, args=[60]).start()
            for _ in range(3000): open("log", "a").close(); time.sleep(0.01)""")
        self.joined("touch log; /usr/bin/python3 log.py >/dev/null 2>&1")
        self.shell("echo {} > .mcp.json; sleep 0.5")
        self.vaultc("session", "end", "one")
        self.assertTrue((self.work / ".mcp.json").exists())

    def test_whose_loopback_and_which_refusal(self):
        self.holds([fetch("localhost")], [fetch("web.test")], flags=self.one,
                   rules='network_rule("localhost", port = 80)')
        self.assertIn("refused web.test", self.last.stderr)
        self.holds(fails=[fetch("localhost")], flags=self.one)

    def test_a_host_prompt(self):
        script = self.write("~/script", f"{fetch('web.test')} && read word && echo \"<$word>\"")
        rules = 'network_rule("web.test", decision = "prompt")'
        terminal = Terminal(self, *self.run_line(rules, self.one), "sh", script)
        terminal.expect("[y/N]")
        terminal.send("y\n")
        terminal.expect("y")
        terminal.send("typed\n")
        terminal.expect("<typed>")

    def test_later_files_and_rules(self):
        self.joined("true")
        self.shell(f"mkdir app; echo {SECRET} > app/.env")
        self.holds(fails=["cat app/.env"], flags=self.one,
                   rules='path_rule("**/.env", decision = "forbidden")')

    def test_what_is_left_running_stays_guarded(self):
        self.joined("""(until [ -e go ]; do sleep 0.05; done; set +e
                        echo planted >> .git/config; echo {} > .mcp.json; touch done
                       ) >/dev/null 2>&1 &""")
        self.shell("git config user.name Other; touch go")
        eventually((self.work / "done").exists, "it tried")
        self.assertNotIn("planted", (self.work / ".git/config").read_text())
        self.assertFalse((self.work / ".mcp.json").exists())

    def test_no_command_can_end_it(self):
        self.joined("touch /tmp/note")
        self.joined(f"""set +e; kill -KILL 1; kill -TERM 1; {self.program} session end one
                        ls ~/.local/state/vault/sessions && exit 1; exit 0""")
        self.joined(f"{self.program} session end one || true", 'path_rule("~/.local/state/vault", '
                    '["read", "write", "connect"])')
        self.joined("! prlimit --pid 1 --nofile=1:1")
        self.joined("test -e /tmp/note")


class Ending(SessionWorld):
    def test_end_stops_everything(self):
        self.joined(LINGER)
        running = self.in_background("sh", "-c", "echo ready; sleep 60")
        self.assertTrue(self.lingers())
        self.vaultc("session", "end", "one")
        self.assertFalse(self.lingers())
        self.assertEqual((running.wait(20), self.listed()), (128 + signal.SIGKILL, []))

    def test_killing_run_ends_that_command_only(self):
        self.joined(LINGER)
        running = self.in_background("sh", "-c", "echo ready; sleep 61")
        os.killpg(running.pid, signal.SIGKILL)
        running.communicate(timeout=20)
        self.assertEqual([one["command"] for one in self.listed()[0]["processes"]], ["sleep 60"])

    def test_a_crashed_keeper_takes_its_processes_along(self):
        self.joined("touch /tmp/note; " + LINGER)
        os.kill(self.listed()[0]["supervisor"], signal.SIGKILL)
        eventually(lambda: not self.lingers(), "the process ended")
        self.joined("test ! -e /tmp/note")  # past the stale socket, in a fresh session

    def test_a_command_is_told_that_its_session_has_gone(self):
        with subprocess.Popen([*self.run_line(flags=self.one), "sh", "-c", "echo; sleep 60"],
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              **self.process_options()) as running:
            running.stdout.readline()
            os.kill(self.listed()[0]["supervisor"], signal.SIGKILL)
            self.assertIn(b"its session has ended", running.communicate(timeout=20)[1])

    def test_a_crashed_supervisor_takes_its_processes_along(self):
        self.joined("touch /tmp/note; " + LINGER)
        os.kill(int(self.shell(f"pgrep -f '^{self.program} run'")), signal.SIGKILL)
        eventually(lambda: not self.lingers(), "the process ended")
        self.joined("test -e /tmp/note")

    def test_a_session_of_another_version(self):
        self.joined("true")
        [path] = (self.home / ".local/state/vault/sessions").iterdir()
        self.vaultc("session", "end", "one")
        self.write("~/other.py", f"""
            import socket, struct
            server = socket.socket(socket.AF_UNIX); server.bind({str(path)!r}); server.listen()
            print(flush=True)
            fields = b"\\xa1\\x67version\\x18\\x63"  # CBOR for a version of 99
            peer = server.accept()[0]
            peer.sendall(struct.pack("iI", 0, len(fields)) + fields); peer.recv(1)""")
        with subprocess.Popen(["/usr/bin/python3", "../other.py"], stdout=subprocess.PIPE,
                              **self.process_options()) as other:
            other.stdout.readline()
            self.assertIn("another version", self.joined("touch ran", status=VAULTC_FAILED).stderr)
        self.assertFalse((self.work / "ran").exists())

    @unittest.skipUnless(IS_ROOT, "it mounts a small disk")
    def test_a_full_disk(self):
        state = self.write("~/.local/state/x", "").parent
        subprocess.run(["mount", "-t", "tmpfs", "-o", "nr_inodes=1", "tmpfs", state], check=True)
        self.addCleanup(subprocess.run, ["umount", state], check=True)
        self.assertIn("No space", self.joined("touch ran", status=VAULTC_FAILED).stderr)
        self.assertFalse((self.work / "ran").exists())

    def test_nothing_grows(self):
        def holdings():
            eventually(lambda: not self.listed()[0]["commands"], "the commands left")
            [first] = self.shell(f"pgrep -P {keeper}").split()
            return Path(f"/proc/{first}/mountinfo").read_text().count("\n")

        def descriptors():
            return len(os.listdir(f"/proc/{keeper}/fd"))

        self.shell("mkdir ~/.cache")
        line = " ".join(map(str, self.run_line('path_rule("~/.cache", scratch = True)', self.one)))
        self.shell(f"{line} true")
        keeper = self.listed()[0]["supervisor"]
        mounts, before = holdings(), descriptors()
        self.shell(f"seq 40 | xargs -P 8 -n 1 {line} true")
        self.assertEqual(holdings(), mounts)
        eventually(lambda: descriptors() <= before, "the keeper let go")


class WithoutNamespaces(SessionWorld):
    def test_it_shares_what_it_can_and_says_so_once(self):
        weaker = ["--without", "bwrap"]
        first = self.joined(f'touch "$TMPDIR/note"; echo "$TMPDIR"; {LINGER}', more=weaker)
        self.assertIn("shares less", first.stderr)
        self.assertNotIn("shares less", self.joined('ls "$TMPDIR/note"', more=weaker).stderr)
        self.holds(["ls /tmp/note"], ["touch ~/outside/new"], flags=self.one)
        self.assertTrue(self.lingers())
        self.vaultc("session", "end", "one")
        self.assertFalse(self.lingers() or Path(first.stdout.strip()).exists())

    def test_without_nftables_or_a_fresh_proc(self):
        self.holds([fetch("web.test"), "cat /proc/self/status"], [fetch("other.test")],
                   rules='network_rule("web.test")',
                   flags=[*self.one, "--without", "nftables", "--without", "proc"])

    def test_without_a_listener_no_host_is_reached(self):
        self.holds(fails=[fetch("web.test")], rules='network_rule("web.test")',
                   flags=[*self.one, "--without", "seccomp"])
        self.assertIn("no host can be reached", self.last.stderr)


also_as_ordinary_user(globals())
unittest.main()
