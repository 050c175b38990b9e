"""`vaultc allow`: what it lifts for one session, what it never lifts, and the way to it."""

import os
import re
import signal
import unittest
import urllib.request

from network_mocks import NetworkWorld, fetch
from support.world import ERROR, REFUSED, SECRET, also_as_ordinary_user, eventually

NOT_ALLOWED = 1


class AllowWorld(NetworkWorld):
    def setUp(self):
        super().setUp()
        self.one = self.session()
        self.env["PATH"] += f":{self.root}"

    def allow(self, *words, rules="", **options):
        return self.vaultc("allow", self.run_line(rules)[2], *self.one, *words, **options)

    def works(self, *scripts, rules="", flags=None):
        return self.attempts(*scripts, rules=rules, flags=self.one if flags is None else flags)


class Lifting(AllowWorld):
    def test_a_host_for_one_port_and_one_session(self):
        scripts = [fetch("web.test"), fetch("web.test:8080"), fetch("other.test")]
        for rules in ["", 'network_rule("*", decision = "prompt")',
                      'network_rule("*.test", decision = "prompt")']:
            self.assertEqual(self.works(*scripts, rules=rules), [False, False, False])
            self.allow("--host", "web.test:80", rules=rules)
            self.assertEqual(self.works(*scripts, rules=rules), [True, False, False], rules)
            for flags in [], self.session("two"):
                self.assertEqual(self.works(scripts[0], rules=rules, flags=flags), [False])
            self.vaultc("session", "end", "one")

    def test_the_other_ports_of_a_prompt_still_ask(self):
        rules = 'network_rule("*.test", decision = "prompt")\nnetwork_rule("web.test")'
        self.allow("--host", "web.test:80", rules=rules)
        self.assertEqual(self.works(fetch("web.test"), fetch("web.test:8080"), rules=rules),
                         [True, False])

    def test_paths(self):
        self.write("data/a", "a")
        self.write("data/b", "b")
        rules = 'path_rule("data", decision = "prompt")'
        scripts = ["echo > ~/outside/new", "echo > .git/hooks/pre-commit", "cat data/a",
                   "echo > data/a", "cat data/b", "echo >> .git/config"]
        self.assertEqual(self.works(*scripts, rules=rules), [False] * 6)
        self.allow("--write", "../outside", "--write", ".git/hooks", "--read", "data/a",
                   rules=rules)
        self.assertEqual(self.works(*scripts, rules=rules), [True] * 3 + [False] * 3)
        self.assertTrue((self.work / ".git/hooks/pre-commit").exists())
        self.vaultc(*self.run_line(rules, self.one)[1:-1], "--shell",
                    "echo unasked > ~/outside/new")
        self.assertEqual((self.home / "outside/new").read_text(), "unasked\n")

    def test_a_file_of_that_name_is_no_allowance(self):
        rule = 'path_rule("/srv/made-up")\n'
        self.write("~/.config/vault/mine.star", 'defaults(command = "allow")\n' + rule)
        self.write("vaultc allow", rule + "NAME = 1")
        self.write("rules.star", 'load("vaultc allow", "NAME")')
        done = self.vaultc("check", "--shell", "echo > /srv/made-up/x", status=None)
        self.assertIn("outside the workspace", done.stdout)

    def test_a_port_of_a_server_that_already_runs(self):
        self.sandboxed("""/usr/bin/python3 -m http.server -b 127.0.0.1 8301 >/dev/null 2>&1 &
            for i in $(seq 400); do curl -so /dev/null 127.0.0.1:8301 && break; sleep 0.05; done""",
                       flags=self.one)
        self.assertRaises(OSError, urllib.request.urlopen, "http://127.0.0.1:8301/README")
        self.allow("--publish", "8301")
        self.assertEqual(urllib.request.urlopen("http://127.0.0.1:8301/README").read(), b"readme\n")
        self.allow("--publish", "8080", status=ERROR)  # a mock has it
        self.assertEqual(self.works("true"), [True])

    def test_a_session_that_it_starts_still_gets_its_checkpoint(self):
        rules = 'prefix_rule(["rm"], "prompt", undoable = True)'
        self.assertIn("started the session", self.allow("--publish", "8304", rules=rules).stderr)
        self.assertEqual(self.allow("--host", "web.test:80", rules=rules).stderr, "")
        for _ in range(2):
            self.works("echo more >> README", rules=rules)
        self.assertEqual(len(self.json("undo", "--list")["checkpoints"]), 1)

    def test_it_goes_with_a_keeper_that_is_killed(self):
        self.allow("--write", "~/outside")
        os.kill(self.json("session", "list")["sessions"][0]["supervisor"], signal.SIGKILL)
        eventually(lambda: not any(self.listens(path) for path in self.sockets()), "it died")
        for _ in range(2):  # the command that starts the next session, and one that joins it
            self.assertEqual(self.works("echo > ~/outside/new"), [False])

    def sockets(self):
        return [path for path in (self.home / ".local/state/vault/sessions").iterdir()
                if path.is_socket()]

    def listens(self, path):
        with open("/proc/net/unix") as table:
            return str(path) in table.read()


