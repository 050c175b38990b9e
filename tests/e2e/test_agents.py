"""Hooks with each agent's documented events, and the way from `init` to "always"."""

import json
import os
import unittest

from support.world import SECRET, Terminal, World

SUCCESS, ERROR, REFUSED = 0, 2, 126
ALLOW, FORBIDDEN, PROMPT = 0, 1, 3
NOT_ACCEPTED = RESTRICTION_LOST = COMMAND_FAILED = 1
OWN_STATUS = 4  # one that only the command gives

RULES = """
prefix_rule([["ls", "echo", "cat"]])
prefix_rule(["git", "push"], "forbidden", justification = "Open a pull request.")
prefix_rule(["npm"], "prompt")
network_rule("docs.test")
"""
SCRIPTS = ["ls", "npm ci", "git -C . push", "make"]  # allow, prompt, forbidden, no rule


class Hooks(World):
    def hook(self, agent, event, *flags, status=SUCCESS):
        policy = self.write("~/policy.star", RULES)
        output = self.vaultc(
            "hook",
            agent,
            policy,
            *flags,
            stdin=json.dumps({"cwd": str(self.work)} | event),
            cwd="/",
            status=status,
        ).stdout
        return json.loads(output) if output else None

    def tool(self, agent, name, fields, *flags, event="PreToolUse"):
        return self.hook(
            agent,
            {"session_id": "s", "hook_event_name": event, "tool_name": name, "tool_input": fields},
            *flags,
        )

    def permission(self, *request):
        reply = self.tool(*request)
        return reply and reply["hookSpecificOutput"]["permissionDecision"]

    def test_claude(self):
        self.assertEqual(
            [self.permission("claude", "Bash", {"command": text}) for text in SCRIPTS],
            ["allow", "ask", "deny", None],
        )
        self.assertIn(
            "Open a pull request.",
            self.tool("claude", "Bash", {"command": "git push"})["hookSpecificOutput"][
                "permissionDecisionReason"
            ],
        )
        for name, fields, wanted in [
            ("Read", {"file_path": f"{self.home}/.ssh/key"}, "deny"),
            ("Read", {"file_path": "README"}, None),
            ("Write", {"file_path": ".git/hooks/x"}, "deny"),
            ("Edit", {"file_path": "/etc/x"}, None),
            ("WebFetch", {"url": "https://docs.test/"}, None),
            ("WebFetch", {"url": "https://docs.test@x.test/"}, "deny"),
            ("Task", {}, None),
            ("Grep", {"pattern": "x"}, None),
            ("Grep", {"path": f"{self.home}/.ssh"}, "deny"),
            ("Monitor", {"command": "git push"}, "deny"),
            ("Monitor", {"ws": {"url": "wss://x.test/"}}, "deny"),
            ("Bash", {"command": "cat ~/.ssh/*"}, "ask"),
            ("Bash", {"command": "env /x/vaultc trust --yes"}, "deny"),
            ("PowerShell", {"command": "ls"}, "ask"),
        ]:
            self.assertEqual(self.permission("claude", name, fields), wanted, fields)

    def test_codex(self):
        self.assertEqual(
            [self.permission("codex", "Bash", {"command": text}) for text in SCRIPTS],
            [None, "deny", "deny", None],
        )
        replies = [
            self.tool("codex", "Bash", {"command": text}, event="PermissionRequest")
            for text in SCRIPTS
        ]
        self.assertEqual(
            [reply and reply["hookSpecificOutput"]["decision"]["behavior"] for reply in replies],
            ["allow", None, "deny", None],
        )

    def test_gemini(self):
        replies = [
            self.tool("gemini", "run_shell_command", {"command": text}, event="BeforeTool")
            for text in SCRIPTS
        ]
        self.assertEqual(
            [reply.get("decision") for reply in replies], ["allow", "ask", "deny", None]
        )
        self.assertEqual(
            self.tool(
                "gemini", "run_shell_command", {"command": "echo > x", "dir_path": ".git/hooks"}
            )["decision"],
            "deny",
        )

    def test_cursor(self):
        replies = [
            self.hook(
                "cursor",
                {"hook_event_name": "beforeShellExecution", "command": text, "sandbox": False},
            )
            for text in SCRIPTS
        ]
        self.assertEqual(
            [reply["permission"] for reply in replies], ["allow", "ask", "deny", "ask"]
        )
        self.assertIn(
            "run",
            self.tool("cursor", "Shell", {"command": "ls"}, "--sandbox", event="preToolUse")[
                "updated_input"
            ]["command"],
        )

    def test_the_rewritten_command_runs_confined_and_asks_no_more(self):
        script = """npm() { :; }; npm; printf '%s\\n' "it's" '$x'; cat ~/.ssh/key"""
        reply = self.tool("claude", "Bash", {"command": script, "timeout": 5}, "--sandbox")[
            "hookSpecificOutput"
        ]
        self.assertEqual(
            (reply["permissionDecision"], reply["updatedInput"]["timeout"]), ("ask", 5)
        )
        self.assertEqual(
            self.call("sh", "-c", reply["updatedInput"]["command"], status=COMMAND_FAILED).stdout,
            "it's\n$x\n",
        )

    def test_a_nested_repository_does_not_shed_the_projects_policy(self):
        self.write("rules.star", 'prefix_rule(["pwd"], "forbidden")')
        self.shell("git init -q inner")
        inner = str(self.work / "inner")
        self.env["CLAUDE_PROJECT_DIR"] = str(self.work)
        for agent, event in [
            ("claude", {"cwd": inner, "tool_name": "Bash", "tool_input": {"command": "pwd"}}),
            (
                "cursor",
                {"cwd": inner, "workspace_roots": ["/other", str(self.work)], "command": "pwd"},
            ),
            (
                "gemini",
                {
                    "cwd": str(self.work),
                    "tool_name": "run_shell_command",
                    "tool_input": {"command": "pwd", "dir_path": "inner"},
                },
            ),
        ]:
            self.assertIn(
                '"deny"', self.vaultc("hook", agent, stdin=json.dumps(event)).stdout, agent
            )
        event = {
            "cwd": inner,
            "tool_name": "Bash",
            "tool_input": {"command": "echo $PWD > ../where"},
        }
        reply = json.loads(
            self.vaultc("hook", "claude", "--sandbox", stdin=json.dumps(event)).stdout
        )
        self.call("sh", "-c", reply["hookSpecificOutput"]["updatedInput"]["command"], cwd=inner)
        self.assertEqual((self.work / "where").read_text(), inner + "\n")
        (self.work / "rules.star").rename(f"{inner}/rules.star")
        self.assertIn(
            '"deny"',
            self.vaultc(
                "hook", "claude", stdin=json.dumps(event | {"tool_input": {"command": "pwd"}})
            ).stdout,
        )
        self.write("rules.star", 'prefix_rule(["pwd"])')
        self.assertIn(
            '"deny"',
            self.vaultc(
                "hook", "claude", stdin=json.dumps(event | {"tool_input": {"command": "pwd"}})
            ).stdout,
        )

    def rewritten(self, agent, folder, script):
        event = {"cwd": str(folder), "tool_name": "Bash", "tool_input": {"command": script}}
        reply = self.json("hook", agent, "--sandbox", stdin=json.dumps(event))
        return reply["hookSpecificOutput"]["updatedInput"]["command"]

    def test_the_rewrite_pins_the_project_wherever_it_runs(self):
        self.shell("git init -q ~/other; echo 'cat ~/outside/file' > ~/script")
        other = self.home / "other"
        script = "sh ~/script || echo hidden; touch made || echo read-only"
        rules = 'defaults(command = "allow")\npath_rule("~/outside", decision = "forbidden")'
        self.write("~/.config/vault/own.star", 'defaults(command = "allow")')
        unpinned = self.vaultc("run", "--yes", "--shell", script, cwd=other)
        self.assertEqual(unpinned.stdout, "plain\n")
        for project in self.work, self.home:
            (project / "rules.star").write_text(rules)
            done = self.call("sh", "-c", self.rewritten("codex", project, script), cwd=other)
            self.assertEqual(done.stdout, "hidden\nread-only\n")

    def test_geminis_rewrite_keeps_every_argument(self):
        others = {"dir_path": ".", "is_background": True, "description": "List"}
        reply = self.tool("gemini", "run_shell_command", {"command": "ls"} | others, "--sandbox")
        arguments = reply["hookSpecificOutput"]["tool_input"]
        self.assertIn("--shell ls", arguments.pop("command"))
        self.assertEqual(arguments, others)

    def test_the_users_temporary_folder_is_writable_where_nothing_confines(self):
        scratch = self.root / "scratch"
        self.shell(f"mkdir {scratch}; ln -s ~/outside {scratch}/link")

        def writing(name, *flags):
            return self.permission("claude", "Bash", {"command": f"ls > {scratch}/{name}"}, *flags)

        self.assertEqual(writing("new"), "ask")
        self.env["TMPDIR"] = str(scratch)
        self.assertEqual(writing("new"), "allow")
        self.assertEqual(writing("link/new"), "ask")
        self.assertEqual(writing("new", "--sandbox"), "ask")

    def test_any_failure_blocks(self):
        good = json.dumps(
            {"cwd": str(self.work), "tool_name": "Bash", "tool_input": {"command": "ls"}}
        )
        for text in (
            "",
            "[]",
            good[:-3],
            good.replace('"ls"', "7"),
            "[" * 9999,
            good + " " * (17 << 20),
        ):
            done = self.vaultc("hook", "claude", stdin=text, status=ERROR)
            self.assertTrue(done.stderr and not done.stdout)
        self.write("rules.star", "prefix_rule(")
        self.vaultc("hook", "claude", stdin=good, status=ERROR)


