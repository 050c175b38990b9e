"""What a project's policy may read, and what holds between an edit and the next `vaultc trust`."""

import json
import os
import unittest

from support.world import (ALLOW, ERROR, FORBIDDEN, IS_ROOT, NOT_ACCEPTED, PROMPT, REFUSED, SECRET,
                           World)

PERMISSIVE = 'load("@std//postures.star", "permissive")\npermissive()\n'
NO_LISTING = 'prefix_rule(["ls"], "forbidden")\n'
MAKE = 'prefix_rule(["make"])\n'


def leak(name):
    return f'load("{name}", "KEY")\nprint(KEY)\n'


class Project(World):
    def trust(self, **options):
        return self.vaultc("trust", "--yes", **options).stdout

    def decides(self, question, status, **options):
        words = question.split() if question.startswith("-") else ["--", *question.split()]
        return self.vaultc("check", *words, status=status, **options)

    def event(self, command):
        return json.dumps(
            {"cwd": str(self.work), "tool_name": "Bash", "tool_input": {"command": command}})


class Reading(Project):
    def setUp(self):
        super().setUp()
        self.secret = f'KEY = "{SECRET}"\n'

    def outputs(self, commands):
        return [self.vaultc(*words.split(), stdin=self.event("ls"), status=None)
                for words in commands]

    def assert_unread(self, commands=("check -- ls", "test", "trust", "hook claude", "run -- ls")):
        for done in self.outputs(commands):
            self.assertNotIn(SECRET, done.stdout + done.stderr, done.args)
            self.assertIn("hidden-file", done.stderr, done.args)

    def assert_read(self, command="check -- ls"):
        [done] = self.outputs([command])
        self.assertIn(SECRET, done.stdout + done.stderr)

    def hide(self, rule):
        self.write("~/.config/vault/mine.star", rule)

    def test_each_kind_of_rule_hides(self):
        self.env["PRIVATE"] = str(self.work / "conf")
        self.write("conf/.env", self.secret)
        self.write("rules.star", leak("conf/.env"))
        self.assert_read()
        for rule in ['"**/.env", decision = "forbidden"', '"conf", "read", "prompt"',
                     '"$PRIVATE/.env", decision = "forbidden"',
                     '"~/project/conf", decision = "forbidden"',
                     '"conf", decision = "forbidden", when = ["npm"]']:
            with self.subTest(rule):
                self.hide(f"path_rule({rule})")
                self.assert_unread()
        self.hide('path_rule("conf", "write", "forbidden")')
        self.assert_read()

    def test_other_names_are_hidden_too(self):
        self.write("rules.star", leak("other"))
        for script in ["mv text .env; ln -s .env other", "mv text .env; ln .env other",
                       "mv text other; ln -s other .env", "mv text other; ln other ~/.ssh/deploy"]:
            with self.subTest(script):
                self.write("text", self.secret)
                self.shell(f"rm -f .env other; {script}")
                self.hide('path_rule("**/.env", decision = "forbidden")')
                self.assert_unread()
        self.shell("rm ~/.ssh/deploy; ln other harmless")
        self.assert_read()

    def test_the_usual_files_cannot_stand_for_a_secret(self):
        self.shell("mkdir .vault")
        for name in "rules.star", "vault.toml", ".vault/a.star":
            os.link(self.home / ".ssh/key", self.work / name)
            self.assert_unread(["test", "trust"])
            (self.work / name).unlink()

    def test_settings_cannot_name_a_secret(self):
        self.shell("ln -s ~/.ssh keys")
        for name in "~/.ssh/key", "~/.ssh", "keys/key", "/proc/self/environ":
            self.write("vault.toml", f'policies = ["{name}"]')
            self.assert_unread(["test", "trust"])

    def test_an_agents_settings_cannot_stand_for_a_secret(self):
        self.write(".env", self.secret)
        self.shell("mkdir .claude; ln -s ../.env .claude/settings.json")
        self.assert_read("init --agent claude")
        self.hide('path_rule(".env", decision = "forbidden")')
        self.assert_unread(["init --agent claude"])

    def test_the_users_own_files_may_be_links(self):
        self.write("~/dotfiles/mine.star", NO_LISTING)
        self.shell("""mkdir ~/.config; ln -s ~/dotfiles ~/.config/vault
                      ln -s /dev/null ~/dotfiles/off.star""")
        self.decides("ls", FORBIDDEN)

    def test_a_trusted_project_is_held_to_it(self):
        self.write(".env", self.secret)
        self.write("rules.star", leak(".env"))
        self.trust()
        self.assert_read()
        self.hide('path_rule(".env", decision = "forbidden")')
        self.assert_unread()

    def test_an_edit_cannot_read_what_the_accepted_policy_hides(self):
        self.write(".env", self.secret)
        self.write("rules.star", 'path_rule(".env", decision = "forbidden")')
        self.trust()
        self.write("rules.star", 'load(".env", "KEY")\nfail(KEY)')
        self.assert_unread(["check -- ls", "test", "hook claude"])
        self.assert_read("trust")

    def test_only_trust_reads_outside_the_project(self):
        self.write("~/outside/team.star", f'print("{SECRET}")\n' + MAKE)
        self.write("vault.toml", 'policies = ["~/outside"]')
        self.assertIn("outside-project", self.vaultc("test", status=ERROR).stderr)
        self.assertNotIn(SECRET, self.decides("make", PROMPT).stderr)
        self.assertIn("outside/team.star", self.trust())
        self.assert_read("test")
        self.decides("make", ALLOW)
        self.write("~/outside/new.star", NO_LISTING)
        self.decides("ls", FORBIDDEN)


