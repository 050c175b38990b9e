"""The command line: what each subcommand prints, and its exit codes."""

import json
import os
import resource
import unittest

from support.world import (ALLOW, ERROR, FORBIDDEN, NOT_ENFORCED, PROMPT, REFUSED, ROOT, SUCCESS,
                           TEST_FAILED, VAULTC_FAILED, World)

BAD_CODEX_FILE = 1

RULES = """\
prefix_rule(pattern=["ls"], decision="allowed")
exact_rule(pattern=["git", "push"], decision="forbidden", justification="Open a pull request.")
exact_rule(pattern=["npm", "install"], decision="prompt")
network_rule(host="api.github.com", port=443, decision="allowed")
network_rule(host="*", port="*", decision="deny")
"""


class Commands(World):
    def setUp(self):
        super().setUp()
        self.write("p.star", RULES)

    def test_check(self):
        for question, status in [
            ("-- ls -l", ALLOW),
            ("-- git push", FORBIDDEN),
            ("-- npm install", PROMPT),
            ("--host api.github.com:443", ALLOW),
            ("--host api.github.com:80", FORBIDDEN),
            ("--read ~/.ssh/key", FORBIDDEN),
            ("--read /etc/hosts", ALLOW),
            ("--write new", ALLOW),
            ("--write /etc/hosts", FORBIDDEN),
            ("--write p.star", FORBIDDEN),
            ("--write /tmp/x", ALLOW),
        ]:
            self.vaultc("check", "p.star", *question.split(), status=status)
        text = self.vaultc(
            "check", "p.star", "--shell", "ls '\x1b[2J'; git -C repo push", status=FORBIDDEN
        ).stdout
        self.assertIn("`git -C repo push` reads as `git push`, forbidden by p.star:2", text)
        self.assertIn("Open a pull request.", text)
        self.assertNotIn("\x1b", text)
        verdict = self.json("check", "p.star", "--", "git", "push", status=FORBIDDEN)
        self.assertEqual(
            (verdict["decision"], verdict["commands"][0]["reasons"][0]["line"]), ("forbidden", 2)
        )

    def test_batch_stays_in_step(self):
        lines = [
            '{"argv": ["ls", "é\\"\\\\"]}',
            "nonsense",
            '{"argv": []}',
            '{"shell": "git push"}\r',
        ]
        answers = self.vaultc(
            "check", "p.star", "--batch", stdin="\n".join(lines), status=ERROR
        ).stdout.splitlines()
        self.assertEqual(
            [json.loads(line).get("decision") for line in answers],
            ["allow", None, None, "forbidden"],
        )

    def test_bad_input_runs_nothing(self):
        self.write("bad.star", 'prefix_rule(["ls"], match = ["cat"])')
        for words, message in [
            ("missing.star", "missing.star: error[file]"),
            ("bad.star", "bad.star:1:21: error[example]"),
            ("p.star --fromat", "did you mean `--format`"),
        ]:
            self.assertIn(
                message, self.vaultc("check", *words.split(), "--", "ls", status=ERROR).stderr
            )
            self.vaultc("run", "--yes", *words.split(), "--", "touch", "ran", status=VAULTC_FAILED)
        self.assertFalse((self.work / "ran").exists())
        for words in (
            "",
            "chek",
            "check p.star",
            "compile p.star --target nowhere",
            "check p.star --host nameless",
            "lint missing.star",
            "diff p.star",
        ):
            self.vaultc(*words.split(), status=ERROR)

    def test_yes_is_no_answer_for_what_may_be_forbidden(self):
        self.vaultc("run", "p.star", "--yes", "--shell", "touch ran")
        self.vaultc("run", "p.star", "--yes", "--shell", "git $VERB", status=REFUSED)

    def test_home_is_never_an_implicit_workspace(self):
        self.vaultc(
            "check", self.work / "p.star", "--write", "new", cwd=self.home, status=FORBIDDEN
        )
        self.vaultc(
            "check", self.work / "p.star", "--workspace", ".", "--write", "new", cwd=self.home
        )

    def test_compile(self):
        for target in "plan", "landlock", "bwrap", "windows":
            first, second = (self.vaultc("compile", "p.star", "--target", target) for _ in range(2))
            self.assertEqual(first.stdout, second.stdout)
            self.assertTrue(json.loads(first.stdout))
            self.assertIn("p.star:4", first.stderr)
        self.write("calls.star", 'syscall_rule("link", "forbidden")')
        for target, status in (
            ("bwrap", SUCCESS),
            ("seatbelt", NOT_ENFORCED),
            ("windows", NOT_ENFORCED),
        ):
            self.vaultc("compile", "calls.star", "--target", target, "--strict", status=status)
        self.assertIn(
            "return errno 38",
            self.vaultc(
                "compile", "p.star", "--target", "seccomp", "--arch", "aarch64", "--format", "text"
            ).stdout,
        )

    def test_the_codex_target_and_execpolicy(self):
        self.vaultc("compile", "p.star", "--target", "codex", "-o", "out.rules")
        ask = lambda *words, **options: self.vaultc("execpolicy", "check", *words, **options).stdout
        self.assertEqual(ask("-r", "out.rules", "ls", "--pretty"), '{"matchedRules":[]}\n')
        self.assertEqual(
            ask("-r", "out.rules", "--resolve-host-executables", "/x/npm", "install", "y"),
            '{"matchedRules":[{"prefixRuleMatch":{"matchedPrefix":["npm","install"],'
            '"decision":"prompt","resolvedProgram":"/x/npm"}}],"decision":"prompt"}\n',
        )
        ask("-r", "missing", "ls", status=BAD_CODEX_FILE)
        ask("ls", status=ERROR)

    def test_load_is_confined(self):
        self.write("~/outside/m.star", "x = 1")
        self.write("lib/a.star", 'load("b.star", "b")\na = 1')
        self.write("lib/b.star", 'load("a.star", "a")\nb = 1')
        self.write("lib/once.star", 'print("once")\nitems = []')
        self.shell("ln -s ~/outside link")
        for text, message in [
            ('load("../outside/m.star", "x")', "bad-load"),
            ('load("link/m.star", "x")', "bad-load"),
            ('load("@std//private/base.star", "x")', "private"),
            ('load("lib/a.star", "a")', "lib/a.star -> lib/b.star -> lib/a.star"),
            ('load("lib/once.star", "items")\nitems.append(1)', "frozen"),
        ]:
            self.assertIn(
                message, self.vaultc("eval", self.write("m.star", text).name, status=ERROR).stderr
            )
        self.write(
            "m.star", 'load("lib/once.star", "items")\nload("./lib/once.star", again = "items")'
        )
        self.assertEqual(self.vaultc("eval", "m.star").stdout, "once\n")

    @unittest.skipIf("VAULTC_SANITIZED" in os.environ, "ASan reserves more than the cap allows")
    def test_hostile_policies_are_refused_in_bounded_memory(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        shared = "x = (1,)\ny = (1,)\nfor _ in range(99):\n  x = (x, x)\n  y = (y, y)\n"
        deep = "x = []\ny = []\nfor _ in range(200000):\n  x = [x]\n  y = [y]\n"
        for text in [
            "x = " + "[" * 50000,
            "x = 1" + " + 1" * 50000,
            "x = " + "-" * 50000 + "1",
            "x = " + "lambda: " * 50000 + "1",
            "x = []" + "[:]" * 50000,
            "x = " + "1 if 1 else " * 50000 + "1",
            "for i in range(1 << 60): pass",
            "def f(): f()\nf()",
            'x = "x" * (1 << 40)',
            "x = list(range(1 << 40))",
            "x = 2\nfor _ in range(99): x *= x",
            "x = 1 << (1 << 40)",
            'x = "x"\nfor _ in range(99): x += x',
            "x = [[i] for i in range(1 << 30)]",
            shared + "str(x)",
            shared + "x == y",
            shared + "{x: 1}",
            deep + "str(x)",
            deep + "x == y",
            'x = "a" * 9999999\nfor _ in range(999999): prefix_rule([x])',
            'for _ in range(999999): prefix_rule(["a"])',
            'x = "a" * 9999999\nx.find("a" * 99999 + "b")',
            'x = "a" * 99999\nx.replace("a", x)',
            "x = {i: i for i in range(1 << 30)}",
            'for i in range(999999): regex("(a{1,30}){1,30}%d" % i)',
            "x = [" + "1," * 3000000 + "]",
            "x = 1\n" * 4000000,
            "x = 1 << 60000\nfor _ in range(1 << 40): x // 3",
        ]:
            with self.subTest(text[:60]):
                error = self.vaultc(
                    "eval", self.write("m.star", text).name, status=ERROR, preexec_fn=cap
                ).stderr
                self.assertRegex(error, r"^m.star:\d+:\d+: error\[limit\]")
                self.assertLess(len(error), 2000)
        self.vaultc("eval", self.write("m.star", deep + "x = None"), preexec_fn=cap)
        self.vaultc(
            "check",
            self.write(
                "m.star", "".join(f'prefix_rule(["tool{n}", "run"])\n' for n in range(100000))
            ),
            "--",
            "tool99999",
            "run",
            preexec_fn=cap,
        )

    def test_policy_tests(self):
        self.write(
            "t.star",
            RULES + 'def test_good(): assert_command("ls", "allow")\n'
            'def test_bad(): assert_script("git push", "allow")\n',
        )
        result = self.json("test", "t.star", status=TEST_FAILED)
        self.assertEqual(
            (result["passed"], result["failed"], [rule["line"] for rule in result["unreached"]]),
            (1, 1, [3, 4, 5]),
        )
        for policy in [
            *ROOT.glob("examples/*.star"),
            ROOT / "examples/team",
            *ROOT.glob("tests/stdlib/*.star"),
        ]:
            result = self.json("test", policy)
            self.assertTrue(result["passed"] and not result["unreached"], (policy, result))
        self.vaultc(
            "lint",
            ROOT / "examples",
            ROOT / "examples/team",
            *(path for path in ROOT.glob("stdlib/*.star") if "private/" not in path.read_text()),
            ROOT / "tests/stdlib",
        )

    def test_every_help_has_an_example(self):
        for line in self.vaultc("--help").stdout.split("\n\n")[2].splitlines():
            self.assertIn(
                f"Example:\n  vaultc {line.split()[0]}",
                self.vaultc(line.split()[0], "--help").stdout,
            )


unittest.main()
