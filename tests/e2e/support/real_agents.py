"""Runs the real agents against the scripted model, with a made-up home and key.

A test file calls `own_network()` first, so that an agent can reach nothing but the loopback.
scripts/get-agents installs the agents; without them these tests are skipped.
"""

import contextlib
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from support.mock_model import Call, Model
from support.world import IS_ROOT, World

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PROGRAMS = CACHE / "vault-agents/node_modules/.bin"
KEY = "key-of-no-account"
REQUEST = "Do the steps."
# Codex starts a daemon. In a process namespace, that ends with the test's own first process.
OWN_PROCESSES = ["unshare", *([] if IS_ROOT else ["--map-current-user"]), "--pid", "--mount-proc",
                 "--kill-child"]
PATIENCE = 120  # seconds
HEADLESS = {"claude": ["-p"], "codex": ["exec"], "gemini": ["-p"], "opencode": ["run"],
            "copilot": ["-p"]}
# Before the request, for an agent that is to stay on its terminal.
INTERACTIVE = {"claude": ["--"], "codex": [], "gemini": ["-i"], "opencode": ["--prompt"],
               "copilot": ["-i"]}


def shell_call(agent, command, **more):
    if agent == "codex":
        return Call("exec_command", {"cmd": command} | more)
    tool = {"claude": "Bash", "gemini": "run_shell_command"}.get(agent, "bash")
    return Call(tool, {"command": command, "description": "One step"} | more)


