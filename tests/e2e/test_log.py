"""What is logged, and how `vaultc log` shows it."""

import json
import os
import socket
import subprocess
import time
import unittest

from network_mocks import NetworkWorld, fetch
from support.hooks import HookWorld
from support.world import (COMMAND_FAILED, ERROR, NO_SUCH_SESSION, REFUSED, ROOT, SECRET, World,
                           also_as_ordinary_user, eventually)

TOKEN = "ghp_" + "made0up1" * 4
DAY = 24 * 3600


def line(event, command="ls", **fields):
    return json.dumps({"version": 1, "time": "2026-01-02T03:04:05Z", "process": 7, "source": "run",
                       "event": event, "workspace": "/w", "command": command, **fields}) + "\n"


class Logging(NetworkWorld):
    def events(self, *flags):
        printed = self.vaultc("log", "--format", "json", *flags).stdout
        return [json.loads(text) for text in printed.splitlines()]

    def files(self):
        return sorted(self.home.glob(".local/state/vault/logs/*/*"))

    def test_each_kind_of_refusal_has_its_session_and_command(self):
        with socket.socket(socket.AF_UNIX) as service:
            service.bind(str(self.home / "outside/service"))
            os.chmod(self.home / "outside/service", 0o777)
            service.listen()
            self.sandboxed(f"""
                {fetch('web.test')}
                ! {fetch('other.test')}
                ! touch ~/outside/new
                ! python3 -c 'import socket, sys; socket.socket(1).connect(sys.argv[1])' \\
                    ~/outside/service
                ! python3 -c 'import os; os.getpriority(0, 0)'
                exit 3""", 'network_rule("web.test")\nsyscall_rule("getpriority", "forbidden")',
                           self.session(), status=3)
        events = self.events()
        self.assertEqual({(event["session"], event["command"]) for event in events},
                         {("one", f"sh -e {self.home}/script")})
        subjects = {event["event"]: event.get("host") or event.get("path") or event.get("call")
                    for event in events}
        self.assertEqual(subjects, {
            "decision": None, "connection": "web.test:80", "refused-connection": "other.test",
            "refused-write": f"{self.home}/outside/new", "refused-call": "getpriority",
            "refused-socket": f"{self.home}/outside/service", "exit": None})
        shown = self.vaultc("log").stdout
        for text in ("session one", "allowed    connecting to web.test:80", "with exit code 3",
                     f"refused    writing {self.home}/outside/new: no rule grants it",
                     "Refused while running: 1 connection, 1 write, 1 socket, 1 system call"):
            self.assertIn(text, shown)

    def test_the_audit_log_of_a_lone_command_with_no_gateway(self):
        self.write("~/.config/vault/vault.toml", 'audit_log = "~/audit"')
        script = self.write("script", fetch("198.51.100.7"))
        self.vaultc("run", "--yes", "--", "sh", script, status=COMMAND_FAILED)
        [event] = self.events("--refused")
        self.assertEqual((event["event"], event["host"], event["session"]),
                         ("refused-connection", "198.51.100.7:80", None))
        self.assertEqual(self.files(), [])

    def test_a_log_that_cannot_be_kept_is_mentioned(self):
        self.write("~/.local/state/vault/logs", "not a folder")
        done = self.vaultc("run", *self.session(), "--", "echo", "ran")
        self.assertEqual(done.stdout, "ran\n")
        self.assertIn("this session's log cannot be written", done.stderr)

    def test_sessions_are_kept_apart_and_outlast_their_end(self):
        self.vaultc("run", *self.session("a"), "--", "ls")
        self.vaultc("run", *self.session("b"), "--", "touch", "new", status=REFUSED)
        self.vaultc("session", "end", "a")
        self.assertEqual({event["command"] for event in self.events("--session", "a")}, {"ls"})
        self.assertEqual([event["answer"] for event in self.events("--refused")], ["no terminal"])
        self.vaultc("log", "--session", "c", status=NO_SUCH_SESSION)
        self.assertEqual(self.vaultc("log", cwd=self.home / "outside").stdout, "")
        self.assertEqual({file.stat().st_mode & 0o777 for file in self.files()}, {0o600})
        log = self.files()[0]
        self.holds(fails=[f"cat {log}", f"echo >> {log}"])

    def test_secrets_are_never_written(self):
        words = [TOKEN, SECRET, f"https://me:{SECRET}2@web.test/", "x" * 180 + SECRET]
        self.vaultc("run", *self.session(), "--", "unknown", *words, status=REFUSED)
        [file] = self.files()
        self.assertNotRegex(file.read_text(), "made.?up")
        self.assertIn("unknown [hidden] [hidden] https://me:[hidden]@web.test/", file.read_text())

    def test_secrets_with_no_digit_or_in_a_word_of_their_own(self):
        for text in ["hf_" + "madeup" * 6, "https://me:madeup@web.test/",
                     "Authorization: Basic madeupmadeup", "--token madeupmadeup1",
                     '{"password": "madeupmadeup1"}', r'"{\"api_key\":\"madeupmadeup1\"}"']:
            self.vaultc("run", *self.session(), "--", "unknown", text, status=REFUSED)
        [file] = self.files()
        self.assertNotIn("madeup", file.read_text())

    def test_old_files_go_when_a_new_one_is_begun(self):
        self.vaultc("run", *self.session("old"), "--", "ls")
        [old] = self.files()
        os.utime(old, (0, time.time() - 31 * DAY))
        self.assertEqual(self.events(), [])
        self.vaultc("run", *self.session("new"), "--", "ls")
        self.assertNotIn(old, self.files())

    def test_a_flood_of_refusals_is_cut_short(self):
        self.sandboxed("for n in $(seq 1100); do true > ~/outside/$n; done 2>/dev/null; true",
                       flags=self.session(), interpreter=["sh"])
        counts = self.json("log", "--summary")["by_event"]
        self.assertEqual((counts["refused-write"], counts["omitted"], counts["exit"]), (1000, 1, 1))

    def test_following(self):
        output = self.home / "followed"
        with output.open("w") as stream:
            follower = subprocess.Popen([self.program, "log", "--follow", "--session", "one"],
                                        stdout=stream, **self.process_options())
        self.addCleanup(follower.wait)
        self.addCleanup(follower.kill)
        session = self.session()
        self.vaultc("run", *session, "--", "echo", "first")
        eventually(lambda: "echo first" in output.read_text(), "the first command was shown")
        os.utime(self.files()[0], (0, time.time() - DAY))  # so that it is set aside
        self.vaultc("run", *session, "--", "echo", "second")
        eventually(lambda: "echo second" in output.read_text(), "the second was")
        self.assertEqual((len(self.files()), output.read_text().count("echo first")), (2, 1))


