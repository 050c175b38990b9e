"""`@org//` modules, a locked machine, and reviewing a change. /etc here is a private copy."""

import json
import shutil
import unittest
from pathlib import Path

from support.world import (ALLOW, CLEAN, COMMAND_FAILED, DIFFERENT, ERROR, FINDINGS, FORBIDDEN,
                           PROMPT, REFUSED, ROOT, SAME, SECRET, World, own_network)

own_network("mount -n -t tmpfs -o mode=755 tmpfs /run; cp -a /etc /run/etc 2>/dev/null; "
            "rm -rf /run/etc/vault; mount -n --rbind /run/etc /etc",
            "rm -f /etc/hosts; "
            "printf '10.1.2.3 git.corp.test\\n198.51.100.7 web.test\\n' >/etc/hosts")

MACHINE = Path("/etc/vault")
USE_TEAM = 'load("@org//team.star", "team")\nteam()\n'


def team(rule):
    return f"def team():\n    {rule}\n"


class Machine(World):
    def setUp(self):
        super().setUp()
        self.addCleanup(shutil.rmtree, MACHINE, ignore_errors=True)

    def install(self, name, text):
        (MACHINE / name).parent.mkdir(parents=True, exist_ok=True)
        (MACHINE / name).write_text(text)

    def decision(self, command, *words):
        return self.vaultc("check", *words, "--", *command.split(), status=None).returncode


class Modules(Machine):
    def test_the_machine_s_come_before_the_user_s(self):
        self.write("p.star", USE_TEAM)
        self.assertIn("there is no `team.star` in /etc/vault/lib or",
                      self.vaultc("check", "p.star", "--", "x", status=ERROR).stderr)
        self.write("~/.config/vault/lib/team.star", team('prefix_rule(["x"])'))
        self.assertEqual(self.decision("x", "p.star"), ALLOW)
        self.install("lib/team.star", 'load("parts/word.star", "WORD")\n'
                                      + team('prefix_rule([WORD], "forbidden")'))
        self.install("lib/parts/word.star", 'WORD = "x"')
        self.assertEqual(self.decision("x", "p.star"), FORBIDDEN)
        self.assertEqual(self.decision("x"), PROMPT)  # a module is no policy until it is loaded
        self.vaultc("lint", "p.star")

    def test_a_project_needs_trust_for_their_grants_but_not_for_their_changes(self):
        self.install("lib/team.star", team('prefix_rule(["x"]); prefix_rule(["y"], "forbidden")'))
        self.write("rules.star", USE_TEAM)
        self.assertEqual([self.decision("x"), self.decision("y")], [PROMPT, FORBIDDEN])
        self.vaultc("trust", "--yes")
        self.install("lib/team.star", team('prefix_rule([["x", "y"]])'))
        self.assertEqual(self.vaultc("check", "--", "y").stderr, "")

    def test_a_name_cannot_leave_the_library(self):
        self.install("lib/team.star", 'load("../secret.star", "x")')
        self.install("secret.star.txt", SECRET)
        self.write("~/.config/vault/lib/notes", SECRET)
        for name in "../secret.star", "/etc/vault/secret.star", "notes", "", "team.star":
            self.write("rules.star", f'load("@org//{name}", "x")')
            self.assertIn("[bad-load]", self.vaultc("check", "--", "ls", status=ERROR).stderr, name)


