"""Each agent's events, and the form of each reply."""

import json
import unittest

from support.world import COMMAND_FAILED, ERROR, SUCCESS, Terminal, World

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
            {"hook_event_name": event, "tool_name": name, "tool_input": fields},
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

    def test_gemini_is_asked_only_where_it_has_a_terminal(self):
        replies = [
            self.tool("gemini", "run_shell_command", {"command": text}, event="BeforeTool")
            for text in SCRIPTS
        ]
        self.assertEqual(
            [reply.get("decision") for reply in replies], ["allow", "deny", "deny", None]
        )
        self.assertIn("no terminal", replies[1]["reason"])
        arguments = {"command": "echo > x", "dir_path": ".git/hooks"}
        self.assertEqual(self.tool("gemini", "run_shell_command", arguments)["decision"], "deny")

        event = json.dumps({"cwd": str(self.work), "tool_name": "run_shell_command",
                            "tool_input": {"command": "npm ci"}})
        agent = self.write("~/agent.py", f"""
            import subprocess
            subprocess.run(["{self.program}", "hook", "gemini", "{self.home}/policy.star"],
                           input={event!r}, text=True)""")
        for options, wanted in ([], "ask"), (["-p", "x"], "deny"), (["--prompt=x"], "deny"):
            self.assertIn(f'"{wanted}"', Terminal(self, "python3", agent, *options).expect("}"))

    def test_copilot_and_opencode(self):
        replies = [self.hook("copilot", {"toolName": "bash", "toolArgs": form({"command": text})})
                   for form in (dict, json.dumps) for text in SCRIPTS]
        self.assertEqual([reply and reply["permissionDecision"] for reply in replies],
                         ["allow", "ask", "deny", None] * 2)
        for flags, on_prompt in ([], "deny"), (["--sandbox"], "ask"):
            replies = [self.tool("opencode", "bash", {"command": text}, *flags) for text in SCRIPTS]
            self.assertEqual([reply.get("decision") for reply in replies],
                             ["allow", on_prompt, "deny", None])

    def test_a_question_that_the_agent_would_answer_denies(self):
        event = {"tool_name": "Bash", "tool_input": {"command": "npm ci"}}
        for mode, wanted in ("acceptEdits", "ask"), ("bypassPermissions", "deny"), ("auto", "deny"):
            reply = self.hook("claude", event | {"permission_mode": mode})["hookSpecificOutput"]
            self.assertEqual(reply["permissionDecision"], wanted, mode)

    def test_an_unknown_shape_blocks_with_a_reason(self):
        for agent, name, fields in [
            ("claude", "Write", {"target": "x"}),
            ("claude", "Edit", {"file_path": {"a": "x"}}),
            ("claude", "Bash", ["ls"]),
            ("codex", "apply_patch", {"command": "--- a/x"}),
            ("gemini", "write_file", {"file_path": 7}),
            ("opencode", "bash", {"cmd": "ls"}),
            ("opencode", "write", {"filePath": "a\0b"}),
        ]:
            event = json.dumps({"cwd": str(self.work), "tool_name": name, "tool_input": fields})
            self.assertIn("bad-event", self.vaultc("hook", agent, stdin=event, status=ERROR).stderr)
        reply = self.hook("copilot", {"toolName": "create", "toolArgs": {}})
        self.assertEqual(reply["permissionDecision"], "deny")
        self.assertIn("`create`", reply["permissionDecisionReason"])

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
            "judged 'ls'",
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
        self.assertIn("judged 'ls'", arguments.pop("command"))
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


unittest.main()