class Limits(AllowWorld):
    def test_what_is_never_lifted(self):
        rules = """
            network_rule("web.test", decision = "forbidden", justification = "Not there.")
            path_rule("README", "write", "forbidden")"""
        self.shell("ln -s ~/.ssh link")
        for words in [("--host", "WEB.test.:80"), ("--write", "README"), ("--read", "~/.ssh/key"),
                      ("--read", "link/key"), ("--write", "~/.ssh"), ("--write", "rules.star"),
                      ("--write", "~/policy.star"), ("--write", "~/.config/vault/more.star"),
                      ("--read", "~/.local/state/vault/trust"), ("--write", self.program)]:
            done = self.allow("--write", "~/outside", *words, rules=rules, status=NOT_ALLOWED)
            self.assertIn("it is forbidden by", done.stderr)
        self.assertEqual(self.works("echo > ~/outside/new", rules=rules), [False])

    def test_a_wide_allowance_leaves_the_protections_inside_it(self):
        self.allow("--write", self.root)
        self.assertEqual(self.works("echo > ~/new", "cat ~/.ssh/key", "echo >> ~/policy.star",
                                    f"rm {self.program}"), [True, False, False, False])

    def test_a_later_restriction_or_link_outranks_it(self):
        self.write("notes/key", "mine")
        self.allow("--host", "web.test:80", "--write", "notes")
        self.shell("rm -r notes; ln -s ~/.ssh notes")
        self.assertEqual(self.works(fetch("web.test"), "cat notes/key", "cat ~/.ssh/key",
                                    rules='network_rule("*.test", decision = "forbidden")'),
                         [False] * 3)

    def test_no_confined_program_can_run_it(self):
        done = self.sandboxed("vaultc allow --session one --write ~/outside", flags=self.one,
                              status=ERROR)
        self.assertIn("a confined program cannot", done.stderr)
        self.assertEqual(self.works("echo > ~/outside/new"), [False])

    def test_bad_arguments(self):
        for words in [(), ("--host", "web.test"), ("--host", "*:80"), ("--publish", "0"),
                      ("--read", ""), ("--write", "a\nb")]:
            self.allow(*words, status=ERROR)
        self.vaultc("allow", "--host", "web.test:80", status=ERROR)
        self.assertEqual(self.json("session", "list")["sessions"], [])


class Refusals(AllowWorld):
    def test_the_command_in_the_message_lifts_the_refusal(self):
        self.shell("mkdir ~/'odd $name'")
        for script, rules in [("curl -fsS http://web.test:8080/", ""),
                              ("curl -fsS http://other.test/", 'network_rule("six.test")'),
                              ("touch ~/'odd $name/new'", ""), ("echo > .git/hooks/new", "")]:
            line = [*self.run_line(rules, self.one)[1:-1], "--shell", script]
            refused = self.vaultc(*line, status=None)
            self.assertNotEqual(refused.returncode, 0, script)
            self.shell(re.search(r"run `(vaultc allow .*?)`", refused.stderr)[1])
            self.vaultc(*line)

    def test_nothing_is_offered_that_would_be_refused(self):
        rules = 'network_rule("web.test", decision = "forbidden")'
        script = f"{fetch('web.test')} || echo >> ~/policy.star || true"
        done = self.sandboxed(script, rules, self.one)
        self.assertEqual(done.stderr.count("vaultc: refused"), 2, done.stderr)
        by_text = self.vaultc(*self.run_line(rules, self.one)[1:-1], "--shell",
                              "cat < ~/.ssh/key", status=REFUSED)
        alone = self.sandboxed("touch ~/outside/new || true")
        for text in done.stderr, by_text.stderr, alone.stderr:
            self.assertIn("refused", text)
            self.assertNotIn("vaultc allow", text)
            self.assertNotIn(SECRET, text)


also_as_ordinary_user(globals())
unittest.main()