class Edits(Project):
    def test_each_decision_is_the_stricter(self):
        self.write("rules.star", MAKE + NO_LISTING + """
prefix_rule(["old"])
network_rule("old.test")
network_rule("both.test", when = ["make"])
network_rule("both.test", decision = "forbidden", port = 22, when = ["ssh"])
network_rule("both.test", when = ["ssh"])
path_rule("~/outside", decision = "forbidden")
host_executable("make", ["/old/make", "/both/make"])""")
        self.trust()
        self.write("rules.star", """
network_rule("new.test", when = ["curl"])
network_rule("both.test", when = ["ssh"])
network_rule("both.test", when = ["make"], justification = "Reworded.")
prefix_rule(["new"])
prefix_rule(["pwd"], "prompt")
path_rule("~/.ssh", "read")
host_executable("make", ["/new/make", "/both/make"])\n""" + MAKE)
        for question, status in {
            "make": ALLOW, "old": PROMPT, "new": PROMPT, "ls": FORBIDDEN, "pwd": PROMPT,
            "/both/make": ALLOW, "/old/make": PROMPT, "/new/make": PROMPT,
            "--host old.test:443": FORBIDDEN, "--host new.test:443 -- curl": FORBIDDEN,
            "--host both.test:22 -- make": ALLOW, "--host both.test:22 -- ssh": FORBIDDEN,
            "--host both.test:443 -- ssh": ALLOW,
            "--read ~/outside/file": FORBIDDEN, "--read ~/.ssh/key": FORBIDDEN,
        }.items():
            self.decides(question, status)
        self.assertIn("rules.star@trusted:2", self.decides("ls", FORBIDDEN).stdout)

    def test_a_posture_in_one_version_only(self):
        for accepted, edited in (PERMISSIVE, MAKE), (MAKE, PERMISSIVE):
            self.write("rules.star", accepted)
            self.trust()
            self.write("rules.star", edited)
            for command, status in ("make", ALLOW), ("pwd", ALLOW), ("other", PROMPT):
                self.decides(command, status)

    def test_variables_need_both_versions(self):
        self.env |= {"KEPT_TOKEN": "1", "OLD_TOKEN": "1", "NEW_TOKEN": "1", "PLAIN": "1"}
        shared = PERMISSIVE + 'env_rule("KEPT_TOKEN")\n'
        self.write("rules.star", shared + 'env_rule("OLD_TOKEN")\nenv_rule("PLAIN", "forbidden")')
        self.trust()
        self.write("rules.star", shared + 'env_rule("NEW_TOKEN")')
        passed = self.vaultc("run", "--", "env").stdout.split()
        self.assertEqual([entry for entry in passed if "TOKEN" in entry or "PLAIN" in entry],
                         ["KEPT_TOKEN=1"])

    def test_no_change_of_files_sheds_restrictions_or_the_log(self):
        self.write("vault.toml", 'policies = ["more/"]\naudit_log = "~/audit"')
        self.write("more/team.star", NO_LISTING)
        self.trust()
        self.shell("git add -A; git commit -qm policy")
        changes = ["touch rules.star", "echo '# note' >> more/team.star", "rm -r more",
                   "rm -r more vault.toml", "echo 'audit_log = \"~/other\"' > vault.toml",
                   "echo '<<<<<<<' >> vault.toml", "rm -r more; ln -s ~/outside more",
                   "rm more/team.star; mkfifo more/team.star", "ln -s ~/.ssh/key rules.star"]
        for count, change in enumerate(changes, 1):
            with self.subTest(change):
                self.shell(f"rm -rf more rules.star; git checkout -q .; {change}")
                done = self.vaultc("hook", "claude", stdin=self.event("ls"))
                self.assertIn('"deny"', done.stdout)
                self.assertEqual(len((self.home / "audit").read_text().splitlines()), count)
                self.decides("--write more/team.star", FORBIDDEN)

    def test_new_files_tighten_and_are_protected(self):
        self.write("rules.star", MAKE)
        self.trust()
        self.write(".vault/new.star", NO_LISTING + 'prefix_rule(["new"])')
        self.write("vault.toml", 'policies = ["more.star"]\nworkspace = "~/outside"')
        self.write("more.star", 'prefix_rule(["pwd"], "forbidden")')
        for question, status in {"make": ALLOW, "new": PROMPT, "ls": FORBIDDEN, "pwd": FORBIDDEN,
                                 "--write more.star": FORBIDDEN,
                                 "--write ~/outside/file": FORBIDDEN}.items():
            self.decides(question, status)

    def test_a_conflict_leaves_the_copy_alone(self):
        self.write("rules.star", MAKE + NO_LISTING)
        self.trust()
        self.write("rules.star", "<<<<<<< ours\n")
        self.assertRegex(self.decides("make", ALLOW).stderr, r"rules.star:1:1: warning\[")
        self.decides("ls", FORBIDDEN)
        self.vaultc("trust", "--yes", status=ERROR)

    def test_links_are_part_of_the_copy(self):
        self.write("policy/a.star", MAKE + NO_LISTING)
        self.write("policy/b.star", MAKE)
        self.shell("ln -s policy/a.star rules.star")
        self.trust()
        self.assertEqual(self.decides("make", ALLOW).stderr, "")
        self.shell("ln -sf policy/b.star rules.star; rm policy/a.star")
        self.decides("ls", FORBIDDEN)

    def test_trust_shows_only_the_difference(self):
        self.write("rules.star", MAKE + NO_LISTING)
        self.write(".vault/kept.star", 'prefix_rule(["tofu"])')
        self.write("vault.toml", 'audit_log = "~/audit"')
        self.trust()
        self.write("rules.star", MAKE)
        self.shell("rm vault.toml")
        shown = self.vaultc("trust", status=NOT_ACCEPTED).stderr.replace(f"{self.work}/", "")
        self.assertEqual(shown.splitlines()[:4], [
            "changed  rules.star", "removed  vault.toml", "setting  audit_log is no longer set",
            "looser   ls: forbidden -> allow"])
        self.assertNotRegex(shown, "make|tofu|kept")
        self.decides("ls", FORBIDDEN)
        self.shell("rm -r rules.star .vault")
        self.trust()
        self.assertEqual(self.decides("ls", ALLOW).stderr, "")


