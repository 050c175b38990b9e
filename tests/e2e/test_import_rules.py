"""What `import` makes of each tool's settings."""

import json
import unittest

from support.world import ALLOW, ERROR, FORBIDDEN, PROMPT, SUCCESS, World

RESTRICTION_LOST = 1


class Imports(World):
    def imports(self, kind, text, questions, status=SUCCESS):
        done = self.vaultc("import", kind, self.write("~/settings", text), status=status)
        self.write("p.star", done.stdout)
        for question, wanted in questions.items():
            self.vaultc("check", "p.star", *question.split(), status=wanted)
        return done.stderr

    def test_import_claude(self):
        permissions = {
            "allow": ["Bash(make lint)", "Bash(git:*)", "Bash(ls*)", "WebFetch(domain:a.test)"],
            "ask": ["Bash(git * main)"],
            "deny": [
                "Bash(git push *)",
                "Read(.env)",
                "Edit(/docs/**)",
                "Read(//etc/x)",
                "mcp__mail",
            ],
        }
        omitted = self.imports(
            "claude",
            json.dumps({"permissions": permissions}),
            {
                "-- make lint": ALLOW,
                "-- make lint x": PROMPT,
                "-- lsblk -a": ALLOW,
                "-- git log": ALLOW,
                "-- git merge -q main": PROMPT,
                "-- git push": FORBIDDEN,
                "--read a/.env": FORBIDDEN,
                "--write docs/x": FORBIDDEN,
                "--read docs/x": ALLOW,
                "--read /etc/x": FORBIDDEN,
                "--host a.test:443": ALLOW,
            },
            status=RESTRICTION_LOST,
        )
        self.assertIn("RESTRICTION not carried over: mcp__mail", omitted)
        self.vaultc(
            "import",
            "claude",
            self.write("~/bad", '{"permissions": {"deny": "Bash"}}'),
            status=ERROR,
        )

    def test_import_codex(self):
        self.imports(
            "codex",
            """
            default_permissions = "dev"
            [[rules.prefix_rules]]
            pattern = [{ token = "git" }, { any_of = ["push", "tag"] }]
            decision = "forbidden"
            [permissions.dev]
            extends = ":workspace"
            filesystem = { "~/cache" = "write", ":workspace_roots" = { "**/*.key" = "deny" } }
            network.enabled = true
            network.domains = { "*.a.test" = "allow", "bad.a.test" = "deny" }""",
            {
                "-- git tag": FORBIDDEN,
                "--write ~/cache/x": ALLOW,
                "--read x/y.key": FORBIDDEN,
                "--write new": ALLOW,
                "--host b.a.test:443": ALLOW,
                "--host bad.a.test:443": FORBIDDEN,
            },
        )
        self.imports("codex", 'sandbox_mode = "read-only"', {"--write new": FORBIDDEN})
        self.imports(
            "codex",
            """
            default_permissions = "child"
            [permissions.parent]
            extends = ":read-only"
            workspace_roots = { "~/lib" = true }
            [permissions.parent.filesystem]
            ":workspace_roots" = { "." = "write", "gen" = "read" }
            "~/docs" = "deny"
            "~/old" = "write"
            [permissions.child]
            extends = "parent"
            filesystem = { "~/docs/open" = "read", "~/old" = "read" }""",
            {
                "--write new": ALLOW,
                "--write gen/x": FORBIDDEN,
                "--write ~/lib/x": ALLOW,
                "--write ~/lib/gen/x": FORBIDDEN,
                "--read ~/docs/x": FORBIDDEN,
                "--read ~/docs/open/x": ALLOW,
                "--write ~/old/x": FORBIDDEN,
            },
        )
        self.imports(
            "codex",
            """
            default_permissions = "p"
            [permissions.p.filesystem]
            ":root" = "read"
            "~/code" = "write"
            ":workspace_roots" = { "docs" = "read" }""",
            {},
        )
        self.vaultc(
            "check",
            "p.star",
            "--workspace",
            self.home / "code/x",
            "--write",
            "docs/a",
            status=FORBIDDEN,
        )
        rules = """
            sandbox_workspace_write.network_access = true
            features.network_proxy = { enabled = true, domains = { "a.test" = "allow" } }
            permissions.filesystem.deny_read = ["~/notes"]
            shell_environment_policy.filters = { "MINE_*" = "exclude" }"""
        self.imports(
            "codex",
            rules,
            {
                "--host a.test:443": ALLOW,
                "--host b.test:443": FORBIDDEN,
                "--read ~/notes": FORBIDDEN,
            },
        )
        self.assertIn('env_rule("MINE_*"', (self.work / "p.star").read_text())
        self.vaultc(
            "import", "codex", self.write("~/bad", 'sandbox_mode = "readonly"'), status=ERROR
        )

    def test_import_srt(self):
        settings = {
            "network": {"allowedDomains": ["a.test:443"], "deniedDomains": ["b.test"]},
            "filesystem": {
                "denyRead": ["~/outside"],
                "allowRead": ["~/outside/open"],
                "allowWrite": ["."],
                "denyWrite": ["dist"],
            },
        }
        self.imports(
            "srt",
            json.dumps(settings),
            {
                "--host a.test:443": ALLOW,
                "--host a.test:80": FORBIDDEN,
                "--read ~/outside/file": FORBIDDEN,
                "--read ~/outside/open/x": ALLOW,
                "--write dist/x": FORBIDDEN,
                "--write .vscode/x": FORBIDDEN,
                "--write new": ALLOW,
            },
        )
        settings = {
            "filesystem": {
                "denyRead": ["~", "**/.env", f"{self.work}/private"],
                "allowRead": ["."],
                "allowWrite": ["."],
            }
        }
        self.imports(
            "srt",
            json.dumps(settings),
            {
                "--read README": ALLOW,
                "--read ~/x": FORBIDDEN,
                "--read a/.env": FORBIDDEN,
                "--read private/x": FORBIDDEN,
                "--write a/.git/hooks/x": FORBIDDEN,
            },
        )


unittest.main()
