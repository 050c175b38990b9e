"""The agents' own tools, which read, write, patch and search outside the sandbox."""

import unittest

from support.hooks import HookWorld

RULES = 'path_rule("**/.env", decision = "forbidden", justification = "This holds secrets.")'
# The argument for a path, then the tools that read, and those that write.
TOOLS = {"claude": ("file_path", ["Read"], ["Write", "Edit"]),
         "codex": ("path", ["view_image"], []),
         "gemini": ("file_path", ["read_file"], ["write_file", "replace"]),
         "opencode": ("filePath", ["read"], ["write", "edit"]),
         "copilot": ("path", ["view"], ["create", "edit"])}


def patch(*lines):
    return "\n".join(["*** Begin Patch", "*** Add File: harmless", "+x", *lines, "*** End Patch"])


class Tools(HookWorld):
    def setUp(self):
        super().setUp()
        self.adopt(RULES)
        self.shell("mkdir clean sub; touch .env sub/.env; ln -s .env link")

    def test_reading_and_writing(self):
        for agent, (field, readers, writers) in TOOLS.items():
            for tools, refused in (readers, ["link"]), (writers, ["rules.star", ".git/hooks/x"]):
                for tool in tools:
                    for path in refused:
                        self.assertEqual(self.use(agent, tool, {field: path}).decision, "deny")
                    self.assertIsNone(self.use(agent, tool, {field: "README"}).decision)

    def test_each_reading_of_a_path_counts(self):
        self.shell("ln -s ~/outside far")
        for agent, path in [("claude", " .env "), ("claude", "~/.ssh/key"),
                            ("claude", "far/../.env"), ("gemini", "%2Eenv"), ("gemini", "@.env"),
                            ("gemini", f"file://{self.home}/.ssh/key")]:
            reply = self.use(agent, TOOLS[agent][1][0], {"file_path": path})
            self.assertEqual(reply.decision, "deny", path)
        reply = self.use("gemini", "replace", {"file_path": "settings.json", "old_string": "x"})
        self.assertIn("whole path", reply.reason)

    def test_the_variables_of_a_process_are_not_read(self):
        self.shell("ln -s /proc/self/environ mine")
        for tool, arguments in [("Read", {"file_path": "mine"}),
                                ("Read", {"file_path": "/proc/1/environ"}),
                                ("Grep", {"pattern": "KEY", "path": "/proc/self"})]:
            self.assertIn("variables", self.use("claude", tool, arguments).reason)
        self.assertIsNone(self.use("claude", "Read", {"file_path": "/proc/cpuinfo"}).decision)

    def test_every_file_of_a_patch(self):
        for line in ("*** Update File: rules.star", "  *** Delete File: rules.star\u00a0\r",
                     "*** Update File: README\n*** Move to: .git/hooks/x"):
            for agent, arguments in [("codex", {"command": patch(line)}), ("copilot", patch(line)),
                                     ("opencode", {"patchText": patch(line)})]:
                self.assertEqual(self.use(agent, "apply_patch", arguments).decision, "deny", line)
        inert = patch("+*** Update File: rules.star")
        self.assertIsNone(self.use("codex", "apply_patch", {"command": inert}).decision)

    def test_codexs_patch_as_a_command_is_left_to_it_only_when_it_is_nothing_else(self):
        command = f"apply_patch <<'EOF'\n{patch('+$x')}\nEOF\n"
        for script in command, "cd 'sub' && " + command:
            reply = self.send(script, "codex")
            self.assertEqual((reply.decision, reply.arguments), (None, {}))
        self.assertEqual(self.send("cd .git/hooks && " + command, "codex").decision, "deny")
        for script in (command + "ls", command + "ls\nEOF", command.replace("'", ""),
                       command.replace("'\n", "'; ls\n"), "cd $(ls) && " + command):
            self.assertIn("--ticket", self.send(script, "codex").command, script)

    def test_a_search_leaves_out_what_is_hidden(self):
        for agent, tool, field in ("claude", "Grep", "glob"), ("opencode", "grep", "include"), (
                "copilot", "grep", "glob"), ("gemini", "grep_search", "include_pattern"):
            reply = self.use(agent, tool, {"pattern": "x"})
            self.assertEqual((reply.decision, reply.arguments["pattern"]), (None, "x"))
            self.assertRegex(reply.arguments[field], r"^(!|:\(exclude).*\.env")
            self.assertEqual(self.use(agent, tool, {"path": "clean"}).arguments, {})
            self.assertEqual(self.use(agent, tool, {"path": ".env"}).decision, "deny")
        reply = self.use("claude", "Grep", {"path": "sub", "glob": ".*"})
        self.assertEqual(reply.arguments["glob"], ".* !**/.env")
        for pattern, wanted in ("*.{c,h}", None), ("src/**/*.py", None), ("*.{c,env}", "deny"), (
                ".ENV", "deny"), ("sub/*", "deny"), ("!x", "deny"):
            self.assertEqual(self.use("opencode", "grep", {"include": pattern}).decision, wanted)

    def test_copilot_running_claudes_hook(self):
        def use(tool, arguments):
            return self.use("claude", tool, arguments, timestamp="2026-01-01T00:00:00Z")

        self.assertIsNone(use("Read", {"path": "README"}).decision)
        self.assertEqual(use("Read", {"path": ".env"}).decision, "deny")
        self.assertEqual(use("Grep", {"paths": ["clean", ".env"]}).decision, "deny")
        self.assertIn("`Write`", use("Write", {}).reason)


unittest.main()
