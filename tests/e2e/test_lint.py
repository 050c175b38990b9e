"""`lint`, `--fix`, `diff` and the pre-commit hooks. test_docs.py produces each lint code."""

import json
import unittest

from support.world import BUILT, CLEAN, DIFFERENT, FINDINGS, ROOT, SAME, SECRET, World

COMMITTED, REJECTED = 0, 1


class Review(World):
    def policy(self, *rules, name="p.star"):
        return self.write(name, "".join(f"{rule}\n" for rule in rules)).name

    def findings(self, *rules):
        return self.json("lint", self.policy(*rules), status=None)["findings"]

    def finds(self, rules, *wanted):
        found = [(finding["line"], finding["code"]) for finding in self.findings(*rules)]
        self.assertEqual(found, list(wanted), rules)

    def fixed(self, *rules):
        self.vaultc("lint", self.policy(*rules), "--fix", status=None)
        return (self.work / "p.star").read_text().splitlines()

    def diff(self, old, new, status):
        files = self.policy(*old, name="old.star"), self.policy(*new, name="new.star")
        return self.json("diff", *files, status=status)

    def loosened(self, old, new):
        changes = self.diff(old, new, DIFFERENT)["other_changes"]
        return [(change["kind"], change["subject"]) for change in changes if change["looser"]]