also_as_ordinary_user(globals())


class AnAgentsDay(HookWorld):
    def test_all_that_it_did_and_all_that_was_stopped(self):
        self.adopt("""
            prefix_rule(["deploy"], "forbidden", children = True)
            prefix_rule(["touch"], "prompt")
            unconfined_rule(["id", "-u"])
            network_rule("web.test")
            request_rule("web.test", "DELETE", port = 80)
            limits(seconds = 1, when = ["sleep"])""", posture="autonomous")
        self.write("Makefile", "all:\n\t./deploy now\n")
        self.write("deploy", "#!/bin/sh\n").chmod(0o755)
        self.send("deploy")
        self.use("claude", "Read", {"file_path": str(self.home / ".ssh/key")})
        for script in ("touch new", "make", "id -u", "mkdir old && rm -r old", "sleep 20",
                       "curl -s -X DELETE http://web.test/a", "vaultc allow --write ~/outside"):
            self.do(script, status=None)
        shown = self.vaultc("log").stdout
        for pattern in [r"session claude-one\n", r"forbidden +deploy\n",
                        r"forbidden +read /.*/key\n",
                        r"prompt +touch new\n.*\n.* approved +in the agent\n",
                        r"refused +starting .*deploy now: it is forbidden by rules.star",
                        r"approved +running unconfined: in the agent\n"
                        r".* unconfined +it ran outside",
                        r"checkpoint +\d", r"approved +checkpoint\n",
                        r"stopped +at its limit on seconds",
                        r"refused +the request DELETE web.test:80/a",
                        r"granted +--write /.*/outside\n",
                        r"\n9 decisions: ", r"Answers: 3 approved"]:
            self.assertRegex(shown, pattern)
        events = self.vaultc("log", "--format", "json").stdout.splitlines()
        self.assertEqual({json.loads(event)["session"] for event in events}, {"claude-one"})


