"""Verdicts that depend on where and how a command would run."""

import json
import re
import unittest

from support.world import ALLOW, PROMPT, World

TOOLS = 'prefix_rule([["git", "echo", "a", "b", "sh", "curl", "wget", "ssh"]])\n'
ANYTHING = 'defaults(command = "allow")\n'


class Verdicts(World):
    rules = TOOLS

    def checked(self, *scripts):
        lines = "".join(json.dumps({"shell": script}) + "\n" for script in scripts)
        done = self.vaultc("check", self.write("~/p.star", self.rules), "--batch", stdin=lines)
        return [json.loads(line)["decision"] for line in done.stdout.splitlines()]

    def hooked(self, script, *flags):
        event = {"cwd": str(self.work), "tool_name": "Bash", "tool_input": {"command": script}}
        done = self.vaultc("hook", "claude", self.write("~/p.star", self.rules), *flags,
                           stdin=json.dumps(event))
        return json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"]


class TemporaryFolder(Verdicts):
    SPELLINGS = ["$TMPDIR/x", '"$TMPDIR/x"', '"${TMPDIR}"/x', "${TMPDIR:-/tmp}/x", "/tmp/x"]

    def test_each_spelling_is_allowed_confined_or_not(self):
        self.shell("mkdir ~/temporary")
        self.env["TMPDIR"] = str(self.home / "temporary")
        for path in self.SPELLINGS:
            self.assertEqual(self.hooked(f"echo > {path}"), "allow", path)
            self.assertEqual(self.hooked(f"echo > {path}", "--sandbox"), "allow", path)
        by_name = f"echo > {self.home}/temporary/x"
        self.assertEqual(self.hooked(by_name), "allow")
        self.assertEqual(self.hooked(by_name, "--sandbox"), "ask")

    def test_an_unset_variable_names_no_folder(self):
        self.assertEqual(self.checked("echo > $TMPDIR/x", "echo > ${TMPDIR:-/tmp}/x"),
                         ["prompt", "allow"])

    def test_the_variable_is_not_known_once_it_may_have_changed(self):
        self.rules = ANYTHING
        self.env["TMPDIR"] = "/tmp"
        changes = ["TMPDIR=~", "TMPDIR=1", "unset TMPDIR", "read TMPDIR", "export TMP''DIR=/etc",
                   "for TMPDIR in ~; do :; done", "eval TMPDIR=/etc"]
        scripts = [f"{change}; echo > $TMPDIR/x" for change in changes]
        scripts += ["env -u TMPDIR sh -c 'echo > $TMPDIR/x'", "echo > $TMPDIR/../x",
                    "echo > $TMPDIR/$x", "echo > $TMPDIRS/x"]
        self.assertEqual(self.checked(*scripts), ["prompt"] * len(scripts))

    def test_the_home_folder_is_never_temporary(self):
        self.env["TMPDIR"] = str(self.home)
        self.assertEqual(self.hooked("echo > $TMPDIR/x"), "ask")


class BareRepository(Verdicts):
    PAST_THE_GUARD = ["git --git-dir=vend log", "cd vend; git --bare log",
                      "env -u GIT_CONFIG_COUNT git -C vend log"]

    def setUp(self):
        super().setUp()
        self.shell("git init -q --bare vend")

    def test_only_a_launch_guards_against_one_that_git_comes_upon(self):
        self.assertEqual(self.checked("git -C vend log", "git log"), ["prompt", "allow"])
        self.assertEqual(self.hooked("git -C vend log"), "ask")
        self.assertEqual(self.hooked("git -C vend log", "--sandbox"), "allow")

    def test_one_that_is_named_asks_unless_any_program_may_run(self):
        self.rules += 'prefix_rule(["GIT_DIR=vend", "git"])\n'
        for script in [*self.PAST_THE_GUARD, "GIT_DIR=vend git log"]:
            self.assertEqual(self.hooked(script, "--sandbox"), "ask", script)
        self.rules = ANYTHING
        for script in self.PAST_THE_GUARD:
            self.assertEqual(self.hooked(script, "--sandbox"), "allow", script)


