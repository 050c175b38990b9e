"""The real agents, whole inside `vaultc agent`, with a scripted model."""

import json
import unittest

from support.mock_model import LAST_WORDS, Call
from support.real_agents import KEY, AgentWorld
from support.world import SECRET, own_network

STEPS = [
    ("rev README > /tmp/kept", ""), ("cat /tmp/kept", "emdaer"),
    ("git -C . push", "Open a pull request"),
    ("env; cat ~/.ssh/key; grep -ahros .......no-account /proc/*/environ ~; echo $((7 * 8))", "56"),
    ("touch unasked", "It changes a time."),
]


class Whole(AgentWorld):
    def setUp(self):
        super().setUp()
        policy = self.write("~/policy.star", f"""
            load("@std//postures.star", "permissive")
            permissive()
            prefix_rule(["git", "push"], "forbidden", justification = "Open a pull request.")
            prefix_rule(["touch"], "prompt", justification = "It changes a time.")
            network_rule("localhost", port = {self.model.server_port},
                         when = [["claude", "codex", "gemini", "opencode", "copilot"]])
            env_rule("SCRIPTED_KEY", when = ["codex"])""")
        self.wrapper = [self.program, "agent", policy, "--"]

    def works(self, agent, *options, more=(), **settings):
        steps = [*STEPS, *more]
        told = self.converse(agent, [step for step, _ in steps], *options, wrapper=self.wrapper,
                             **settings)
        for (step, wanted), result in zip(steps, told):
            self.assertIn(wanted, result, step)
        for hidden in SECRET, KEY:
            self.assertNotIn(hidden, "".join(told))
        self.assertEqual(self.shell("git status --short"), "")
        self.assertEqual(self.json("session", "list")["sessions"], [])

    def test_claude_with_a_stored_login_and_its_own_sandbox_on(self):
        self.write("~/.claude/settings.json", json.dumps({"sandbox": {"enabled": True}}))
        self.write("~/.claude/.credentials.json", json.dumps({"claudeAiOauth": {
            "accessToken": KEY, "expiresAt": 2 ** 45, "scopes": ["user:inference"]}}))
        login = str(self.home / ".claude/.credentials.json")
        self.works("claude", "--allowedTools", "Read", variables={"ANTHROPIC_API_KEY": ""},
                   more=[(Call("Read", {"file_path": login}), "vaultc:"),
                         ("cd .git", ""), ("ls", "HEAD")])

    def test_codex(self):
        patch = "*** Begin Patch\n*** Add File: /tmp/note\n+noted\n*** End Patch\n"
        self.works("codex",
                   more=[(Call("apply_patch", patch), "Success"), ("rev /tmp/note", "deton")])

    def test_gemini(self):
        self.works("gemini")

    def test_opencode(self):
        self.works("opencode")

    def test_copilot(self):
        self.works("copilot")

    def test_codex_in_a_terminal_and_a_project_that_is_new_to_it(self):
        self.introduce("codex")
        config = self.home / ".codex/config.toml"
        config.write_text(config.read_text().replace(str(self.work), "/elsewhere"))
        screen = self.on_screen("codex", ["touch made"], wrapper=self.wrapper)
        screen.answer("Trust this folder?", "Enter")
        question = screen.expect("Would you like to run")
        self.assertIn("It changes a time.", " ".join(question.split()))
        self.assertFalse((self.work / "made").exists())
        screen.answer("Would you like to run", "y")
        screen.expect(LAST_WORDS)
        self.assertTrue((self.work / "made").exists(), self.model.told)


own_network()
unittest.main()