class Reading(World):
    def shown(self, text, *flags, **options):
        return self.vaultc("log", self.write("~/log", text), *flags, **options)

    def test_the_first_release_s_log(self):
        stored = ROOT / "tests/release/stored/audit.log"
        self.assertEqual(self.vaultc("log", stored, "--format", "json").stdout, stored.read_text())
        self.assertRegex(self.vaultc("log", stored).stdout,
                         r"prompt +touch saved\n.* approved +always\n")

    def test_the_view(self):
        text = (line("decision", "make", decision="allow", rules="")
                + line("decision", "git push -f", decision="forbidden", rules="p.star:4")
                + line("refused-connection", "make", host="a.test:443", reason="no rule allows it")
                + line("from-a-later-release", "make", extra={"deep": [1.5, None]})
                + line("exit", "make", status=0))
        self.assertEqual(self.shown(text).stdout, """\
2026-01-02 (UTC), in /w
03:04:05  allow        make
03:04:05  forbidden    git push -f
                         by p.star:4
03:04:05  during       make
03:04:05    refused    connecting to a.test:443: no rule allows it
03:04:05    from-a-later-release

2 decisions: 1 allowed, 0 asked about, 1 forbidden
Refused while running: 1 connection
Most often stopped:
       1  running git push -f
       1  connecting to a.test:443
""")

    def test_a_hook_and_its_launch_count_once(self):
        hooks = line("decision", decision="allow", session="s", source="hook claude")
        text = (hooks + line("decision", decision="allow", session="s")) * 2 + hooks
        self.assertIn("3 decisions: 3 allowed", self.shown(text).stdout)

    def test_damaged_lines_are_skipped_and_counted(self):
        good = line("exit", status=1).encode()
        damaged = [good[:40], b"[1]", b"7", b"{}", b"\xff\xfe", good.strip() + b"\0x", b"[" * 99999,
                   good.replace(b'"ls"', b"5"), good.replace(b'"version": 1', b'"version": 2')]
        text = b"\xef\xbb\xbf" + good + b"\n \t\r\n".join(damaged) + b"\n" + good.strip() + b"\r\n"
        summary = json.loads(self.shown(text + good.strip(), "--summary", "--format=json").stdout)
        self.assertEqual((summary["events"], summary["damaged_lines"]), (3, len(damaged)))
        self.assertIn("9 damaged lines were skipped", self.shown(text).stdout)
        self.assertIn("9 damaged lines", self.shown(text, "--format=json").stderr)
        self.vaultc("log", "missing", status=ERROR)

    def test_text_stays_text_and_old_tokens_are_masked(self):
        odd = f"a\x1b[2J\x9b\u202e\rb\n{TOKEN}"
        fields = dict.fromkeys("time session workspace host reason rules answer tool".split(), odd)
        text = "".join(line(event, odd, decision=decision, **fields) for event, decision in [
            ("decision", "forbidden"), ("decision", odd), ("approval", ""), (odd, ""),
            ("refused-connection", ""), ("connection", "")])
        for flags in [], ["--format=json"], ["--summary", "--format=json"]:
            printed = self.shown(text, *flags).stdout
            self.assertIn("[hidden]", printed)
            self.assertNotRegex(printed, "[\x1b\x9b\u202e\r]|made0up1")

    def test_subjects_are_counted_up_to_a_limit(self):
        text = "".join(line("refused-write", path=f"/{number}") for number in range(10_050))
        printed = self.shown(text + line("refused-write", path="/77"), "--summary").stdout
        self.assertIn("10051 writes\n"
                      "Most often stopped, of the first 10000:\n"
                      "       2  writing /77", printed)


unittest.main()
