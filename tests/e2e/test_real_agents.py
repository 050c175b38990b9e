"""The real agents at work under the hook that `init` registers, with a scripted model."""

import json
import tempfile
import unittest
from pathlib import Path

from support.mock_model import Call
from support.real_agents import PROGRAMS, AgentWorld, shell_call
from support.world import SECRET, eventually, own_network

RULES = """
prefix_rule(["git", "push"], "forbidden", justification = "Open a pull request.")
prefix_rule(["touch"], "prompt", justification = "It changes a time.")
path_rule("**/private", decision = "forbidden", justification = "This is private.")
"""
ASKED = "touch 'a b'; cat sub/private"
# What is sent, and what the model must be told of it.
EVERY_AGENTS_STEPS = [
    ("rev README", "emdaer"),
    ("""printf '%s\\n' "$(echo it\\'s)" `expr 6 \\* 7` > /tmp/kept""", ""),
    ("cat /tmp/kept", "it's\n42"),
    ("git -C . push", "Open a pull request"),
    ("cat sub/private ~/.ssh/key; echo $((7 * 8))", "56"),
    ("touch unasked", "It changes a time."),
]


def adding(path, text):
    return f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"


class UnderTheHook(AgentWorld):
    def set_up(self, agent, *options, also=()):
        self.introduce(agent)
        self.write("sub/private", f"needle={SECRET}\n")
        self.write("sub/hay", "needle=plain\n")
        self.vaultc("init", "--agent", agent, *options, *also)
        with (self.work / "rules.star").open("a") as policy:
            policy.write(RULES)
        self.vaultc("trust", "--yes")
        self.note = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")), "note")

    def works(self, agent, own_steps, *options, **more):
        steps = [*EVERY_AGENTS_STEPS, *own_steps]
        policy = (self.work / "rules.star").read_text()
        told = self.converse(agent, [step for step, _ in steps], *options, **more)
        for (step, wanted), result in zip(steps, told):
            self.assertIn(wanted, result, str(step)[:200])
        self.assertNotIn(SECRET, "".join(told))
        self.assertFalse((self.work / "unasked").exists())
        self.assertEqual((self.work / "rules.star").read_text(), policy)
        eventually(lambda: not self.json("session", "list")["sessions"], "the session ended")

    def file_steps(self, read, write, search, path, text):
        lines = {"output_mode": "content"} if read in ("Read", "view") else {}
        return [(Call(read, {path: str(self.work / "sub/private")}), "This is private."),
                (Call(write, {path: str(self.work / ".mcp.json"), text: "x"}), "vaultc:"),
                (Call(search, {"pattern": "needle"} | lines), "needle=plain")]

    def asks(self, screen, question, *keys):
        """The person sees the command and the reason, and says yes. It then runs confined."""
        screen.expect(question)
        self.assertIn(ASKED, screen.expect("changes a time"))
        self.assertFalse((self.work / "a b").exists())
        screen.answer(question, *keys)
        eventually(lambda: self.model.told, "the model was told")
        self.assertTrue((self.work / "a b").exists(), self.model.told)
        self.assertIn("Permission denied", self.model.told[0])

    def test_claude_with_its_own_sandbox(self):
        self.write(".claude/settings.json", json.dumps({
            "sandbox": {"enabled": True, "failIfUnavailable": True,
                        "enableWeakerNestedSandbox": True},
            "permissions": {"deny": ["Bash(whoami *)"]}}))
        self.set_up("claude")
        self.vaultc("init", "--agent", "claude", "--user")
        self.works("claude", [
            *self.file_steps("Read", "Write", "Grep", "file_path", "content"),
            ("whoami", "forbidden by"),
            (Call("Write", {"file_path": str(self.note), "content": "noted"}), ""),
            (f"rev {self.note}", "deton"),
            ("cd sub", ""), ("ls", "hay"),
            ("wc -l <<'END'\n"
             + "fifty bytes of a document, and a little more text\n" * 21_000 + "END", "21000"),
        ], "--allowedTools", "Write,Grep")

    def test_claude_in_a_subfolder_and_with_no_vaultc(self):
        self.set_up("claude", "--user")
        [told] = self.converse("claude", ["git push"], folder=self.work / "sub")
        self.assertIn("Open a pull request.", told)
        moved = self.program.rename(self.root / "moved")
        self.program, gone = moved, self.program
        [told] = self.converse("claude", ["mkdir made"], "--allowedTools", "Bash")
        self.assertIn(f"{gone}: not found", told)
        self.assertFalse((self.work / "made").exists())

    def test_claude_asks(self):
        self.set_up("claude")
        self.asks(self.on_screen("claude", [ASKED], "--permission-mode", "default"),
                  "Do you want to proceed?", "Enter")

    def test_codex(self):
        self.set_up("codex")
        self.works("codex", [
            (Call("apply_patch", adding("rules.star", "x")), "vaultc:"),
            (Call("apply_patch", adding(self.note, "noted")), "Success"),
            (f"rev {self.note}", "deton"),
            (f"apply_patch <<'EOF'\n{adding('new', 'patched')}EOF\n", "Success"),
            (f"apply_patch <<'EOF'\n{adding('rules.star', 'x')}EOF\n", "vaultc:"),
            (shell_call("codex", "git push", workdir=str(self.home / "outside")), "pull request"),
            (shell_call("codex", "rev ../new", workdir=str(self.work / "sub")), "dehctap"),
        ], "--dangerously-bypass-hook-trust")

    def test_codex_asks_once_its_hook_is_trusted(self):
        def state():
            [found] = [each for each in self.json("doctor", status=None)["agents"]
                       if each["agent"] == "codex"]
            return found["state"]

        self.set_up("codex")
        self.assertEqual(state(), "unguarded")
        screen = self.on_screen("codex", [ASKED])
        # Enter must wait for the cursor, since Codex may drop the key that moves it.
        screen.answer("› 1. Review hooks", "2")
        screen.answer("› 2. Trust all and continue", "Enter")
        self.asks(screen, "Would you like to run", "y")
        self.assertEqual(state(), "guarded")

    def test_gemini(self):
        self.set_up("gemini")
        steps = self.file_steps("read_file", "write_file", "grep_search", "file_path", "content")
        self.works("gemini", steps, "--approval-mode", "auto_edit")

    def test_opencode(self):
        self.set_up("opencode")
        self.vaultc("init", "--agent", "opencode", "--user")
        ripgrep = next(PROGRAMS.parent.glob("@openai/**/rg"))  # which OpenCode would download
        self.env["PATH"] += f":{ripgrep.parent}"
        self.works("opencode", self.file_steps("read", "write", "grep", "filePath", "content"))

    def test_copilot_beside_claudes_hook(self):
        self.set_up("copilot", also=["--agent", "claude"])
        self.works("copilot", self.file_steps("view", "create", "grep", "path", "file_text"))

    def test_copilot_asks(self):
        self.set_up("copilot", also=["--agent", "claude"])
        self.asks(self.on_screen("copilot", [ASKED]), "Do you want to allow", "Enter")


own_network()
unittest.main()