class Records(Project):
    def record(self):
        [path] = self.home.glob(".local/state/vault/trust/*")
        return path

    def trust_as_version_1(self, *names):
        self.trust()
        fields = [str(self.work)]
        for name in names:
            fields += [str(self.work / name), (self.work / name).read_text()]
        packed = "".join(f"{len(field)} {field}\n" for field in fields)
        self.record().write_text("vaultc trust 1\n" + packed)

    def test_version_1_gains_its_copy(self):
        self.write("policy/a.star", MAKE + NO_LISTING)
        self.shell("ln -s policy/a.star rules.star")
        self.trust_as_version_1("policy/a.star")
        self.assertEqual(self.decides("make", ALLOW).stderr, "")
        self.assertTrue(self.record().read_text().startswith("vaultc trust 2\n"))
        self.shell("rm rules.star")
        self.decides("ls", FORBIDDEN)

    def test_version_1_holds_after_an_edit(self):
        self.write("vault.toml", 'policies = ["more"]')
        self.write("more/team.star", MAKE + NO_LISTING)
        self.trust_as_version_1("more/team.star", "vault.toml")
        self.write("more/team.star", MAKE + 'prefix_rule(["new"])')
        for command, status in ("make", ALLOW), ("ls", FORBIDDEN), ("new", PROMPT):
            self.decides(command, status)
        self.assertTrue(self.record().read_text().startswith("vaultc trust 1\n"))

    def test_a_damaged_record_is_an_error_that_trust_mends(self):
        self.write("rules.star", MAKE)
        self.trust()
        whole = self.record().read_text()
        for text in "", whole[:-6], whole[:40], whole.replace("trust 2", "trust 3", 1):
            self.record().write_text(text)
            self.assertIn("bad-trust", self.decides("make", ERROR).stderr)
        self.trust()
        self.decides("make", ALLOW)

    def test_listed_work_trees_share_the_trust(self):
        self.write("~/team/shared.star", NO_LISTING)
        self.write("vault.toml", 'policies = ["../team"]')
        self.write("rules.star", MAKE)
        self.trust()
        self.shell("git add -A; git commit -qm policy; git worktree add -q ~/outside/second")
        second = self.home / "outside/second"
        self.assertEqual(self.decides("make", ALLOW, cwd=second).stderr, "")
        self.decides("ls", FORBIDDEN, cwd=second)
        for claim in ["cp ../outside/second/.git .", "ln -s ../outside/second/.git .",
                      "ln -s ../project/.git .", "echo 'gitdir: ../project/.git' > .git"]:
            self.shell(f"rm -rf ~/claim; mkdir ~/claim; cp rules.star ~/claim; cd ~/claim; {claim}")
            self.decides("make", PROMPT, cwd=self.home / "claim")
        self.vaultc("trust", "--revoke", cwd=second)
        self.decides("make", PROMPT)

    def test_a_visited_project_keeps_its_accepted_restrictions(self):
        self.write("vault.toml", 'policies = ["more.star"]')
        self.write("more.star", NO_LISTING)
        self.trust()
        for _ in range(2):
            self.vaultc("run", "--project", self.home / "outside", "--", "ls", status=REFUSED)
            self.write("more.star", "")

    def test_inside_a_sandbox_only_restrictions_apply(self):
        self.write("vault.toml", 'policies = ["more.star"]')
        self.write("more.star", MAKE + NO_LISTING)
        self.trust()
        self.decides("make", ALLOW)
        hidden = 'path_rule("~/.local/state/vault", decision = "forbidden")'
        script = f"""for name in make ls; do {self.program} check -- $name >&2 || echo $?; done
                     echo '{self.event("ls")}' | {self.program} hook claude || echo $?"""
        done = self.sandboxed(script, rules=hidden)
        self.assertEqual(list(map(int, done.stdout.split())), [PROMPT, FORBIDDEN, ERROR])
        self.assertIn("trust records cannot be read here", done.stderr)


