"""`vault.toml`, and what trust in a project covers."""

import json
import unittest

from support.world import ALLOW, ERROR, FORBIDDEN, NOT_ACCEPTED, PROMPT, SECRET, World

OWN_STATUS = 4  # one that only the command gives


class Settings(World):
    def decides(self, command, status):
        self.vaultc("check", "--", *command.split(), status=status)

    def test_trust_covers_modules_and_settings(self):
        self.write(
            "rules.star",
            'load("lib/m.star", "TOOL")\nprefix_rule([TOOL])\n'
            'prefix_rule(["ls"], "forbidden")\ndefaults(command = "prompt")',
        )
        self.write("lib/m.star", 'TOOL = "make"')
        self.write("vault.toml", 'policies = ["more.star"]')
        self.write("more.star", 'prefix_rule(["tofu"])')
        for command, status in (
            ("make", PROMPT),
            ("tofu", PROMPT),
            ("ls", FORBIDDEN),
            ("pwd", ALLOW),
        ):
            self.decides(command, status)
        self.vaultc("trust", status=NOT_ACCEPTED)
        self.assertIn("make: prompt -> allow", self.vaultc("trust", "--yes").stdout)
        for command, status in ("make", ALLOW), ("tofu", ALLOW), ("pwd", PROMPT):
            self.decides(command, status)
        self.write("lib/m.star", 'TOOL = "other"')
        for command, status in ("make", PROMPT), ("other", PROMPT), ("tofu", ALLOW):
            self.decides(command, status)
        self.vaultc("trust", "--revoke")
        self.decides("tofu", PROMPT)

    def test_a_project_cannot_quote_the_users_files(self):
        self.shell("ln -s ~/.ssh/key rules.star")
        self.assertNotIn("made", self.vaultc("check", "--", "ls", status=ERROR).stderr)

    def test_settings_and_the_audit_log(self):
        self.write("~/.config/vault/vault.toml", 'audit_log = "~/log/audit"\naudit = 1')
        self.assertIn(
            "vault.toml:2:1: error[unknown-setting]",
            self.vaultc("check", "--", "ls", status=ERROR).stderr,
        )
        self.write("~/.config/vault/vault.toml", b'\xef\xbb\xbfaudit_log = "~/log/audit"\r\n')
        self.shell(f"seq 20 | xargs -P 8 -n 1 {self.program} run -- echo {SECRET}")
        self.vaultc(
            "run",
            "--yes",
            "--shell",
            f"A_TOKEN=typed-secret sh -c 'exit {OWN_STATUS}'",
            status=OWN_STATUS,
        )
        log = self.home / "log/audit"
        lines = [json.loads(line) for line in log.read_text().splitlines()]
        self.assertEqual([line["event"] for line in lines[40:]], ["decision", "approval", "exit"])
        self.assertEqual(
            (lines[-1]["version"], lines[-1]["status"], log.stat().st_mode & 0o777),
            (1, OWN_STATUS, 0o600),
        )
        self.assertNotIn("secret", log.read_text())


unittest.main()
