"""A test produces each code in the registry: here, in the golden errors, or in lint's table."""

import os
import re
import socket
import subprocess
import threading
import unittest
from contextlib import contextmanager

from support.world import IS_ROOT, ROOT, World, own_network

own_network()

POLICIES = {
    "bad-index": "[1][3]",
    "failed": 'fail("no")',
    "bad-example": 'prefix_rule(["ls"], match = [""])',
    "load-cycle": 'load("p.star", "x")',
    "limit": "x = " + "[" * 5000,
}
SETTINGS = {"bad-toml": "= 1", "bad-setting": "policies = 1", "unknown-setting": "colour = 1"}
TESTS = {"assertion": 'assert_command("ls", "forbidden")', "rule-in-test": 'prefix_rule(["ls"])'}


class Diagnostics(World):
    """`test_CODE` produces that code."""

    def says(self, code, *words, **options):
        done = self.vaultc(*words, status=None, **options)
        self.assertIn(f"[{code}]", done.stdout + done.stderr)

    def runs_into(self, code, *flags, rules="", **options):
        self.says(code, *self.run_line(rules, flags)[1:], "true", **options)

    @contextmanager
    def covered(self, program):
        subprocess.run(["mount", "--bind", "/dev/null", program], check=True)
        yield
        subprocess.run(["umount", program], check=True)

    def test_policies_settings_and_tests(self):
        for code, text in POLICIES.items():
            self.says(code, "check", self.write("p.star", text), "--", "ls")
        for code, body in TESTS.items():
            self.says(code, "test", self.write("p.star", f"def test_it():\n    {body}\n"))
        for code, text in SETTINGS.items():
            self.write("~/.config/vault/vault.toml", text)
            self.says(code, "check", "--", "ls")

    def test_frozen(self):
        self.write("shared.star", "ITEMS = []")
        self.write("p.star", 'load("shared.star", "ITEMS")\nITEMS.append(1)')
        self.says("frozen", "eval", "p.star")

    def test_hidden_file(self):
        self.write("vault.toml", 'policies = ["~/.ssh/key"]')
        self.says("hidden-file", "trust")
        self.write("vault.toml", "")
        self.write("~/.config/vault/mine.star", 'path_rule("**/.env", decision = "forbidden")')
        self.write(".env", 'KEY = "x"')
        self.says("hidden-file", "eval", self.write("rules.star", 'load(".env", "KEY")'))

    def test_outside_project(self):
        self.write("vault.toml", 'policies = ["~/outside/file"]')
        self.says("outside-project", "test")

    def test_bad_trust(self):
        self.write("rules.star", "")
        self.vaultc("trust", "--yes")
        for record in (self.home / ".local/state/vault/trust").iterdir():
            record.write_text("damaged")
        self.says("bad-trust", "check", "--", "ls")

    def test_usage(self):
        self.says("usage", "check")

    def test_file(self):
        self.says("file", "check", "missing.star", "--", "ls")

    def test_bad_json(self):
        self.says("bad-json", "check", "--batch", stdin="{")

    def test_bad_request(self):
        self.says("bad-request", "check", "--batch", stdin="{}")

    def test_bad_event(self):
        self.says("bad-event", "hook", "claude", stdin="[]")

    def test_bad_ticket(self):
        self.says("bad-ticket", "judged", "ls", "--ticket", "0" * 16)

    def test_bad_settings(self):
        self.write(".claude/settings.json", "[]")
        self.says("bad-settings", "init", "--agent", "claude")

    def test_no_home(self):
        self.env["HOME"] = "relative"
        self.says("no-home", "check", "--", "ls")

    def test_no_sandbox(self):
        self.runs_into("no-sandbox", "--without", "bwrap", "--without", "landlock")

    def test_no_network(self):
        self.runs_into("no-network", "--without", "bwrap", "--publish", "8000")

    def test_system(self):
        with socket.create_server(("127.0.0.1", 8000)):
            self.runs_into("system", "--publish", "8000")

    def test_stream(self):
        line = " ".join(map(str, self.run_line()))
        self.assertIn("[stream]", self.call("sh", "-c", f"{line} true < .", status=None).stderr)

    def test_sandbox(self):
        self.runs_into("sandbox", rules='path_rule("sub", decision = "forbidden")',
                       cwd=self.write("sub/deeper/x", "").parent)

    @unittest.skipUnless(IS_ROOT, "it mounts over a program")
    def test_no_getent(self):
        with self.covered("/usr/bin/getent"):
            self.runs_into("no-getent", rules='network_rule("web.test")')

    def test_checkpoint(self):
        self.says("checkpoint", "undo")

    def test_damaged_checkpoint(self):
        self.sandboxed("true", flags=["--checkpoint"])
        next(self.home.glob(".local/state/vault/checkpoints/*/list/1")).write_text("damaged")
        self.says("damaged-checkpoint", "undo")

    def test_session(self):
        with socket.create_server(("127.0.0.1", 8000)):
            self.runs_into("session", *self.session(), "--publish", "8000")

    def test_internal(self):
        path = self.write("~/.local/state/vault/sessions/x", "")
        path.unlink()
        with socket.socket(socket.AF_UNIX) as keeper:
            keeper.bind(str(path))
            keeper.listen()
            empty_welcome = bytes(8)
            threading.Thread(
                target=lambda: os.write(keeper.accept()[0].detach(), empty_welcome)).start()
            self.says("internal", "session", "list")

    def test_every_code_is_produced(self):
        source = (ROOT / "src/base/error_codes.cpp").read_text()
        registry = re.findall(r'return "([a-z-]+)"', source)
        golden = re.findall(r"error\[([a-z-]+)\]", (ROOT / "tests/golden/errors.txt").read_text())
        linted = re.findall(r"^\| `([a-z-]+)` \| `", (ROOT / "docs/lint.md").read_text(), re.M)
        here = [name[5:].replace("_", "-") for name in dir(self) if name.startswith("test_")]
        self.assertLessEqual({*golden, *linted}, set(registry))
        self.assertEqual(set(registry) - {*golden, *linted, *here, *POLICIES, *SETTINGS, *TESTS},
                         set())


unittest.main()
