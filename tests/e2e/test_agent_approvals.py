"""What a hook's one question covers: hosts, `vaultc allow` and unconfined commands."""

import subprocess
import unittest

from network_mocks import PAGES, fetch
from support.hooks import HookWorld, reply_in
from support.world import SECRET, eventually


class Hosts(HookWorld):
    def setUp(self):
        super().setUp()
        PAGES["/r.git/info/refs?service=git-upload-pack"] = b""  # a repository with no branch

    def test_a_yes_lets_git_reach_its_remote_and_no_other_host(self):
        self.adopt()
        self.shell("git remote add origin http://web.test/r.git")
        reply = self.send("git fetch")
        self.assertEqual(reply.decision, "ask")
        self.assertIn("web.test:80", reply.reason)
        self.assertNotIn("vaultc:", self.bash(reply.command, status=None).stderr)

        reply = self.send("git fetch")
        self.shell("git remote set-url origin http://other.test/r.git")
        self.assertIn("send `vaultc allow --host other.test:80` as a whole command",
                      self.bash(reply.command, status=None).stderr)

    def test_the_remote_is_the_one_that_git_would_use(self):
        self.adopt('network_rule("known.test")')
        self.shell("""
            git remote add origin https://origin.test/r; git remote add up git@up.test:r
            git remote set-url --push origin https://push.test:8443/r
            git remote add short s:r; git config url.https://long.test/.insteadOf s:
            git remote add here ../r; git remote add known https://known.test/r
            git init -q inner; git -C inner remote add only https://inner.test/r""")
        for script, hosts in {
                "git pull --rebase": ["origin.test:443"],
                "git push -u origin main": ["push.test:8443"],
                "git fetch up main": ["up.test:22"],
                "git fetch short": ["long.test:443"],
                "git fetch --all": ["origin.test:443", "up.test:22", "long.test:443"],
                "git -C inner fetch": ["inner.test:443"],
                "cd inner && git fetch": ["inner.test:443"],
                "git fetch here": [], "git fetch known": [], "git status": []}.items():
            reply = self.send(script)
            shown = [word.rstrip(",.") for word in reply.reason.split() if ".test:" in word]
            self.assertEqual((reply.decision, shown), ("ask" if hosts else "allow", hosts), script)

    def test_a_name_that_leads_to_a_private_address_is_refused_with_the_way_forward(self):
        self.adopt('network_rule("inner.test", decision = "prompt")')
        script = "curl -fsS http://inner.test/"
        self.assertIn("`vaultc allow --host 127.0.0.2:80`", self.do(script, status=None).stderr)
        self.do("vaultc allow --host 127.0.0.2:80")
        self.assertEqual(self.do(script).stdout, "hello")

    def test_a_host_in_the_text(self):
        self.adopt('network_rule("*.test", decision = "prompt")')
        reply = self.send("curl -fsS http://web.test/")
        self.assertEqual((reply.decision, reply.reason.count("web.test:80")), ("ask", 1))
        self.assertEqual(self.bash(reply.command).stdout, "hello")

    def test_the_hosts_loopback_under_either_spelling(self):
        self.adopt('network_rule("localhost", port = 8080, decision = "prompt")')
        for host in "localhost", "127.0.0.1":
            self.assertEqual(self.do(f"curl -fsS http://{host}:8080/").stdout, "hello")
            self.write("get", f"curl -fsS http://{host}:8080/")
            self.assertEqual(self.do("sh get", status=None, conversation=host).stdout, "")
            self.do(f"vaultc allow --host {host}:8080", conversation=host)
            self.assertEqual(self.do("sh get", conversation=host).stdout, "hello")


class Allow(HookWorld):
    def test_it_asks_and_then_holds_for_that_conversation(self):
        self.adopt('network_rule("six.test")\ndefaults(sandbox = "read-only")')
        refused = self.send("curl -fsS http://web.test/")
        self.assertEqual(refused.decision, "deny")
        self.assertIn("`vaultc allow --host web.test:80`", refused.reason)
        writing = "claude", "Write", {"file_path": str(self.work / "README")}
        self.assertEqual(self.use(*writing).decision, "deny")

        asked = self.send("vaultc allow --host web.test:80 --write=README 2>&1")
        self.assertEqual(asked.decision, "ask")
        self.assertIn(f"connect to web.test:80, and write {self.work}/README", asked.reason)
        self.assertEqual(self.send(fetch("web.test")).decision, "deny")
        self.bash(asked.command)
        self.assertEqual(self.do("curl -fsS http://web.test/").stdout, "hello")
        self.assertIsNone(self.use(*writing).decision)
        self.assertEqual(self.send(fetch("web.test"), conversation="two").decision, "deny")

    def test_what_is_denied_without_a_question(self):
        self.adopt('network_rule("web.test", decision = "forbidden")')
        for script, reason in {
                "vaultc allow --host web.test:80": "forbidden by",
                "vaultc allow --read ~/.ssh": "credentials",
                "vaultc allow --write rules.star": "policy",
                "vaultc allow --read $X": "spelt out",
                "vaultc allow --read a --session other": "its own session",
                "vaultc allow": "takes",
                "vaultc allow --read a --home /": "takes only",
                "vaultc allow --host": "needs a value",
                "vaultc allow --read a; ls": "whole command",
                "env vaultc allow --read a": "whole command"}.items():
            reply = self.send(script)
            self.assertEqual(reply.decision, "deny", script)
            self.assertIn(reason, reply.reason)
        reply = self.send("vaultc allow --read a", permission_mode="bypassPermissions")
        self.assertEqual(reply.decision, "deny")
        self.adopt('prefix_rule(["vaultc", "allow"], "forbidden")')
        self.assertEqual(self.send("vaultc allow --read a").decision, "deny")


class Others(HookWorld):
    def test_an_unconfined_command(self):
        self.write("~/bin/crane", "#!/bin/sh\ncat ~/.ssh/key").chmod(0o755)
        self.env["PATH"] += f":{self.home}/bin"
        self.adopt('unconfined_rule(["crane"])')
        reply = self.send("crane lift")
        self.assertEqual(reply.decision, "ask")
        self.assertIn("unconfined", reply.reason)
        self.assertIn(SECRET, self.bash(reply.command).stdout)
        self.assertNotIn(SECRET, self.do("crane lift | cat").stdout)

    def test_the_session_ends_when_its_agent_exits(self):
        self.adopt()
        event = self.write("~/event", self.event("claude", "Bash", {"command": "true"}))
        # A script in a file, since a shell that is given one command line is only a go-between.
        hook = f"{self.program} hook claude --sandbox || exit 2"
        agent = self.write("~/agent", f"sh -c '{hook}' < {event}; read end")
        with subprocess.Popen(["sh", agent], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True, **self.process_options()) as process:
            self.bash(reply_in(process.stdout.readline()).command)
            self.assertEqual(len(self.sessions()), 1)
        eventually(lambda: not self.sessions(), "the session ended")


unittest.main()