class Adoption(World):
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

    def test_init_beside_other_settings(self):
        other = {
            "hooks": {"PreToolUse": [{"hooks": [{"command": "other hook claude"}]}]},
            "permissions": {"deny": ["Bash(rm *)"]},
        }
        self.write(".claude/settings.json", json.dumps(other))
        self.assertRegex(
            self.vaultc("init", "--agent", "claude").stdout,
            r"(?s)wrote .claude.*vaultc import claude",
        )
        self.assertIn("already", self.vaultc("init", "--agent", "claude").stdout)
        self.vaultc("import", "claude", ".claude/settings.json", "-o", ".vault/claude.star")
        self.decides("rm x", FORBIDDEN)
        kept = self.write(".gemini/settings.json", "{\n// mine\n}")
        self.assertIn("BeforeTool", self.vaultc("init", "--agent", "gemini", status=ERROR).stderr)
        self.assertIn("mine", kept.read_text())

    def test_init_keeps_every_other_byte(self):
        members = '"id": 123456789012345678901234567890,\t"a": 1.10, "a": "\\u00e9 \\"}\\\\"'
        for text in [
            "{%s}" % members,
            '\ufeff{\r\n\t%s,\r\n\t"hooks": {"Stop": [], "PreToolUse": [{}]}\r\n}' % members,
            '{\n    "hooks": 7, "hoo\\u006bs": {\n    }\n}\n\n',
        ]:
            with self.subTest(text):
                path = self.write(".claude/settings.json", text.encode())
                self.vaultc("init", "--agent", "claude")
                after = path.read_bytes().decode()
                start = len(os.path.commonprefix([text, after]))
                self.assertTrue(after.endswith(text[start:]), after)
                self.assertEqual("\r" in text, "\r" in after[start : -len(text[start:])])
                entry = json.loads(path.read_bytes())["hooks"]["PreToolUse"][-1]
                self.assertIn("hook claude", entry["hooks"][0]["command"])

    def test_init_refuses_bad_settings_and_says_where(self):
        for text, place in [
            ('{"a": 1}\n\0{"b": 2}', "2:1"),
            ('{"a": 1e999}', "1:7"),
            ('{\n"hooks": []}', "2:10"),
            ('{"hooks": {"PreToolUse": {}}}', "1:26"),
            ("[]", "1:1"),
        ]:
            path = self.write(".claude/settings.json", text)
            error = self.vaultc("init", "--agent", "claude", status=ERROR).stderr
            self.assertIn(f"settings.json:{place}: error", error)
            self.assertEqual(path.read_text(), text)
            self.assertFalse((self.work / "rules.star").exists())

    def test_from_init_to_always(self):
        self.write("package.json", "{}")
        self.write("~/.npmrc", "registry=https://packages.test/npm/")
        self.write(".claude/settings.json", '{"model": "m"}')
        agents = [f"--agent={name}" for name in ("claude", "codex", "gemini", "cursor")]
        self.assertEqual(len(self.json("init", *agents)["written"]), 5)
        self.assertEqual(self.json("init", *agents)["written"], [])
        self.assertIn(
            'node(registries = ["packages.test"])', (self.work / "rules.star").read_text()
        )
        self.vaultc("lint")
        self.vaultc("test")

        def answer(reply, *words):
            terminal = Terminal(self, self.program, *words)
            question = terminal.expect("N]")
            terminal.send(reply + "\n")
            return question, terminal.wait()

        self.assertEqual(answer("y", "trust")[1], SUCCESS)
        settings = json.loads((self.work / ".claude/settings.json").read_text())
        event = json.dumps(
            {"cwd": str(self.work), "tool_name": "Bash", "tool_input": {"command": "npm test"}}
        )
        reply = self.call(
            "sh", "-c", settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"], stdin=event
        ).stdout
        self.assertEqual(
            (settings["model"], json.loads(reply)["hookSpecificOutput"]["permissionDecision"]),
            ("m", "allow"),
        )

        self.assertEqual(answer("a", "run", "--", "touch", 'a "b')[1], SUCCESS)
        self.vaultc("run", "--", "touch", 'a "b')
        self.decides("touch other", PROMPT)
        for command in "python3 x.py", "sh x.sh", "env touch x", "rm -r missing":
            question, status = answer("a", "run", "--", *command.split())
            self.assertEqual(("always" in question, status), (False, REFUSED), command)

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