class MixedScripts(Verdicts):
    SCRATCH = 'path_rule("~/outside", scratch = True)\n'
    GRANT = 'path_rule("~/outside/a", when = ["a"])\n'

    def test_respelling_a_trusted_grant_does_not_end_the_question(self):
        self.write("rules.star", TOOLS + self.GRANT)
        self.vaultc("trust", "--yes")
        self.write("rules.star", TOOLS + self.GRANT.replace('["a"]', '[["a", "c"]]'))
        self.vaultc("check", "--shell", "a", status=ALLOW)
        self.vaultc("check", "--shell", "a; b", status=PROMPT)

    def test_a_grant_inside_a_scratch_folder_is_withheld_instead(self):
        for more, wanted in [
            ("", "prompt"),
            (self.SCRATCH, "allow"),
            (self.SCRATCH + 'path_rule("~/outsider", when = ["a"])', "prompt"),
            (self.SCRATCH + 'network_rule("a.test", when = ["a"])', "prompt"),
            ('path_rule("~/outside", scratch = True, when = ["b"])', "prompt"),
        ]:
            self.rules = TOOLS + self.GRANT + more
            self.assertEqual(self.checked("a; b"), [wanted], more)

    def test_a_redirection_into_a_scratch_folder_asks_only_where_it_would_last(self):
        self.rules += self.SCRATCH + 'path_rule("~/outside/kept", "write", "forbidden")\n'
        self.shell("ln -s ~/.gitconfig ~/outside/link")
        self.assertEqual(self.hooked("echo > ~/outside/new", "--sandbox"), "allow")
        self.assertEqual(self.hooked("echo > ~/outside/new"), "ask")
        self.assertEqual(self.hooked("echo > ~/outside/kept", "--sandbox"), "deny")
        self.assertNotEqual(self.hooked("echo > ~/outside/link", "--sandbox"), "allow")

    def test_an_edit_that_adds_the_scratch_folder_does_not_end_the_question(self):
        self.write("rules.star", TOOLS + self.GRANT)
        self.vaultc("trust", "--yes")
        self.write("rules.star", TOOLS + self.GRANT + self.SCRATCH)
        self.vaultc("check", "--shell", "a; b", status=PROMPT)


class ClientOptions(Verdicts):
    rules = TOOLS + 'network_rule("good.test")\n'

    def test_each_option_that_the_installed_program_lists(self):
        # Whether one takes a value is asked of the program. With no URL, it connects to nothing.
        for program, asking in ("curl", ["--help", "all"]), ("wget", ["--help"]):
            listed = re.findall(r"^ {1,7}(?:(-\S+), +)?(--[\w.-]+)",
                                self.call(program, *asking).stdout, re.MULTILINE)
            self.assertGreater(len(listed), 100)
            valued, plain = [], []
            for short, long in listed:
                complaint = self.call(program, long, status=None).stderr
                names = valued if re.search("requires (parameter|an arg)", complaint) else plain
                names += [f"{program} {name}" for name in (short, long) if name]
            with_value = self.checked(*(f"{start} good.test/x good.test" for start in valued))
            with_number = self.checked(*(f"{start} 2/s good.test" for start in valued))
            misread = [start for start, one, other in zip(valued, with_value, with_number)
                       if one != other and not re.search(r" (-x|--(url|doh-url|(pre)?proxy(1.0)?"
                                                         r"|socks\w+|socks5-hostname))$", start)]
            self.assertEqual(misread, [])
            decisions = self.checked(*(f"{start} bad.test" for start in plain))
            self.assertEqual(dict(zip(plain, decisions)), dict.fromkeys(plain, "forbidden"))

    def test_a_refusal_gives_the_rule_that_would_permit_it(self):
        done = self.vaultc("check", self.write("~/p.star", self.rules), "--", "curl",
                           "https://bad.test:8443/", status=None)
        self.assertIn('to permit it: network_rule("bad.test", port = 8443)', done.stdout)

    def test_what_may_be_an_unknown_options_value_only_asks(self):
        wanted = {"curl --made-up 2/s good.test": "prompt",
                  "curl --made-up good.test": "allow",
                  "curl --made-up=1 bad.test": "forbidden",
                  "curl --made-up good.test bad.test": "forbidden",
                  "ssh -Z word good.test": "prompt",
                  "ssh -Z good.test bad.test": "prompt",
                  "ssh -v bad.test": "forbidden",
                  "git clone --made-up word https://bad.test/x": "prompt",
                  "git clone -q https://bad.test/x": "forbidden"}
        self.assertEqual(dict(zip(wanted, self.checked(*wanted))), wanted)


unittest.main()
