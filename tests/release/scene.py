"""The made-up machine on which the release's files were recorded, and are opened again."""

import json
import shutil
from pathlib import Path

from support.world import World, own_network

FIXTURES = Path(__file__).resolve().parent
# A trust record holds its project's path, so the path is fixed, in a mount namespace of our own.
TOP = Path("/var/opt")

# Where each stored file lies, from the home folder.
STORED = {
    "always.star": ".config/vault/always.star",
    "audit.log": "audit.log",
    "claude.json": "project/.claude/settings.json",
    "codex.json": "project/.codex/hooks.json",
    "cursor.json": "project/.cursor/hooks.json",
    "gemini.json": "project/.gemini/settings.json",
}
TRUST_FOLDER = ".local/state/vault/trust"
AGENTS = ["claude", "codex", "cursor", "gemini"]


def enter_own_mounts() -> None:
    own_network(f"mount -t tmpfs release {TOP}")


def shell_event(agent: str, command: str) -> str:
    event: dict[str, object] = {"cwd": str(TOP / "home/project")}
    if agent == "cursor":
        event |= {"hook_event_name": "beforeShellExecution", "command": command}
    else:
        tool = "run_shell_command" if agent == "gemini" else "Bash"
        event |= {"tool_name": tool, "tool_input": {"command": command}}
    return json.dumps(event)


class Scene(World):
    def setUp(self) -> None:
        super().setUp()
        self.home = Path(shutil.move(self.home, TOP / "home"))
        self.addCleanup(shutil.rmtree, self.home)
        self.work = self.home / "project"
        self.program = Path(shutil.copy(self.program, TOP / "vaultc"))
        self.env |= {"HOME": str(self.home), "PATH": f"{TOP}:/usr/bin:/bin"}
        shutil.copytree(FIXTURES / "project", self.work, dirs_exist_ok=True)
        self.write("pinned-secret", "made up")
