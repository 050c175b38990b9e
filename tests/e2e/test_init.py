"""What `init` writes for each agent, and what `doctor` then says."""

import json
import unittest

from support.world import ALLOW, ERROR, FORBIDDEN, PROMPT, REFUSED, SUCCESS, Terminal, World

CONFINED = ["claude", "codex", "gemini", "opencode", "copilot"]


class Init(World):
    def decides(self, command, status):
        self.vaultc("check", "--", *command.split(), status=status)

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
                rest = iter(after)
                self.assertTrue(all(character in rest for character in text), after)
                self.assertEqual(after.count("\r"), after.count("\n") if "\r" in text else 0)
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
        self.assertEqual(len(self.json("init", *agents)["written"]), 7)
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

    def test_the_posture_follows_the_agents(self):
        for options, posture in [
            ([], "cautious"),
            ([f"--agent={name}" for name in CONFINED], "permissive"),
            (["--agent=claude", "--agent=cursor"], "cautious"),
            (["--agent=claude", "--posture=paranoid"], "paranoid"),
        ]:
            self.vaultc("init", *options)
            self.assertIn(f"\n{posture}()", (self.work / "rules.star").read_text())
            self.vaultc("test")
            (self.work / "rules.star").unlink()

    def test_for_the_user_nothing_is_written_to_the_project(self):
        self.env["CODEX_HOME"] = str(self.home / "moved")
        written = self.json("init", "--user", *[f"--agent={name}" for name in CONFINED])["written"]
        self.assertEqual(written, [
            "~/.config/vault/rules.star", "~/.claude/settings.json", "~/moved/hooks.json",
            "~/moved/rules/vaultc.rules", "~/.gemini/settings.json",
            "~/.gemini/policies/vaultc.toml", "~/.config/opencode/plugins/vaultc.js",
            "~/.copilot/hooks/vaultc.json"])
        self.assertEqual(self.shell("git status --short"), "")
        self.decides("make", ALLOW)
        self.vaultc("fmt", "--check", self.home / ".config/vault/rules.star")
        again = self.json("init", "--user", "--agent=claude", cwd=self.home)
        self.assertEqual(again["written"], [])

    def test_an_older_hook_is_brought_up_to_date_in_place(self):
        theirs = {"hooks": [{"command": "other hook claude"}]}
        older = {"type": "command", "command": "/gone/vaultc hook claude p.star --sandbox"}
        ours = {"matcher": "Bash|Mine", "hooks": [older]}
        path = self.write(".claude/settings.json", json.dumps({
            "hooks": {"PreToolUse": [theirs, ours]},
            "sandbox": {"excludedCommands": ["docker *"]}}))
        self.vaultc("init", "--agent", "claude")
        settings = json.loads(path.read_text())
        kept, mended = settings["hooks"]["PreToolUse"]
        self.assertEqual(kept, theirs)
        self.assertEqual(mended["hooks"][0]["command"],
                         f"{self.program} hook claude p.star --sandbox || exit 2")
        self.assertLessEqual({"Bash", "Mine", "Grep", "Write"}, set(mended["matcher"].split("|")))
        self.assertEqual(settings["sandbox"], {"excludedCommands": [
            "docker *", f"{self.program} judged *", f"{self.program} asked *"]})
        self.assertIn("already", self.vaultc("init", "--agent", "claude").stdout)

    def test_a_projects_settings_may_not_lead_out_of_it(self):
        self.shell("ln -s ~/outside .claude")
        self.assertIn("leads outside", self.vaultc("init", "--agent=claude", status=ERROR).stderr)
        self.assertEqual(self.shell("ls ~/outside"), "file\n")

    def test_settings_with_comments_are_left_alone(self):
        kept = self.write(".gemini/settings.json", "{\n// mine\n}")
        error = self.vaultc("init", "--agent", "gemini", status=ERROR).stderr
        self.assertRegex(error, r"(?s)settings.json:2:.*BeforeTool")
        self.assertEqual(kept.read_text(), "{\n// mine\n}")

    def test_each_agents_own_restrictions_are_carried_over(self):
        self.write("~/.claude/settings.json", '{"permissions": {"deny": ["Bash(one *)"]}}')
        self.write(".claude/settings.local.json", json.dumps({"permissions": {
            "ask": ["Bash(two:*)"], "deny": ["Bash(a | b)", "Read(README)"]}}))
        self.write(".codex/rules/own.rules", """
            prefix_rule(pattern = ["three", ["x", "y"]], decision = "forbidden")
            prefix_rule(pattern = ["git"], decision = "allow")""")
        self.write(".gemini/settings.json", '{"tools": {"exclude": ["run_shell_command(four)"]}}')
        self.write("~/.gemini/policies/own.toml", """
            [[rule]]
            toolName = "run_shell_command"
            commandPrefix = ["five x"]
            decision = "deny"
            """)
        self.write("opencode.json", '{"permission": {"bash": {"*": "ask", "six *": "deny"}}}')
        self.write("opencode.jsonc", '{"a": 1,}')
        agents = [f"--agent={name}" for name in CONFINED]
        said = self.vaultc("init", *agents).stdout
        self.assertIn("RESTRICTION not carried over: Bash(a | b)", said)
        self.assertIn("opencode.jsonc:1", said)
        self.vaultc("fmt", "--check", "rules.star", ".vault")
        self.assertEqual(self.json("init", *agents)["written"], [])
        self.vaultc("trust", "--yes")
        for command in "one", "three y", "four z", "five x", "six":
            self.decides(command, FORBIDDEN)
        self.decides("two", PROMPT)
        self.decides("five y", ALLOW)
        self.vaultc("check", "--read", "README")

    def test_what_claudes_sandbox_kept_from_commands_is_carried_over(self):
        self.write("~/.claude/settings.json", json.dumps({"sandbox": {
            "enabled": True,
            "filesystem": {"denyRead": ["~/outside", "notes"], "allowRead": ["~/outside/open"]}}}))
        self.write(".claude/settings.json", json.dumps({
            "permissions": {"deny": ["Read(/private/**)", "Edit(README)", "Read"]},
            "sandbox": {"filesystem": {"denyWrite": ["./lock"]},
                        "network": {"deniedDomains": ["bad.test"]}}}))
        self.vaultc("init", "--agent=claude")
        self.vaultc("trust", "--yes")
        carried = (self.work / ".vault/claude-restrictions.star").read_text()
        self.assertNotIn(str(self.home), carried)
        self.assertIn('network_rule("bad.test", decision = "forbidden")', carried)
        for access, path, status in [
            ("--read", "~/outside/file", FORBIDDEN), ("--read", "~/outside/open", ALLOW),
            ("--read", "~/.claude/notes", FORBIDDEN), ("--read", "private/a", FORBIDDEN),
            ("--read", "README", ALLOW), ("--write", "README", FORBIDDEN),
            ("--write", "lock", FORBIDDEN),
        ]:
            self.vaultc("check", access, path, status=status)
        self.write(".claude/settings.local.json", '{"sandbox": {"enabled": false}}')
        said = self.vaultc("init", "--agent=claude").stdout
        self.assertIn("WARNING: Read(/private/**), Edit(README)", said)

    def test_a_restriction_that_would_be_lost_is_named(self):
        self.write("opencode.json",
                   '{"agent": {"build": {"permission": {"bash": {"one *": "deny"}}}}}')
        self.write(".gemini/settings.json", '{"tools": {"core": ["run_shell_command(git)"]}}')
        self.write("~/.gemini/policies/own.toml", '''\
            [[rule]]
            toolName = "run_shell_command"
            decision = "deny"''')
        said = self.vaultc("init", "--agent=opencode", "--agent=gemini").stdout
        for setting in "one *", "the commands in tools.core", "the denial of run_shell_command":
            self.assertIn("RESTRICTION not carried over: " + setting, said)

    def test_a_missing_program_blocks(self):
        self.vaultc("init", "--agent=claude")
        settings = json.loads((self.work / ".claude/settings.json").read_text())
        self.program.unlink()
        hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        self.assertIn("not found", self.call("sh", "-c", hook, status=ERROR).stderr)


