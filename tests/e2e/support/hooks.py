"""Gives a hook the events that each agent sends, and runs what it answers."""

import json
import textwrap
from dataclasses import dataclass

from support.world import World

SHELL_TOOLS = {"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command",
               "opencode": "bash", "copilot": "bash"}


@dataclass
class Reply:
    decision: str | None
    reason: str
    arguments: dict  # empty unless they were changed

    @property
    def command(self):
        return self.arguments["command"]


def reply_in(output):
    given = json.loads(output or "{}")
    given |= given.get("hookSpecificOutput", {})

    def first(*keys):
        return next((given[key] for key in keys if key in given), None)

    return Reply(first("permissionDecision", "decision"),
                 first("permissionDecisionReason", "reason") or "",
                 first("updatedInput", "tool_input", "modifiedArgs") or {})


class HookWorld(World):
    def setUp(self):
        super().setUp()
        self.addCleanup(self.end_sessions)

    def sessions(self):
        return self.json("session", "list")["sessions"]

    def end_sessions(self):
        for session in self.sessions():
            self.vaultc("session", "end", session["name"], "--workspace", session["workspace"],
                        status=None)

    def adopt(self, rules="", posture="permissive"):
        self.write("rules.star", f'load("@std//postures.star", "{posture}")\n{posture}()\n'
                   + textwrap.dedent(rules))
        self.vaultc("trust", "--yes")

    def event(self, agent, tool, arguments, conversation="one", **more):
        if agent == "copilot":
            fields = {"sessionId": conversation, "toolName": tool, "toolArgs": arguments}
        else:
            fields = {"session_id": conversation, "tool_name": tool, "tool_input": arguments}
        return json.dumps({"cwd": str(self.work)} | fields | more)

    def use(self, agent, tool, arguments, **more):
        event = self.event(agent, tool, arguments, **more)
        return reply_in(self.vaultc("hook", agent, "--sandbox", stdin=event).stdout)

    def send(self, script, agent="claude", **more):
        return self.use(agent, SHELL_TOOLS[agent], {"command": script}, **more)

    def bash(self, command, **options):
        return self.call("bash", "-c", command, **options)

    def do(self, script, agent="claude", status=0, **more):
        """As an agent would whose person says yes."""
        return self.bash(self.send(script, agent, **more).command, status=status)