class Locked(Machine):
    def setUp(self):
        super().setUp()
        self.install("company.star", USE_TEAM + 'prefix_rule(["granted"])\n'
                                                'path_rule("~/outside", decision = "forbidden")')
        self.install("lib/team.star", team('prefix_rule(["touch"], "forbidden")'))
        self.write("mine.star", 'prefix_rule([["touch", "sh"]])\npath_rule("~/outside")')

    def lock(self, more=""):
        self.install("vault.toml", "locked = true\n" + more)

    def test_its_restrictions_join_a_named_policy_and_its_grants_do_not(self):
        read = ["run", "mine.star", "--", "sh", self.write("read.sh", "cat ~/outside/file")]
        self.assertEqual(self.decision("touch x", "mine.star"), ALLOW)
        self.vaultc(*read)
        self.lock()
        self.write("~/.config/vault/vault.toml", "locked = false")
        for words in ["mine.star"], ["mine.star", "--home", self.root], []:
            self.assertEqual(self.decision("touch x", *words), FORBIDDEN)
        self.vaultc("run", "mine.star", "--approved", "--", "touch", "x", status=REFUSED)
        self.vaultc(*read, status=COMMAND_FAILED)
        self.assertEqual([self.decision("granted", "mine.star"), self.decision("granted")],
                         [PROMPT, ALLOW])

    def test_a_module_that_both_load_keeps_its_grants(self):
        self.lock()
        self.install("lib/team.star", 'prefix_rule(["shared"])\n' + team("pass"))
        self.assertEqual(self.decision("shared", self.write("mine.star", USE_TEAM)), ALLOW)

    def test_a_user_s_module_never_stands_in(self):
        (MACHINE / "lib/team.star").unlink()
        self.write("~/.config/vault/lib/team.star", team("pass"))
        self.assertEqual(self.decision("ls"), ALLOW)
        self.lock()
        self.assertEqual([self.decision("ls"), self.decision("ls", "mine.star")], [ERROR, ERROR])

    def test_only_the_machine_lets_a_command_out_of_the_sandbox(self):
        rule = 'unconfined_rule(["sh", "read.sh"], "allow")\n'
        self.write("read.sh", "cat ~/outside/file")
        self.write("~/.config/vault/mine.star", rule + 'prefix_rule(["sh"])')
        named = self.home / ".config/vault/mine.star"
        self.vaultc("run", "--", "sh", "read.sh")
        self.lock()
        for words in [], [named]:
            self.vaultc("run", *words, "--", "sh", "read.sh", status=COMMAND_FAILED)
        self.install("more.star", rule)
        self.vaultc("run", "--", "sh", "read.sh")

    def test_its_audit_log_cannot_be_moved(self):
        self.lock(f'audit_log = "{self.root}/company.log"')
        self.write("~/.config/vault/vault.toml", 'audit_log = "~/mine.log"')
        for words in [], ["mine.star"]:
            self.vaultc("run", *words, "--", "touch", "x", status=REFUSED)
        self.assertFalse((self.home / "mine.log").exists())
        self.assertEqual(self.json("log", "--summary")["decisions"]["forbidden"], 2)

    def test_a_lock_that_would_not_hold_is_an_error(self):
        for text in 'locked = "yes"', "locked = tru":
            self.install("vault.toml", text)
            self.assertEqual(self.decision("touch x", "mine.star"), ERROR)
        self.install("vault.toml", "")
        self.write("~/.config/vault/vault.toml", "locked = true")
        done = self.vaultc("check", "--", "ls", status=ERROR)
        self.assertIn("only /etc/vault/vault.toml", done.stderr)