def first_run_answers(agent, project, url):
    """The variables, and the files in the home folder, of someone who has used the agent before."""
    if agent == "claude":
        return ({"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url,
                 "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
                {".claude.json": {"hasCompletedOnboarding": True,
                                  "bypassPermissionsModeAccepted": True,
                                  "customApiKeyResponses": {"approved": [KEY[-20:]]},
                                  "projects": {project: {"hasTrustDialogAccepted": True}}}})
    if agent == "codex":
        return ({"SCRIPTED_KEY": KEY}, {".codex/config.toml": f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            check_for_update_on_startup = false
            notice.model_migrations."gpt-5.5" = "gpt-6-sol"
            projects."{project}".trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            base_url = "{url}/v1"
            env_key = "SCRIPTED_KEY"
            """})
    if agent == "gemini":
        return ({"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url,
                 "GEMINI_MODEL": "gemini-2.5-flash"},
                {".gemini/trustedFolders.json": {project: "TRUST_FOLDER"},
                 ".gemini/settings.json": {
                     "security": {"auth": {"selectedType": "gemini-api-key"}},
                     "privacy": {"usageStatisticsEnabled": False}}})
    if agent == "opencode":
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {"model": {}},
                    "options": {"apiKey": KEY, "baseURL": f"{url}/v1"}}
        return ({"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"},
                {".config/opencode/opencode.json": {"model": "scripted/model",
                                                    "provider": {"scripted": provider}}})
    return ({"COPILOT_OFFLINE": "true", "COPILOT_MODEL": "gpt-4.1",
             "COPILOT_PROVIDER_API_KEY": KEY, "COPILOT_PROVIDER_BASE_URL": f"{url}/v1"},
            {".copilot/config.json": {"trustedFolders": [project]}})


class Screen:
    """A program in a tmux server of its own."""

    def __init__(self, world, command, environment, folder):
        self.tmux = ["tmux", "-u", "-S", str(world.root / "tmux")]
        subprocess.run([*self.tmux, "-f", "/dev/null", "new-session", "-d", "-x", "150", "-y", "50",
                        "exec " + shlex.join(map(str, command))],
                       env=environment, cwd=folder, check=True)
        self.first = int(subprocess.check_output([*self.tmux, "display", "-p", "#{pane_pid}"]))
        world.addCleanup(self.close)

    def close(self):
        if self.first:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.first, signal.SIGKILL)
            subprocess.run([*self.tmux, "kill-server"], capture_output=True)
        self.first = None

    def text(self):
        return subprocess.check_output([*self.tmux, "capture-pane", "-p", "-J"], text=True)

    def expect(self, *choices):
        """Waits until the screen shows one of these texts, and gives all of it."""
        deadline = time.monotonic() + PATIENCE
        while not any(choice in self.text() for choice in choices):
            assert time.monotonic() < deadline, f"{choices} never came:\n{self.text()}"
            time.sleep(0.1)
        return self.text()

    def press(self, *keys):
        subprocess.run([*self.tmux, "send-keys", *keys], check=True)

    def answer(self, question, *keys):
        """An agent ignores keys that come too soon, so they are pressed until the question goes."""
        self.expect(question)
        deadline = time.monotonic() + PATIENCE
        while question in self.text():
            assert time.monotonic() < deadline, f"{keys} did not answer:\n{self.text()}"
            for key in keys:
                self.press(key)
                time.sleep(0.3)


class AgentWorld(World):
    """`self.model` is there from the start, so that a policy can name its port."""

    def setUp(self):
        if not PROGRAMS.exists():
            self.skipTest("the agents are not installed; see scripts/get-agents")
        devices = [name for _, name in socket.if_nameindex()]
        assert "VAULTC_TEST_NETWORK" in os.environ, f"an agent could get out through {devices}"
        super().setUp()
        self.model = Model()
        self.addCleanup(self.model.close)
        self.addCleanup(self.end_sessions)

    def end_sessions(self):
        for session in self.json("session", "list")["sessions"]:
            self.vaultc("session", "end", session["name"], "--workspace", session["workspace"],
                        status=None)

    def introduce(self, agent):
        """Writes those of the agent's first-run files that are missing. Gives all its variables."""
        if agent == "gemini" and int(self.shell("node -p 'parseInt(process.versions.node)'")) < 20:
            self.skipTest("Gemini CLI needs Node 20")
        variables, files = first_run_answers(agent, str(self.work), self.model.url)
        for name, content in files.items():
            if not (self.home / name).exists():
                text = content if isinstance(content, str) else json.dumps(content)
                self.write(f"~/{name}", text)
        path = f"{Path(shutil.which('node')).parent}:{self.env['PATH']}"
        return self.env | {"PATH": path, "SHELL": "/bin/bash"} | variables

    def script(self, agent, steps):
        self.model.calls = [shell_call(agent, step) if isinstance(step, str) else step
                            for step in steps]
        self.model.told = []

    def converse(self, agent, steps, *options, wrapper=(), folder=None, variables=None):
        """Runs the agent headless through `steps`, each a command or a Call.

        Gives what the model was told of each. `wrapper` goes before the agent's program.
        """
        self.script(agent, steps)
        [mode] = HEADLESS[agent]
        words = [*options, mode] if mode.startswith("-") else [mode, *options]
        with tempfile.TemporaryFile("w+", errors="replace") as log:  # a server would hold a pipe
            process = subprocess.Popen(
                [*map(str, wrapper), PROGRAMS / agent, *words, REQUEST], cwd=folder or self.work,
                env=self.introduce(agent) | (variables or {}), stdin=subprocess.DEVNULL,
                stdout=log, stderr=log, start_new_session=True)
            try:
                process.wait(PATIENCE)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            log.seek(0)
            self.agent_output = log.read()
        self.assertEqual(len(self.model.told), len(steps),
                         f"{self.model.told}\n{self.agent_output[-4000:]}")
        return self.model.told

    def on_screen(self, agent, steps, *options, wrapper=(), variables=None):
        """The same with the agent's own interface, which the test then works as a person would."""
        self.script(agent, steps)
        command = [*OWN_PROCESSES, "sh", "-c", '"$@"; sleep 20', "sh",
                   *wrapper, PROGRAMS / agent, *options, *INTERACTIVE[agent], REQUEST]
        return Screen(self, command, self.introduce(agent) | (variables or {}), self.work)