class AuditLog(Project):
    def setUp(self):
        super().setUp()
        self.write("~/.config/vault/vault.toml", 'audit_log = "~/log/audit"')

    def test_a_full_disk_leaves_whole_lines(self):
        self.write("~/long", self.event("ls " + "x" * 3000))
        self.write("~/short", self.event("ls"))
        script = f"""
            mkdir ~/log; mount -t tmpfs -o size=4k none ~/log
            for size in long long short; do
              {self.program} hook claude < ~/$size > /dev/null && echo 0 || echo $?
            done > ~/statuses
            cat ~/log/audit"""
        user = [] if IS_ROOT else ["--map-root-user"]
        lines = self.call("unshare", "--mount", *user, "sh", "-ec", script).stdout.splitlines()
        statuses = (self.home / "statuses").read_text().split()
        self.assertEqual(list(map(int, statuses)), [ALLOW, ERROR, ALLOW])
        self.assertEqual([len(json.loads(line)["command"]) for line in lines], [3003, 2])

    def test_a_record_never_joins_half_a_line(self):
        log = self.write("~/log/audit", '{"version":1,"ti')
        self.vaultc("hook", "claude", stdin=self.event("ls"))
        half, whole = log.read_text().splitlines()
        self.assertEqual((half, json.loads(whole)["command"]), ('{"version":1,"ti', "ls"))


unittest.main()
