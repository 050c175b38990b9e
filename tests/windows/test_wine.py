"""vault-exec.exe under Wine, which can show its plumbing but no confinement.

Usage: test_wine.py VAULTC WINDOWS_BUILD_FOLDER
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

VAULTC, BUILD = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
OUT_OF_TIME, VAULTC_FAILED = 124, 125


class Wine(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.env = {"PATH": "/usr/bin:/bin", "HOME": str(cls.root), "LANG": "C.UTF-8",
                   "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=",
                   "MADEUP_TOKEN": "made-up", "MADEUP_COLOUR": "green"}
        (cls.root / ".wine").mkdir()
        quiet = {"env": cls.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wineserver", "-p"], check=True, **quiet)
        cls.addClassCleanup(subprocess.run, ["wineserver", "-k"], **quiet)
        subprocess.run(["wineboot", "-i"], check=True, timeout=300, **quiet)
        cls.drive = cls.root / ".wine/drive_c"
        cls.workspace = cls.drive / "project"
        (cls.workspace / ".git/hooks").mkdir(parents=True)
        cls.plan = cls.compile("plan.json", "")

    @classmethod
    def compile(cls, name, rules):
        (cls.root / "rules.star").write_text(rules)
        subprocess.run([VAULTC, "compile", "rules.star", "--target", "windows", "-o", name,
                        "--workspace", "C:\\project", "--home", "C:\\someone"],
                       cwd=cls.root, env=cls.env, check=True, capture_output=True)
        return name

    def wine(self, program, *words, stdin=b""):
        return subprocess.run(["wine", BUILD / program, *words], cwd=self.root, env=self.env,
                              input=stdin, capture_output=True, timeout=60)

    def step(self, *words, **options):
        return self.wine("steps.exe", "run", self.plan, "self", *words, **options)

    def journals(self):
        return list(self.drive.glob("users/*/AppData/Local/vaultc/journal/*"))

    def test_it_refuses_because_the_canary_can_write(self):
        done = self.wine("vault-exec.exe", self.plan, "--", "cmd", "/c", "echo ran > ran")
        self.assertEqual(done.returncode, VAULTC_FAILED)
        self.assertIn(b"canary", done.stderr)
        self.assertFalse((self.workspace / "ran").exists())
        self.assertEqual(self.journals(), [])
        self.assertEqual(self.wine("vault-exec.exe", "--self-test").returncode, VAULTC_FAILED)

    def test_dry_run_prints_the_steps(self):
        done = self.wine("vault-exec.exe", "--dry-run", self.plan, "--", "cmd")
        self.assertEqual(done.returncode, 0)
        self.assertLess(done.stdout.index(b"deny-write C:\\project\\.git\\hooks"),
                        done.stdout.index(b"allow-write C:\\project"))

    def test_bad_plans_are_refused(self):
        text = (self.root / self.plan).read_text()
        good = json.loads(text)
        for bad in [text[:len(text) // 2], good | {"version": 2}, good | {"undo": []},
                    good | {"acl": good["acl"][::-1]}, good | {"working_folder": "relative"},
                    good | {"token": good["token"] | {"write_restricted": False}}]:
            (self.root / "bad.json").write_text(bad if isinstance(bad, str) else json.dumps(bad))
            done = self.wine("vault-exec.exe", "bad.json", "--", "cmd")
            self.assertEqual((done.returncode, b"plan is refused" in done.stderr),
                             (VAULTC_FAILED, True))

    def test_an_unenforced_rule_refuses(self):
        plan = self.compile("gap.json", 'path_rule("secret", decision = "forbidden")')
        done = self.wine("vault-exec.exe", plan, "--", "cmd")
        self.assertEqual((done.returncode, b"cannot enforce" in done.stderr),
                         (VAULTC_FAILED, True))

    def test_arguments_arrive_as_given(self):
        words = ["", "a b", 'say "hi"', "back\\", "end \\", '\\"', "é日本", "a\tb", "%X%&|"]
        self.assertEqual(self.step("echo", *words).stdout.decode().split("\0")[:-1], words)

    def test_a_batch_file_gets_no_special_character(self):
        (self.workspace / "tool.cmd").write_text("@exit 7\r\n")
        run = ["steps.exe", "run", self.plan, ".\\tool"]
        self.assertEqual(self.wine(*run, "plain").returncode, 7)
        (self.workspace / "say (it).cmd").write_text("@echo [%~1] [%~2]\r\n")
        done = self.wine("steps.exe", "run", self.plan, "./say (it)", "a b", "(c)")
        self.assertEqual(done.stdout.strip(), b"[a b] [(c)]")
        self.assertEqual(self.wine(*run, "a&b").returncode, VAULTC_FAILED)

    def test_streams_exit_codes_and_environment(self):
        data = os.urandom(200_000)
        self.assertEqual(self.step("cat", stdin=data).stdout, data)
        self.assertEqual(self.step("complain", "oh").stderr, b"oh")
        self.assertEqual(self.step("exit", "42").returncode, 42)
        self.assertEqual(self.step("variable", "MADEUP_COLOUR").stdout, b"green")
        self.assertEqual(self.step("variable", "MADEUP_TOKEN").stdout, b"")

    def test_the_pseudo_console_carries_output(self):
        done = self.wine("steps.exe", "console", self.plan, "cmd", "/c", "echo through")
        self.assertIn(b"through", done.stdout)

    def test_the_job_ends_what_the_command_left(self):
        self.wine("steps.exe", "leave-a-child", "C:\\project\\free")
        self.step("leave-a-child", "C:\\project\\held")
        time.sleep(2.5)
        self.assertTrue((self.workspace / "free").exists())
        self.assertFalse((self.workspace / "held").exists())

    def test_the_job_takes_the_limits(self):
        """Wine accepts those on memory and processes, but does not enforce them."""
        plan = self.compile("limits.json", 'limits(memory = "1G", processes = 9, seconds = 2)')
        shown = self.wine("vault-exec.exe", "--dry-run", plan, "--", "cmd").stdout.decode()
        for line in "1073741824 bytes of memory", "9 processes", "2 seconds":
            self.assertIn(f"limit: {line}", shown)
        self.assertEqual(self.wine("steps.exe", "run", plan, "self", "exit", "7").returncode, 7)
        done = self.wine("steps.exe", "run", plan, "self", "sleep", "20000")
        self.assertEqual(done.returncode, OUT_OF_TIME)
        self.assertRegex(done.stderr.decode(), r"after 2 seconds: limits\(.*\) at rules.star:1")

        good = json.loads((self.root / plan).read_text())
        nonsense = good["job"] | {"limits": {"processes": {"most": -1, "rule": ""}}}
        for bad in good | {"version": 1}, good | {"job": nonsense}:
            (self.root / "bad.json").write_text(json.dumps(bad))
            self.assertIn(b"plan is refused", self.wine("vault-exec.exe", "bad.json").stderr)

    def test_undo_removes_only_our_entries_and_the_last_launch_the_shared_ones(self):
        printed = self.wine("steps.exe", "acl").stdout.decode()
        before, both, first, one, second, after = printed.split()
        self.assertRegex(both, r"^D:(\(D;[^)]*\))+(\(A;[^)]*\))+$")
        self.assertEqual([acl.count("S-1-5-21-1986098540-") for acl in (both, one)], [3, 1])
        self.assertIn("(D;CI;DT;;;S-1-5-5-", one)
        self.assertEqual((first, second, after), ("keep", "unlabel", before))

    def test_a_plan_at_medium_integrity_still_opens(self):
        plan = json.loads((self.root / self.plan).read_text())
        plan["token"]["integrity"] = "medium"
        (self.root / "older.json").write_text(json.dumps(plan))
        done = self.wine("vault-exec.exe", "--dry-run", "older.json")
        self.assertIn(b"low integrity", done.stdout)

    def test_the_canary_tells_what_happened(self):
        (self.workspace / "doomed").touch()
        codes = [self.wine("vault-exec.exe", "--canary", "delete", "C:\\project\\doomed").returncode
                 for _ in range(2)]
        self.assertEqual(codes, [40, 42])

    def test_cmd_gets_its_script_as_written(self):
        done = self.wine("steps.exe", "run", self.plan, "cmd", "/c", 'echo "a b" c')
        self.assertEqual(done.stdout.strip(), b'"a b" c')

    def test_a_version_1_journal_still_opens(self):
        self.step("exit", "0")
        [folder] = self.drive.glob("users/*/AppData/Local/vaultc/journal")
        journal = b"vaultc journal 1\nS-1-5-21-1-2-3-4\nC:\\project\nC:\\gone\n"
        (folder / "old.journal").write_bytes(journal)
        self.assertEqual(self.wine("vault-exec.exe", "--recover").stdout.strip(), b"recovered 1")

    def test_recovery_after_a_crash(self):
        self.wine("steps.exe", "crash", self.plan)
        [journal] = self.journals()
        self.assertIn("C:\\project\n", journal.read_text())
        self.assertEqual(self.wine("vault-exec.exe", "--recover").stdout.strip(), b"recovered 1")
        self.assertEqual(self.journals(), [])


unittest.main()