class Lint(Review):
    def test_commands_cover_each_other_together(self):
        self.finds(['prefix_rule(["t", ["a", "b"]])',
                    'prefix_rule(["t", "a"], "prompt")',
                    'prefix_rule(["t", "b"], "forbidden")'], (1, "shadowed"))
        self.finds(['prefix_rule(["rm", "-rf"], "prompt")',
                    'prefix_rule(["rm", "-f", "-r"], "prompt")'], (2, "redundant"))

    def test_hosts_and_paths_cover_each_other(self):
        self.finds(['network_rule("a.b.test", port = [1, 2])',
                    'network_rule("*.test", None, "deny", port = 1)',
                    'network_rule("*.b.test", None, "prompt", port = 2)'], (1, "shadowed"))
        self.finds(['path_rule("~/a", "write")',
                    'path_rule("~/a/b", "write")',
                    'path_rule("~/c/d")',
                    'path_rule("~/c", "read", "deny")'], (2, "redundant"), (3, "shadowed"))
        self.finds(['network_rule("*.a.test", unless = ["b.test"])',
                    'path_rule("a", None, "deny", unless = ["b"])'],
                   (1, "idle-unless"), (2, "idle-unless"))

    def test_respelt_hazards_and_dead_rules(self):
        for words in '"/opt/bin/python3.12"', '"timeout", "30"', '"find", "src"', '"npx", "-y"':
            self.finds([f"prefix_rule([{words}])"], (1, "broad-allow"))
        self.finds(['prefix_rule(["git", "push"], "deny", unless = [["git"]])'], (1, "shadowed"))
        self.finds(['load("@std//postures.star", "cautious")',
                    "cautious()",
                    'prefix_rule(["rm", "-rf", "build"])'], (3, "shadowed"))

    def test_sound_policies_are_clean(self):
        self.finds([
            'prefix_rule(["git"])',
            'prefix_rule(["git", "push"], "forbidden", unless = [["git", "push", "--dry-run"]])',
            'prefix_rule(["git", "push", "--dry-run", "origin"], "prompt")',
            'exact_rule(["make"])',
            'prefix_rule(["make", "test"])',
            'prefix_rule(["npm", "run", "build"])',
            'prefix_rule(["curl"])',
            'network_rule("a.test")',
            'network_rule("*", decision = "forbidden")',
            'path_rule("~")',
            'path_rule("~/.ssh/config", "read")',
            'path_rule("/", "read")',
            'path_rule("/dev/kvm", "read")',
            'prefix_rule(["find"])  # vaultc: ignore[broad-allow]'],
            (10, "dangerous-grant"), (12, "dangerous-grant"))  # sound, and still worth a note

    def test_findings_are_the_same_among_many_rules(self):
        many = [f'prefix_rule(["git", "s{number}"], "prompt")' for number in range(150)]
        self.finds([*many,
                    'prefix_rule(["git", "s7", "x"])',
                    'prefix_rule(["git", "s8"], "prompt")',
                    'prefix_rule(["git", "push", "--force"], "deny")',
                    'prefix_rule(["git", "push", "-f"], "prompt")'],
                   (151, "shadowed"), (152, "redundant"), (154, "shadowed"))

    def test_an_example_shows_the_finding(self):
        [finding] = self.findings('prefix_rule(["python3"])')
        self.vaultc("check", "p.star", "--", *finding["example"])

    def test_a_secret_is_never_printed(self):
        token = "ghp_" + "a1" * 18
        self.write("p.star", f'prefix_rule(["curl", "-H", "{token}"])\n' * 2)
        for style in "text", "json", "sarif":
            output = self.vaultc("lint", "p.star", "--format", style, status=FINDINGS).stdout
            self.assertTrue("secret" in output and token not in output, output)
        [location] = json.loads(output)["runs"][0]["results"][1]["locations"]
        self.assertEqual(location["physicalLocation"]["region"]["startLine"], 2)
        self.write("p.star", f'prefix_rule(["curl"], "{token}")')
        self.assertNotIn(token, self.vaultc("lint", "p.star", status=FINDINGS).stdout)

    def test_every_file_is_reported(self):
        files = [self.write(name, "prefix_rule(").name for name in ("a.star", "b.star")]
        findings = self.json("lint", *files, status=FINDINGS)["findings"]
        self.assertEqual([finding["file"] for finding in findings], files)

    def test_fix_keeps_everything_else(self):
        kept = '\ufeff# top\r\nprefix_rule(["ls"])\r\n\r\n'
        idle = 'prefix_rule(\r\n  ["ls", "-l"],\r\n)\r\nprefix_rule(["ls"])  # why\r\n'
        path = self.write("p.star", (kept + idle).encode())
        path.chmod(0o640)
        for _ in range(2):
            self.vaultc("lint", "p.star", "--fix", status=CLEAN)
            self.assertEqual(path.read_bytes(), (kept + "# why\r\n").encode())
            self.assertEqual(path.stat().st_mode & 0o777, 0o640)

    def test_pre_commit(self):
        self.write("~/hooks/.pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
        revision = self.shell("""
            cd ~/hooks; git init -q; git add .; git commit -qm hooks; git rev-parse HEAD""").strip()
        source = {"repo": f"file://{self.home}/hooks", "rev": revision,
                  "hooks": [{"id": "vaultc-lint"}, {"id": "vaultc-test"}]}
        self.write(".pre-commit-config.yaml", json.dumps({"repos": [source]}))
        self.env["PATH"] = f"{BUILT.parent}:/usr/bin:/bin"
        self.shell("pre-commit install")
        for policy, status in [('prefix_rule(["bash"])', REJECTED),
                               ('def test_it(): assert_command("rm x", "allow")', REJECTED),
                               ('prefix_rule(["make"])', COMMITTED)]:
            self.write("rules.star", policy)
            self.call("sh", "-c", "git add . && git commit -qm policy", status=status)


def deny(path, more=""):
    return f'path_rule("{path}", None, "deny"{more})'


class Links(Review):
    """A rule follows the links in its own path, so a wider rule may not stand in for it."""

    def setUp(self):
        super().setUp()
        self.outside = self.home / "outside"
        self.shell("mkdir -p conf/deep ~/tools")

    def test_a_restriction_through_a_link_is_not_idle(self):
        self.shell("ln -s ~/outside/file conf/last; ln -s ~/outside conf/deep/middle")
        self.env["PLACE"] = str(self.work / "conf")
        for wide, narrow in [("conf", "conf/last"), ("conf", "conf/deep/middle/file"),
                             ("conf", "conf/l*"), ("conf", "conf/deep/middle/f*"),
                             ("$PLACE", "$PLACE/last")]:
            rules = [deny(wide), deny(narrow)]
            with self.subTest(narrow):
                self.finds(rules)
                self.assertEqual(self.fixed(*rules), rules)
                [place] = [path for kind, path in self.loosened(rules, rules[:1]) if kind == "read"]
                self.assertTrue(place.startswith(f"{self.outside}/f"), place)

    def test_a_grant_through_a_link_is_not_idle(self):
        self.shell("ln -s ~/outside ~/tools/cache")
        grant = 'path_rule("~/tools/cache", "write")'
        self.finds([deny("~/tools"), grant])
        self.assertIn(("write", str(self.outside)),
                      self.loosened([deny("~/tools")], [deny("~/tools"), grant]))

    def test_an_exception_through_a_link_is_not_idle(self):
        self.shell("ln -s ~/project/conf/deep ~/tools/open")
        self.finds([deny("~/project/conf", ', unless = ["~/tools/open"]')])

    def test_diff_sees_what_a_variable_names(self):
        self.env["PLACE"] = str(self.home / ".ssh")
        self.assertIn(("read", self.env["PLACE"]), self.loosened([], ['path_rule("$PLACE")']))

    def test_diff_follows_links_during_a_command(self):
        self.shell("ln -s ~/outside/file conf/last")
        for others in [], [deny(f"other{number}") for number in range(70)]:
            kept = [*others, deny("conf")]
            self.assertIn(("read", f"{self.outside}/file"),
                          self.loosened([*kept, deny("conf/last", ', when = ["npm"]')], kept))

    def test_fix_keeps_a_rule_whose_path_may_become_a_link(self):
        rules = ['defaults(command = "allow")', deny("conf"), deny("conf/later")]
        self.finds(rules, (3, "redundant"))
        self.assertEqual(self.fixed(*rules), rules)
        target = self.write("~/outside/later", SECRET)
        self.shell(f"ln -s {target} conf/later")
        self.assertIn(SECRET, self.shell(f"cat {target}"))
        confined = self.vaultc("run", "p.star", "--", "cat", target, status=None)
        self.assertNotIn(SECRET, confined.stdout)

    def test_fix_keeps_a_rule_that_an_exception_may_come_to_reach(self):
        rules = [deny("conf", ', unless = ["~/tools/open"]'),
                 'path_rule("conf", "read", "deny")']
        self.assertEqual(self.fixed(*rules), rules)

    def test_fix_removes_a_rule_on_the_same_path(self):
        rules = [deny("conf"), deny("conf"), 'path_rule("conf/", "read", "deny")']
        self.assertEqual(self.fixed(*rules), rules[:1])


class Diff(Review):
    def test_it_compares_meaning(self):
        self.diff(['prefix_rule(["git", ["log", "show"]])',
                   'prefix_rule(["rm", "-rf"], "deny")',
                   'network_rule("A.test", port = "1-2")'],
                  ['prefix_rule(["rm", "-fr"], "forbidden")',
                   'prefix_rule(["git", "show"])',
                   'prefix_rule(["git", "log"])',
                   'network_rule("a.test.", port = [1, 2])'], SAME)

    def test_each_example_is_decided_as_it_says(self):
        changes = self.diff(['prefix_rule(["ls"])', 'prefix_rule(["git", "push"], "deny")'],
                            ['prefix_rule(["git"])'], DIFFERENT)["changes"]
        self.assertEqual([change["looser"] for change in changes], [True, True, False])
        for change in changes:
            for side in "old", "new":
                verdict = self.json("check", f"{side}.star", "--", *change["argv"], status=None)
                self.assertEqual(verdict["decision"], change[side])

    def test_it_sees_every_kind_of_rule(self):
        for rule, kind in [('network_rule("a.test", when = ["npm"])', "host"),
                           ('path_rule("~/x", "write")', "write"),
                           ('path_rule("**/.env", None, "deny")', "read"),
                           ('env_rule("A_TOKEN")', "variable"),
                           ('env_rule("A_TOKEN", when = ["npm"])', "variable"),
                           ('syscall_rule("ptrace")', "syscall"),
                           ('defaults(sandbox = "read-only")', "write"),
                           ("defaults(read_outside = False)", "read"),
                           ('defaults(unlisted_syscall = "kill")', "default")]:
            changes = self.diff([], [rule], DIFFERENT)["other_changes"]
            self.assertIn(kind, [change["kind"] for change in changes], rule)

    def test_commands_with_the_same_change_share_a_line(self):
        self.write("old.star", "")
        self.write("new.star", 'env_rule("A_TOKEN", when = ["npm"])\n'
                               'env_rule("A_TOKEN", when = ["yarn", "add"])')
        lines = self.vaultc("diff", "old.star", "new.star", status=DIFFERENT).stdout
        self.assertRegex(lines,
                         r"^looser .* A_TOKEN, during npm or yarn add: forbidden -> allow\n$")

    def test_a_lifted_restriction_counts_for_an_unchanged_conditional_grant(self):
        grant = 'path_rule("~/outside/sub", "write", when = ["make"])'
        self.write("old.star", grant + '\npath_rule("~/outside", "write", "forbidden")')
        self.write("new.star", grant)
        lines = self.vaultc("diff", "old.star", "new.star", status=DIFFERENT).stdout
        self.assertRegex(lines, r"^looser .*/outside/sub, during make: forbidden -> allow\n$")

    def test_it_never_guesses_same(self):
        result = self.diff(['prefix_rule(["t", regex("a+")])'],
                           ['prefix_rule(["t", regex("a{1,9}")])'], DIFFERENT)
        self.assertTrue(result["undecided"] and not result["same"])

    def test_a_block_matters_to_the_names_that_a_wider_rule_spares(self):
        rules = ['network_rule("a.test")',
                 'network_rule("*", None, "deny", unless = ["a.test"])',
                 'network_rule("198.51.100.0/24", None, "deny")']
        self.finds(rules)
        self.assertIn(("address-behind-name", "198.51.100.0:443"), self.loosened(rules, rules[:2]))

    def test_a_block_may_except_a_name(self):
        name = 'network_rule("a.test")'
        narrow = 'network_rule("198.51.100.0/24", None, "deny")'
        wide = 'network_rule("198.51.0.0/16", None, "deny", unless = ["a.test"])'
        self.finds([name, wide, narrow])
        self.assertIn(("address-behind-name", "198.51.100.0:443 as a.test"),
                      self.loosened([name, wide, narrow], [name, wide]))

    def test_a_name_may_except_a_block(self):
        rule = 'network_rule("a.test", unless = ["198.51.100.0/24"])'
        self.finds([rule])
        self.assertIn(("address-behind-name", "198.51.100.0:443 as a.test"),
                      self.loosened([rule], ['network_rule("a.test")']))

    def test_dropping_a_prompt_on_a_block_loosens_it_for_names(self):
        rules = ['network_rule("a.test")', 'network_rule("198.51.100.0/24", None, "prompt")']
        self.assertIn(("address-behind-name", "198.51.100.0:443"), self.loosened(rules, rules[:1]))


class ProjectFiles(Review):
    """A project's policy may not make these commands quote what the user hides."""

    def setUp(self):
        super().setUp()
        self.write("notes", f'fail("{SECRET}")\n')
        self.write("~/plain.star", "")

    def hide_notes(self):
        self.write("~/.config/vault/own.star", 'path_rule("notes", decision = "forbidden")\n')

    def quoting(self):
        plain, policy = self.home / "plain.star", self.work / "rules.star"
        runs = [self.vaultc(*words, status=None) for words in (
            ["lint"], ["lint", "rules.star"], ["lint", "--fix", "rules.star"], ["lint", "."],
            ["diff", plain, "rules.star"], ["diff", "rules.star", plain], ["test", "rules.star"])]
        runs.append(self.vaultc("lint", policy, cwd=self.home / "outside", status=None))
        return {SECRET in done.stdout + done.stderr for done in runs}

    def test_a_link_to_a_hidden_file(self):
        self.shell("ln -s notes rules.star")
        self.assertEqual(self.quoting(), {True})
        self.hide_notes()
        self.assertEqual(self.quoting(), {False})

    def test_a_load_of_a_hidden_file(self):
        self.write("rules.star", 'load("lib.star", "x")\n')
        self.write("lib.star", 'load("notes", "x")\n')
        self.assertEqual(self.quoting(), {True})
        self.hide_notes()
        self.assertEqual(self.quoting(), {False})

    def test_a_load_of_an_ordinary_file(self):
        self.hide_notes()
        self.write("lib.star", 'TOOLS = ["ls"]\n')
        self.finds(['load("lib.star", "TOOLS")', "prefix_rule(TOOLS)"])


class TrackedFiles(Review):
    HIDING = 'path_rule("**/.env", decision = "forbidden")'

    def test_a_hidden_file_is_reported_once_git_tracks_it(self):
        self.write("app/.env", "A=1\n")
        self.finds([self.HIDING])
        self.shell("git add app")
        self.finds([self.HIDING], (1, "hides-tracked"))
        self.assertIn("`app/.env`", self.findings(self.HIDING)[0]["message"])
        self.finds(['path_rule("**/.env", decision = "forbidden", unless = ["app/.env"])'])
        self.finds(['path_rule("**/.env", "write", "forbidden")'])
        self.finds([self.HIDING, 'path_rule(".git", decision = "forbidden")'])

    def test_nothing_that_the_repository_names_is_run(self):
        self.shell("git config core.fsmonitor 'touch ran; false'")
        self.finds(['path_rule("README", decision = "forbidden")'], (1, "hides-tracked"))
        self.assertFalse((self.work / "ran").exists())
        self.shell("git ls-files")
        self.assertTrue((self.work / "ran").exists())


class ScratchAndPorts(Review):
    SCRATCH, REAL = 'path_rule("~/outside", scratch = True)', 'path_rule("~/outside")'

    def test_a_scratch_rule_and_a_real_grant_do_not_cover_each_other(self):
        self.finds([self.SCRATCH, self.REAL])
        self.finds([self.SCRATCH, 'path_rule("~/outside/sub", when = ["make"])'])
        self.finds([self.SCRATCH, self.SCRATCH], (2, "redundant"))

    def test_a_scratch_write_lies_between_none_and_a_real_one(self):
        def writing(old, new):
            return [(change["old"], change["new"], change["looser"])
                    for change in self.diff(old, new, DIFFERENT)["other_changes"]]

        self.assertEqual(writing([], [self.SCRATCH]), [("forbidden", "scratch", True)])
        self.assertEqual(writing([self.SCRATCH], [self.REAL]), [("scratch", "allow", True)])
        self.assertEqual(writing([self.REAL], [self.SCRATCH]), [("allow", "scratch", False)])

    def test_a_published_port_is_looser(self):
        self.assertEqual(self.loosened([], ["publish_port(3000)"]), [("port", "3000")])
        self.assertEqual(self.loosened(["publish_port(3000)"], []), [])
        self.assertEqual(self.fixed("publish_port(3000)", "publish_port(3000)"),
                         ["publish_port(3000)"])


class CodexExport(Review):
    def test_only_reading_is_no_word_there(self):
        policy = self.policy('prefix_rule(["sed", "--only-reading"])',
                             'prefix_rule(["xxd", "--only-reading"], "prompt")',
                             "publish_port(3000)")
        done = self.vaultc("compile", policy, "--target", "codex", "--with-allows")
        self.assertEqual(done.stdout.splitlines()[1:],
                         ['prefix_rule(pattern = ["xxd"], decision = "prompt")'])


unittest.main()