class Review(Machine):
    def commit(self):
        self.shell("git add -A; git commit -qm policy")

    def changes(self, *words):
        found = self.json("diff", *words, status=DIFFERENT)
        return [(" ".join(change["argv"]), change["new"]) for change in found["changes"]]

    def test_a_commit_with_the_files_that_it_loads(self):
        shutil.copytree(ROOT / "examples/team", self.work / "team")
        self.commit()
        self.vaultc("diff", "--rev", "HEAD", "team/rules.star", status=SAME)
        self.shell("""sed -i 's/"add", "commit"/"add", "stash"/' team/shared/team.star""")
        wanted = [("git stash", "allow"), ("git commit", "prompt")]
        for words in ["team/rules.star"], ["team"], ["--workspace", "team"]:
            self.assertEqual(self.changes("--rev", "HEAD", *words), wanted)
        self.assertEqual(self.json("diff", "--rev=main", "rules.star", cwd=self.work / "team",
                                   status=DIFFERENT)["changes"][0]["argv"], ["git", "stash"])

    def test_files_and_settings_that_come_and_go(self):
        self.write(".vault/gone.star", 'prefix_rule(["a"], "forbidden")')
        self.write("vault.toml", 'audit_log = "~/audit"')
        self.commit()
        self.shell("git rm -qr .vault vault.toml")
        self.write("rules.star", 'prefix_rule(["b"])')
        done = self.vaultc("diff", "--rev", "HEAD", status=DIFFERENT)
        self.assertEqual(done.stdout.splitlines(), [
            "looser   a: forbidden -> prompt", "looser   b: prompt -> allow",
            f"looser   setting audit_log: {self.home}/audit -> unset"])
        self.assertEqual(self.changes("--rev", "HEAD", "rules.star"), [("b", "allow")])

    def test_a_submodule_as_it_was(self):
        self.write("~/shared/team.star", team('prefix_rule(["a"])'))
        self.write("rules.star", 'load("shared/team.star", "team")\nteam()')
        self.shell("""(cd ~/shared; git init -q; git add .; git commit -qm first)
                      git -c protocol.file.allow=always submodule -q add ~/shared""")
        self.commit()
        self.shell("cd shared; sed -i 's/\"a\"/\"b\"/' team.star; git commit -qam second")
        self.assertEqual(self.changes("--rev", "HEAD"), [("b", "allow"), ("a", "prompt")])

    def test_a_commit_cannot_make_it_read_a_secret(self):
        self.shell("ln -s ~/.ssh/key rules.star")
        self.commit()
        self.shell("rm rules.star; touch rules.star")
        for words in [], ["rules.star"]:
            done = self.vaultc("diff", "--rev", "HEAD", *words, status=ERROR)
            self.assertNotIn(SECRET, done.stdout + done.stderr)
        for revision in "missing", "--all", "", "HEAD:README", "^HEAD", "HEAD~1..HEAD":
            done = self.vaultc("diff", "--rev", revision, status=ERROR)
            self.assertIn("finds no commit", done.stderr)

    def test_markdown_keeps_text_as_text(self):
        self.write("rules.star", """\
            prefix_rule(["a|b", "`<img>``", "x\\n# y"])
            prefix_rule(["ls"], "prompt")""")
        done = self.vaultc("diff", "--rev=HEAD", "--format=markdown", status=DIFFERENT)
        self.assertEqual(done.stdout, """\
**Policy:** 1 looser, 1 stricter.

| Change | What | Before | After |
|---|---|---|---|
| **looser** | ``` 'a\\|b' '`<img>``' 'x\\n# y' ``` | prompt | allow |
| stricter | ls | allow | prompt |
""")

    def test_examples_are_what_a_person_would_type(self):
        for name in "cautious", "permissive", "paranoid":
            self.write(f"{name}.star", f'load("@std//postures.star", "{name}")\n{name}()')
        self.write("open.star", 'load("@std//unix.star", "unix_read_only")\nunix_read_only()\n'
                                'prefix_rule([["uniq", "sed"]])')
        self.write("empty.star", "")
        for pair in "cautious permissive", "empty cautious", "cautious open", "permissive paranoid":
            for command, _ in self.changes(*(f"{name}.star" for name in pair.split())):
                self.assertNotRegex(command, r" --?$|0x|--only-reading|\bxx\b", pair)

    def test_logged_commands_are_decided_again(self):
        self.write("~/.config/vault/vault.toml", 'audit_log = "~/audit"')
        self.vaultc("diff", "--log", status=ERROR)
        for command in "git status", "git status", "ls", "make --token=made0up1made2up3":
            self.vaultc("run", "--", *command.split(), status=None)
        self.vaultc("run", "--", "git", "status", cwd=self.home / "outside", status=None)
        self.vaultc("diff", "--log", "--rev", "HEAD", status=SAME)
        self.write("rules.star", """\
            prefix_rule(["git"], "forbidden")
            prefix_rule([["make", "never"]])""")
        for words in ["--rev", "HEAD"], []:
            self.assertEqual(self.vaultc("diff", "--log", *words, status=DIFFERENT).stdout, """\
looser   make --token=[hidden]: prompt -> allow
stricter git status: allow -> forbidden (2 times)
2 of 3 in the log are decided differently
""")


