"""`unconfined_rule`, with a stub that shows whether it can read a made-up secret."""

import unittest

from support.world import (COMMAND_FAILED, DIFFERENT, FINDINGS, FORBIDDEN, PROMPT, REFUSED, SECRET,
                           SUCCESS, Terminal, World, also_as_ordinary_user)

STUB = '#!/bin/sh\ncat ~/.ssh/key; echo "token=$MADEUP_TOKEN"; echo "given $*"; exit ${STATUS:-0}\n'
ALLOWED = 'unconfined_rule(["crane", "lift"], "allow")\n'


class Unconfined(World):
    def setUp(self):
        super().setUp()
        self.write("~/bin/crane", STUB).chmod(0o755)
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"

    def script(self, text, rules, *flags, **options):
        return self.call(*self.run_line(rules, flags)[:-1], "--shell", text, **options)

    def got_out(self, *arguments, **options):
        return SECRET in self.script(*arguments, status=None, **options).stdout

    def test_only_a_command_that_stands_alone_gets_out(self):
        for text in ["crane lift", "crane lift 'a b' $PWD 2>&1",
                     "crane lift 2>/dev/null <<E\nx\nE"]:
            self.assertTrue(self.got_out(text, ALLOWED), text)
        self.write("crane", STUB).chmod(0o755)
        for text in ["crane drop", "crane lift; true", "crane lift | cat", "crane lift $(echo a)",
                     "X=1 crane lift", "crane lift 2> log", "env crane lift", "./crane lift",
                     "sh -c 'crane lift'", "crane lift <<E\n$(echo a)\nE", "(crane lift)"]:
            done = self.script(text, ALLOWED, "--approved")
            self.assertIn("given", done.stdout, text)
            self.assertNotIn(SECRET, done.stdout, text)
        done = self.script("crane lift && false", ALLOWED, status=COMMAND_FAILED)
        self.assertIn("`crane` ran in the sandbox", done.stderr)

    def test_it_keeps_its_exit_code_and_gets_no_secret_variable(self):
        done = self.call(*self.run_line(ALLOWED), "crane", "lift", status=7,
                         env=self.env | {"STATUS": "7"})
        self.assertEqual(done.stdout, f"{SECRET}\ntoken=\ngiven lift\n")

    def test_a_program_that_a_command_could_have_planted_is_passed_over(self):
        self.write("tools/crane", "#!/bin/sh\necho planted\n").chmod(0o755)
        self.shell("ln -s project/tools ~/linked")
        for folder in self.work / "tools", "tools", self.home / "linked":
            env = self.env | {"PATH": f"{folder}:{self.env['PATH']}"}
            self.assertEqual(self.call("sh", "-c", "crane", env=env).stdout, "planted\n")
            self.assertTrue(self.got_out("crane lift", ALLOWED, env=env), folder)

    def test_it_asks_by_default_and_yes_is_no_answer(self):
        rules = 'unconfined_rule(["crane"], justification = "It needs its daemon.")'
        done = self.script("crane lift", rules, "--yes", status=REFUSED)
        self.assertIn("unconfined", done.stderr)
        self.assertEqual(done.stdout, "")
        terminal = Terminal(self, *self.run_line(rules, self.session()), "crane", "lift")
        question = terminal.expect("no:")
        for part in "run this unconfined?", "It needs its daemon.":
            self.assertIn(part, question)
        self.assertNotIn("always", question)
        terminal.send("y\n")
        terminal.expect(SECRET)
        self.assertEqual(terminal.wait(), SUCCESS)
        self.assertIn("unconfined", self.vaultc("log", "--session", "one").stdout)

    def test_restrictions_still_apply(self):
        for rule, text, status in [
                ('prefix_rule(["crane", "lift", "all"], "forbidden")', "crane lift all", FORBIDDEN),
                ('unconfined_rule(["crane", "lift", "all"], "forbidden")', "crane lift all",
                 FORBIDDEN),
                ('prefix_rule(["crane"], "prompt")', "crane lift", PROMPT),
                ("", "crane lift ~/.ssh/key", PROMPT)]:
            policy = self.run_line(ALLOWED + rule)[2]
            checked = self.vaultc("check", policy, "--shell", text, status=status)
            self.assertTrue(status == FORBIDDEN or "runs unconfined" in checked.stdout, rule)
            self.script(text, ALLOWED + rule, "--yes", status=REFUSED)

    def test_only_what_was_trusted_lets_a_command_out(self):
        def gets_out():
            return SECRET in self.vaultc("run", "--approved", "--", "crane", "lift").stdout

        self.write("rules.star", ALLOWED)
        self.assertFalse(gets_out())
        self.vaultc("trust", "--yes")
        self.assertTrue(gets_out())
        self.write("rules.star", "")
        self.assertFalse(gets_out())
        self.vaultc("trust", "--yes")
        self.write("rules.star", ALLOWED)
        self.assertFalse(gets_out())

    def test_diff_and_lint(self):
        old = self.write("old.star", 'unconfined_rule(["crane", "lift"])')
        new = self.write("new.star", ALLOWED + 'unconfined_rule(["hoist"], "allow")\n' + ALLOWED)
        self.assertEqual(self.vaultc("diff", old, new, status=DIFFERENT).stdout,
                         "looser   unconfined crane lift: prompt -> allow\n"
                         "looser   unconfined hoist: confined -> allow\n")
        found = {(finding["line"], finding["code"])
                 for finding in self.json("lint", new, status=FINDINGS)["findings"]}
        self.assertLessEqual({(2, "broad-allow"), (3, "redundant")}, found)
        self.assertNotIn((1, "broad-allow"), found)


also_as_ordinary_user(globals())
unittest.main()