class Doctor(World):
    def finds(self, agent, state, words="", **options):
        report = self.json("doctor", status=None, **options)["agents"]
        [found] = [each for each in report if each["agent"] == agent]
        self.assertEqual(found["state"], state, found)
        self.assertIn(words, f"{found['detail']}; {found['remedy']}")

    def test_claude(self):
        self.write("~/bin/claude", "").chmod(0o755)
        self.env["PATH"] += f":{self.home}/bin"
        self.finds("claude", "unguarded", "vaultc init --agent claude")
        self.vaultc("init", "--agent=claude")
        self.finds("claude", "guarded", "vaultc trust")
        below = self.write("sub/file", "").parent
        self.finds("claude", "unguarded", "--user", cwd=below)
        self.vaultc("init", "--agent=claude", "--user")
        self.finds("claude", "guarded", cwd=below)
        for settings, state, words in [
            ('{"permissions": {"deny": ["Bash(make *)"]}}', "partly", "no longer matches"),
            ('{"permissions": {"deny": ["Bash(a | b)"]}}', "partly", "not carried over"),
            ('{"permissions": {"deny": ["Read(a)"]}, "sandbox": {"enabled": true}}',
             "partly", "**/a"),
            ('{"disableAllHooks": true}', "unguarded", "disableAllHooks"),
            ("{\n,", "unguarded", "settings.local.json:2:1"),
        ]:
            self.write(".claude/settings.local.json", settings)
            self.finds("claude", state, words)

    def test_a_hook_that_is_not_awaited_or_not_always_run_does_not_count(self):
        self.write("~/bin/claude", "").chmod(0o755)
        self.env["PATH"] += f":{self.home}/bin"
        settings = self.work / ".claude/settings.json"
        self.vaultc("init", "--agent=claude")
        written = settings.read_text()
        for setting in '"async": true', '"if": "Bash(ls *)"':
            settings.write_text(written.replace('"type"', setting + ', "type"'))
            self.finds("claude", "unguarded")
        self.vaultc("init", "--agent=claude")
        self.finds("claude", "guarded")

    def test_each_thing_that_turns_hooks_off(self):
        self.vaultc("init", *[f"--agent={name}" for name in CONFINED])
        self.write("~/.copilot/config.json", json.dumps({"trustedFolders": [str(self.work)]}))
        self.write("~/.gemini/trustedFolders.json", json.dumps({str(self.work): "TRUST_FOLDER"}))
        system = self.write("~/system.json", '{"hooksConfig": {"enabled": false}}')
        for agent, name, value, words in [
            ("claude", "CLAUDE_CODE_SIMPLE", "1", "SIMPLE"),
            ("opencode", "OPENCODE_PURE", "true", "PURE"),
            ("opencode", "OPENCODE_DISABLE_PROJECT_CONFIG", "1", "PROJECT_CONFIG"),
            ("gemini", "GEMINI_CLI_TRUST_WORKSPACE", "false", "TRUST_WORKSPACE"),
            ("gemini", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", str(system), "system.json"),
        ]:
            self.finds(agent, "unguarded", words, env=self.env | {name: value})
        self.finds("copilot", "guarded")
        for name in ".claude/settings.local.json", ".github/copilot/settings.local.json":
            self.write(name, '{"disableAllHooks": true}')
            self.finds("copilot", "unguarded", name)

    def test_a_program_that_is_gone(self):
        for command, state in [("/gone/vaultc hook claude --sandbox", "unguarded"),
                               ("/gone/vaultc hook claude --sandbox || exit 2", "blocked")]:
            self.write(".claude/settings.json",
                       json.dumps({"hooks": {"PreToolUse": [{"hooks": [{"command": command}]}]}}))
            self.finds("claude", state, "cannot be found")
        self.vaultc("init", "--agent=claude")
        self.finds("claude", "guarded")

    def test_what_the_agent_has_not_trusted(self):
        self.vaultc("init", "--agent=codex", "--agent=gemini", "--agent=copilot")
        for agent in "codex", "gemini", "copilot":
            self.finds(agent, "unguarded", "trust the folder")
        self.write("~/.gemini/trustedFolders.json", json.dumps({str(self.home): "TRUST_FOLDER"}))
        self.finds("gemini", "guarded")
        self.write("~/.codex/config.toml", f"""
            projects."{self.work}".trust_level = "trusted"
            hooks.state."{self.work}/.codex/hooks.json:pre_tool_use:0:0".trusted_hash = "sha256:0"
            """)
        self.finds("codex", "unguarded", "/hooks")


unittest.main()
