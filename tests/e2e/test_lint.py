"""`lint`, `--fix`, `diff` and the pre-commit hooks. test_docs.py produces each lint code."""

import json
import unittest

from support.world import BUILT, ROOT, World


class Lint(World):
    def findings(self, text, *flags):
        return self.json("lint", self.write("p.star", text).name, *flags, status=None)["findings"]

    def codes(self, text):
        return [(finding["line"], finding["code"]) for finding in self.findings(text)]

    def test_rules_cover_each_other_together(self):
        self.assertEqual(self.codes('prefix_rule(["t", ["a", "b"]])\nprefix_rule(["t", "a"], "prompt")\nprefix_rule(["t", "b"], "forbidden")'), [(1, "shadowed")])
        self.assertEqual(self.codes('prefix_rule(["rm", "-rf"], "prompt")\nprefix_rule(["rm", "-f", "-r"], "prompt")'), [(2, "redundant")])
        self.assertEqual(self.codes('network_rule("a.b.test", port = [1, 2])\nnetwork_rule("*.test", None, "deny", port = 1)\nnetwork_rule("*.b.test", None, "prompt", port = 2)'), [(1, "shadowed")])
        self.assertEqual(self.codes('path_rule("~/a", "write")\npath_rule("~/a/b", "write")\npath_rule("~/c/d")\npath_rule("~/c", "read", "deny")'), [(2, "redundant"), (3, "shadowed")])
        self.assertEqual(self.codes('network_rule("*.a.test", unless = ["b.test"])\npath_rule("a", None, "deny", unless = ["b"])'), [(1, "idle-unless"), (2, "idle-unless")])

    def test_respelt_hazards_and_dead_rules(self):
        for rule in '["/opt/bin/python3.12"]', '["timeout", "30"]', '["find", "src"]', '["npx", "-y"]':
            self.assertEqual(self.codes(f"prefix_rule({rule})"), [(1, "broad-allow")], rule)
        self.assertEqual(self.codes('prefix_rule(["git", "push"], "deny", unless = [["git"]])'), [(1, "shadowed")])
        self.assertEqual(self.codes('load("@std//postures.star", "cautious")\ncautious()\nprefix_rule(["rm", "-rf", "build"])'), [(3, "shadowed")])

    def test_sound_policies_are_clean(self):
        self.assertEqual(self.codes("""\
            prefix_rule(["git"])
            prefix_rule(["git", "push"], "forbidden", unless = [["git", "push", "--dry-run"]])
            prefix_rule(["git", "push", "--dry-run", "origin"], "prompt")
            exact_rule(["make"])
            prefix_rule(["make", "test"])
            prefix_rule(["npm", "run", "build"])
            prefix_rule(["curl"])
            network_rule("a.test")
            network_rule("*", decision = "forbidden")
            path_rule("~")
            path_rule("~/.ssh/config", "read")
            prefix_rule(["find"])  # vaultc: ignore[broad-allow]"""), [])

    def test_an_example_shows_the_finding(self):
        [finding] = self.findings('prefix_rule(["python3"])')
        self.vaultc("check", "p.star", "--", *finding["example"])

    def test_a_secret_is_never_printed(self):
        token = "ghp_" + "a1" * 18
        self.write("p.star", f'prefix_rule(["curl", "-H", "{token}"])\n' * 2)
        for style in "text", "json", "sarif":
            output = self.vaultc("lint", "p.star", "--format", style, status=1).stdout
            self.assertTrue("secret" in output and token not in output, output)
        self.assertEqual(json.loads(output)["runs"][0]["results"][1]["locations"][0]["physicalLocation"]["region"]["startLine"], 2)
        self.write("p.star", f'prefix_rule(["curl"], "{token}")')
        self.assertNotIn(token, self.vaultc("lint", "p.star", status=1).stdout)

    def test_every_file_is_reported(self):
        files = [self.write(name, "prefix_rule(").name for name in ("a.star", "b.star")]
        self.assertEqual([finding["file"] for finding in self.json("lint", *files, status=1)["findings"]], files)

    def test_fix_keeps_everything_else(self):
        kept = '\ufeff# top\r\nprefix_rule(["ls"])\r\n\r\n'
        path = self.write("p.star", (kept + 'prefix_rule(\r\n  ["ls", "-l"],\r\n)\r\nprefix_rule(["ls"])  # why\r\n').encode())
        path.chmod(0o640)
        for _ in range(2):
            self.vaultc("lint", "p.star", "--fix")
            self.assertEqual((path.read_bytes(), path.stat().st_mode & 0o777), ((kept + "# why\r\n").encode(), 0o640))

    def diff(self, old, new, status):
        return self.json("diff", self.write("old.star", old), self.write("new.star", new), status=status)

    def test_diff_compares_meaning(self):
        self.diff('prefix_rule(["git", ["log", "show"]])\nprefix_rule(["rm", "-rf"], "deny")\nnetwork_rule("A.test", port = "1-2")',
                  'prefix_rule(["rm", "-fr"], "forbidden")\nprefix_rule(["git", "show"])\nprefix_rule(["git", "log"])\nnetwork_rule("a.test.", port = [1, 2])', 0)
        changes = self.diff('prefix_rule(["ls"])\nprefix_rule(["git", "push"], "deny")', 'prefix_rule(["git"])', 1)["changes"]
        self.assertEqual([change["looser"] for change in changes], [True, True, False])
        for change in changes:
            for side in "old", "new":
                self.assertEqual(self.json("check", f"{side}.star", "--", *change["argv"], status=None)["decision"], change[side])

    def test_diff_sees_every_kind_of_rule(self):
        for rule, kind in [('network_rule("a.test", when = ["npm"])', "host"), ('path_rule("~/x", "write")', "write"), ('path_rule("**/.env", None, "deny")', "read"),
                           ('env_rule("A_TOKEN")', "variable"), ('syscall_rule("ptrace")', "syscall"), ('defaults(sandbox = "read-only")', "write"),
                           ("defaults(read_outside = False)", "read"), ('defaults(unlisted_syscall = "kill")', "default")]:
            self.assertIn(kind, [change["kind"] for change in self.diff("", rule, 1)["other_changes"]], rule)

    def test_diff_never_guesses_same(self):
        result = self.diff('prefix_rule(["t", regex("a+")])', 'prefix_rule(["t", regex("a{1,9}")])', 1)
        self.assertTrue(result["undecided"] and not result["same"])

    def test_pre_commit(self):
        self.write("~/hooks/.pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
        revision = self.shell("cd ~/hooks; git init -q; git add .; git commit -qm hooks; git rev-parse HEAD").strip()
        self.write(".pre-commit-config.yaml", f"repos: [{{repo: 'file://{self.home}/hooks', rev: '{revision}', hooks: [{{id: vaultc-lint}}, {{id: vaultc-test}}]}}]")
        self.env["PATH"] = f"{BUILT.parent}:/usr/bin:/bin"
        self.shell("pre-commit install")
        for policy, status in ('prefix_rule(["bash"])', 1), ('def test_it(): assert_command("rm x", "allow")', 1), ('prefix_rule(["make"])', 0):
            self.write("rules.star", policy)
            self.call("sh", "-c", "git add . && git commit -qm policy", status=status)


unittest.main()
