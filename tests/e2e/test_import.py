"""Imports whose source settles a clash of rules otherwise than by the strictest."""

import json
import unittest

from support.world import ALLOW, FORBIDDEN, World


class Import(World):
    def imports(self, kind, settings):
        """Writes p.star, and gives the warnings, which must be on standard error and in it."""
        text = settings if isinstance(settings, str) else json.dumps(settings)
        done = self.vaultc("import", kind, "--format", "json", self.write("~/settings", text))
        result = json.loads(done.stdout)
        self.write("p.star", result["policy"])
        for warning in result["warnings"]:
            self.assertIn(f"WARNING: {warning}", done.stderr)
            self.assertIn(f"# WARNING: {warning}", result["policy"])
        return "\n".join(result["warnings"])

    def decides(self, answers):
        found = {question: self.vaultc("check", "p.star", *question.split(), status=None).returncode
                 for question in answers}
        self.assertEqual(found, answers)

    def test_srt_denying_every_host_is_kept_and_reported(self):
        network = {"allowedDomains": ["a.test"], "deniedDomains": ["*"]}
        warnings = self.imports("srt", {"network": network})
        self.assertIn("those in allowedDomains too", warnings)
        self.assertIn('network_rule("a.test") has no effect', warnings)
        self.decides({"--host a.test:443": FORBIDDEN})

    def test_srt_denying_one_port_is_no_clash(self):
        network = {"allowedDomains": ["a.test"], "deniedDomains": ["*:22"]}
        self.assertEqual(self.imports("srt", {"network": network}), "")
        self.decides({"--host a.test:443": ALLOW, "--host a.test:22": FORBIDDEN})

    def test_srt_allowed_address_wins_over_the_resolved_list(self):
        network = {"allowedDomains": ["10.0.0.5:80", "10.0.0.6"],
                   "deniedResolvedAddresses": ["10.0.0.0/8"]}
        self.assertEqual(self.imports("srt", {"network": network}), "")
        self.decides({"--host 10.0.0.5:80": ALLOW, "--host 10.0.0.5:81": FORBIDDEN,
                      "--host 10.0.0.6:81": ALLOW, "--host 10.0.0.7:80": FORBIDDEN})

    def test_srt_grants_reopen_what_is_denied(self):
        files = {"denyRead": ["~/.ssh", "~/outside", "**/*.key", "~/both"],
                 "allowRead": ["~/.ssh/known_hosts", "public.key", "~/both/"],
                 "allowWrite": [".", "~/outside/cache"]}
        self.assertIn("~/both is in both", self.imports("srt", {"filesystem": files}))
        self.decides({"--read ~/.ssh/known_hosts": ALLOW, "--read ~/.ssh/key": FORBIDDEN,
                      "--read public.key": ALLOW, "--read private.key": FORBIDDEN,
                      "--write ~/outside/cache/x": ALLOW, "--read ~/outside/file": FORBIDDEN,
                      "--read ~/both/x": ALLOW})

    def test_claude_never_asking_keeps_an_allowed_shell(self):
        permissions = {"allow": ["Bash"], "deny": ["Bash(rm *)"], "defaultMode": "dontAsk"}
        self.imports("claude", {"permissions": permissions})
        self.decides({"-- make": ALLOW, "-- rm x": FORBIDDEN})

    def test_claude_restrictions_that_reach_further_are_reported(self):
        permissions = {"allow": ["Bash(tool log push)"], "deny": ["Bash(tool push *)"]}
        self.assertIn('"log", "push"]) has no effect',
                      self.imports("claude", {"permissions": permissions}))
        for tool in "WebFetch", "Read", "Edit":
            self.assertIn(f"{tool} restricted one tool",
                          self.imports("claude", {"permissions": {"deny": [tool]}}))

    def test_codex_denied_root_leaves_the_system_readable(self):
        self.imports("codex", """
            default_permissions = "p"
            [permissions.p.filesystem]
            ":root" = "deny"
            ":minimal" = "read"
            ":workspace_roots" = "write"
            """)
        self.decides({"--read /usr/bin/env": ALLOW, "--write new": ALLOW,
                      "--read ~/outside/file": FORBIDDEN})

    def test_codex_denying_every_host_is_kept_and_reported(self):
        warnings = self.imports("codex", """
            default_permissions = "p"
            permissions.p.network = { enabled = true, domains = { a = "allow", "*" = "deny" } }""")
        self.assertIn('network_rule("a") has no effect', warnings)
        self.decides({"--host a:443": FORBIDDEN})

    def test_codex_variables_are_excluded_in_any_case(self):
        self.imports("codex", 'shell_environment_policy.exclude = ["mine_*"]')
        self.env |= {"MINE_A": "hidden", "YOURS": "shown"}
        printed = self.vaultc("run", "p.star", "--yes", "--", "env").stdout
        self.assertIn("YOURS=shown", printed)
        self.assertNotIn("MINE_A", printed)


unittest.main()
