"""`vaultc fmt` on files, and `lint` on a file with several errors. The style has unit tests."""

import ast
import io
import json
import os
import re
import subprocess
import tokenize
import unittest
import warnings

from support.world import BUILT, COMMAND_FAILED, ERROR, FINDINGS, ROOT, SECRET, SUCCESS, World

UNFORMATTED = 1
UNTIDY, TIDY = "prefix_rule( ['ls'] ) # why\n", 'prefix_rule(["ls"])  # why\n'
MISTAKES = 'prefix_rule(["a" "b"])\nprefix_rule(["c"]\nprefix_rule([oops])\nx = = 1\n'


class Format(World):
    def test_a_file_keeps_its_mode_line_endings_and_link(self):
        path = self.write("real.star", b"\xef\xbb\xbf" + UNTIDY.replace("\n", "\r\n").encode())
        path.chmod(0o640)
        self.shell("ln -s real.star link.star")
        old = path.stat().st_ino
        self.assertEqual(self.vaultc("fmt", "--check", "link.star", status=UNFORMATTED).stdout,
                         "link.star is not formatted\n")
        self.assertEqual(path.stat().st_ino, old)
        self.vaultc("fmt", "link.star")
        self.assertEqual(path.read_bytes(), b"\xef\xbb\xbf" + TIDY.replace("\n", "\r\n").encode())
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertTrue((self.work / "link.star").is_symlink())
        new = path.stat().st_ino
        self.assertNotEqual(new, old)  # it was replaced whole
        self.vaultc("fmt", "link.star")
        self.assertEqual(path.stat().st_ino, new)

    def test_standard_input(self):
        for words in [], ["-"]:
            self.assertEqual(self.vaultc("fmt", *words, stdin=UNTIDY).stdout, TIDY)
            self.vaultc("fmt", "--check", *words, stdin=UNTIDY, status=UNFORMATTED)
            self.assertEqual(self.vaultc("fmt", "--check", *words, stdin=TIDY).stdout, "")
            self.assertEqual(self.vaultc("fmt", *words, stdin="(", status=ERROR).stdout, "")

    def test_with_no_file_and_no_input_it_takes_the_projects_policy(self):
        names = "rules.star", ".vault/a.rules", "other.star"
        paths = [self.write(name, UNTIDY) for name in names]
        done = self.vaultc("fmt", "--check", stdin="", status=UNFORMATTED)
        self.assertIn("rules.star", done.stdout)
        self.vaultc("fmt", stdin="")
        self.assertEqual(paths[0].read_text(), UNTIDY)
        subprocess.run([self.program, "fmt"], stdin=subprocess.DEVNULL, check=True,
                       **self.process_options())
        self.assertEqual([path.read_text() for path in paths], [TIDY, TIDY, UNTIDY])

    def test_a_file_that_does_not_parse_is_left_alone_and_stops_no_other(self):
        broken, other = self.write("a.star", MISTAKES), self.write("b.star", UNTIDY)
        errors = self.vaultc("fmt", "a.star", "missing.star", "b.star", status=ERROR).stderr
        self.assertEqual(re.findall(r"^(\S+): error", errors, re.M),
                         ["a.star:1:14", "a.star:2:17", "a.star:4:5", "missing.star"])
        self.assertEqual((broken.read_text(), other.read_text()), (MISTAKES, TIDY))

    def test_a_projects_link_does_not_show_a_hidden_file(self):
        self.write("~/.ssh/key", "( " + SECRET)
        copy = self.write("copy.star", "( " + SECRET)
        self.assertIn(SECRET, self.vaultc("fmt", copy, status=ERROR).stderr)
        self.shell("ln -s ~/.ssh/key rules.star")
        errors = self.vaultc("fmt", "rules.star", status=ERROR).stderr
        self.assertIn("[hidden-file]", errors)
        self.assertNotIn(SECRET, errors)

    def test_a_token_in_a_broken_line_is_not_quoted(self):
        for text, is_quoted in ("plain words", True), ("ghp_" + "a1B2" * 9, False):
            done = self.vaultc("fmt", self.write("p.star", f'x = "{text}" )'), status=ERROR)
            self.assertEqual(text in done.stderr, is_quoted, done.stderr)

    def test_pre_commit(self):
        self.write("~/hooks/.pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
        revision = self.shell("""
            cd ~/hooks; git init -q; git add .; git commit -qm hooks
            git rev-parse HEAD""")
        source = {"repo": f"file://{self.home}/hooks", "rev": revision.strip(),
                  "hooks": [{"id": "vaultc-fmt"}]}
        self.write(".pre-commit-config.yaml", json.dumps({"repos": [source]}))
        self.env["PATH"] = f"{BUILT.parent}:/usr/bin:/bin"
        path = self.write("rules.star", UNTIDY)
        self.shell("pre-commit install")
        for status in COMMAND_FAILED, SUCCESS:
            self.call("sh", "-c", "git add . && git commit -qm policy", status=status)
            self.assertEqual(path.read_text(), TIDY)


def comments_of(text):
    tokens = tokenize.generate_tokens(io.StringIO(text.replace("\r\n", "\n")).readline)
    return [token.string.rstrip() for token in tokens if token.type == tokenize.COMMENT]


def tree_of(text):
    """As Python reads it, which takes nearly all of Starlark, and shares no code with vaultc."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.dump(ast.parse(text))
        except SyntaxError:
            return None


class RealFiles(World):
    def test_the_meaning_and_comments_stay_and_a_second_run_changes_nothing(self):
        """The project's own files, and any published ones that lie beside it."""
        folders = [ROOT / "stdlib", ROOT / "examples", ROOT / "tests", ROOT.parent / "shared/data"]
        files = [file for folder in folders for glob in ("*.star", "*.rules")
                 for file in folder.rglob(glob)]
        # The language's test suite has many programs in each file, and some are meant not to parse.
        texts = [text for file in files
                 for text in re.split(r"(?m)^---.*\n", file.read_bytes().decode("utf-8-sig"))]
        (self.work / "all").mkdir()
        paths = [self.work / f"all/{number}.star" for number in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_bytes(text.encode())
        errors = self.vaultc("fmt", "all", status=None).stderr
        self.assertNotIn("[internal]", errors)
        self.assertEqual(self.vaultc("fmt", "--check", "all", status=None).stdout, "")
        refused = set(re.findall(r"^all/(\S+?):", errors, re.M))
        compared = 0
        for path, before in zip(paths, texts):
            after = path.read_bytes().decode()
            if path.name in refused:
                self.assertEqual(after, before)
                self.vaultc("eval", path, status=ERROR)
                continue
            self.assertEqual(comments_of(after), comments_of(before), before)
            self.assertEqual(tree_of(after), tree_of(before), before)
            compared += tree_of(before) is not None
        self.assertGreater(compared, 0.9 * len(texts))


class WhatVaultcShips(World):
    def test_the_standard_library_and_the_examples(self):
        files = [file for folder in ("stdlib", "examples", "src")
                 for file in (ROOT / folder).rglob("*.star")]
        self.assertGreater(len(files), 15)
        self.vaultc("fmt", "--check", *files)

    def test_what_init_writes(self):
        for number, (setup, posture) in enumerate([
            ("true", "cautious"),
            ("touch Cargo.toml CMakeLists.txt .gdbinit .pre-commit-config.yaml", "permissive"),
            ("echo playwright > requirements.txt; touch .env; git add .env", "paranoid"),
        ]):
            self.shell(f"git init -q ~/{number}; cd ~/{number}; {setup}")
            self.vaultc("init", "--posture", posture, cwd=self.home / str(number))
            self.vaultc("fmt", "--check", self.home / f"{number}/rules.star")
        self.vaultc("init", "--user", "--agent", "claude")
        self.vaultc("fmt", "--check", *self.home.glob(".config/vault/*.star"), stdin="(")

    def test_what_import_prints(self):
        claude = {"permissions": {
            "allow": ["Bash(npm run *)", "Bash(echo 'a\"b')", "WebFetch(domain:a.test)", "Other"],
            "deny": ["Read(./.env)", "Bash(npm:*)"], "defaultMode": "acceptEdits"}}
        srt = {"network": {"allowedDomains": ["a.test"], "deniedDomains": ["*"]},
               "filesystem": {"denyRead": ["~/a"], "allowRead": ["~/a/b"], "allowWrite": ["."]}}
        codex = """\
            sandbox_mode = "workspace-write"
            [sandbox_workspace_write]
            writable_roots = ["/srv"]
            """
        for kind, settings in [("claude", json.dumps(claude)), ("claude", "{}"),
                               ("srt", json.dumps(srt)), ("codex", codex)]:
            path = self.write("~/settings", settings)
            policy = self.vaultc("import", kind, path, status=None).stdout
            self.assertIn("# Imported", policy)
            self.assertEqual(self.vaultc("fmt", stdin=policy).stdout, policy)


class EveryError(World):
    def findings(self, *words):
        return [(os.path.basename(found["file"]), found["line"], found["code"])
                for found in self.json("lint", *words, status=FINDINGS)["findings"]]

    def test_lint_reports_them_all_and_the_policy_is_never_used(self):
        self.write("p.star", 'prefix_rule(["ls"])\n' + MISTAKES)
        self.assertEqual(self.findings("p.star"), [
            ("p.star", 2, "missing-comma"), ("p.star", 3, "missing-comma"),
            ("p.star", 4, "unknown-name"), ("p.star", 5, "syntax")])
        done = self.vaultc("check", "p.star", "--", "ls", status=ERROR)
        self.assertEqual(done.stderr.count("error["), 1)

    def test_those_of_a_loaded_file_too(self):
        self.write("good.star", "A = 1\n")
        self.write("bad.star", "B = = 1\nC = oops\n")
        self.write("p.star", """\
            load("good.star", "A")
            load("bad.star", "B")
            load("good.star", "Z")
            print(A, B, Z, D)
            """)
        self.assertEqual(self.findings("p.star"), [
            ("p.star", 3, "unknown-name"), ("p.star", 4, "unknown-name"),
            ("bad.star", 1, "syntax"), ("bad.star", 2, "unknown-name")])


unittest.main()