class Notes(Machine):
    def test_dangerous_grants(self):
        dangerous = ['path_rule("~/.aws", "read")', 'path_rule("~/.ssh/id_ed25519", "read")',
                     'path_rule("$HOME/.netrc")', 'path_rule("/var/run/docker.sock", "connect")',
                     'path_rule("$XDG_RUNTIME_DIR/docker.sock", "connect")',
                     'path_rule("/run", "connect")', 'path_rule("~")', 'path_rule("~/**")',
                     'path_rule("/")', 'path_rule("~/.bashrc", "write")', 'path_rule("~/.config")',
                     'path_rule("~/.local/bin/tool", when = ["make"])', 'path_rule(".git/hooks")',
                     'path_rule("~/.vimrc")', 'path_rule("~/.config/nvim")',
                     'network_rule("*")', 'network_rule("*", port = 443)',
                     'network_rule("0.0.0.0/0")', 'unconfined_rule(["docker", "ps"], "allow")']
        harmless = ['path_rule("~/.aws", decision = "forbidden")', 'path_rule("~", scratch = True)',
                    'path_rule("~/.ssh/known_hosts", "read")', 'path_rule("~/.config/tool")',
                    'path_rule("~/.bashrc", "read")', 'network_rule("*", decision = "prompt")',
                    'unconfined_rule(["docker", "ps"])', 'load("@std//node.star", "node"); node()',
                    'network_rule("*")  # vaultc: ignore[dangerous-grant]']
        for rule in dangerous + harmless:
            findings = self.json("lint", self.write("p.star", rule), status=None)["findings"]
            notes = [each["severity"] for each in findings if each["code"] == "dangerous-grant"]
            self.assertEqual(notes, ["note"] * (rule in dangerous), rule)

    def test_a_note_fails_only_under_strict(self):
        self.write("rules.star", 'path_rule("~")')
        self.assertIn("note[dangerous-grant]", self.vaultc("lint", status=CLEAN).stdout)
        self.vaultc("lint", "--strict", status=FINDINGS)

    def test_sarif(self):
        self.write(".vault/a b.star", 'path_rule("~")\nprefix_rule(["find"])')
        self.write("rules.star", "(")
        done = self.vaultc("lint", "--format=sarif", cwd=self.work / ".vault", status=FINDINGS)
        [run] = json.loads(done.stdout)["runs"]
        self.assertEqual({result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
                          for result in run["results"]}, {"rules.star", ".vault/a%20b.star"})
        rules = run["tool"]["driver"]["rules"]
        self.assertEqual([rules[result["ruleIndex"]]["id"] for result in run["results"]],
                         [result["ruleId"] for result in run["results"]])
        for part in "shortDescription", "fullDescription", "help":
            self.assertEqual(len({rule[part]["text"] for rule in rules}), 3)

    def test_a_name_s_private_address(self):
        def checked(host, *rules, flags=()):
            policy = self.write("p.star", "\n".join(['network_rule("*")', *rules]))
            return self.vaultc("check", policy, "--host", host, *flags).stdout

        remedy = 'network_rule("10.1.2.3", port = 22)'
        self.assertIn(f"will need a rule of its own: {remedy}", checked("git.corp.test:22"))
        self.assertIn(json.dumps(remedy), checked("git.corp.test:22", flags=["--format=json"]))
        restriction = 'network_rule("10.0.0.0/8", decision = "forbidden")'
        self.assertIn("restricted by", checked("git.corp.test:22", restriction))
        self.assertIn("--resolve", checked("db.internal:5432"))
        for printed in checked("git.corp.test:22", remedy), checked("web.test:80"):
            self.assertNotIn("address", printed)


unittest.main()
