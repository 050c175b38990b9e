"""`vaultc agent`, with a stand-in for Claude Code that does what the test says."""

import json
import os
import struct
import subprocess
import unittest

from network_mocks import NetworkWorld, fetch
from support.world import (COMMAND_FAILED, REFUSED, SECRET, SUCCESS, VAULTC_FAILED, Terminal,
                           also_as_ordinary_user, eventually)

KEY = "key-of-no-account"
# `send` is its Bash tool, with a person who says yes; `own` is what an MCP server could do.
STAND_IN = """#!/usr/bin/python3
import json, os, socket, subprocess, sys, time
settings = json.load(open(sys.argv[sys.argv.index("--settings") + 1]))
hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

def own(script, stdin=""):
    done = subprocess.run(["bash", "-c", script], input=stdin, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    return done.returncode, done.stdout

def use(tool, cwd=os.getcwd(), hook=hook, **arguments):
    event = {"session_id": "any", "cwd": cwd, "tool_name": tool, "tool_input": arguments}
    status, output = own(hook, json.dumps(event))
    assert status == 0, output
    return json.loads(output or "{}").get("hookSpecificOutput", {})

def rewritten(script):
    return use("Bash", command=script)["updatedInput"]["command"]

def send(script, stdin=""):
    return own(rewritten(script), stdin)

def show(*values):
    print(json.dumps(values), flush=True)

exec(sys.argv[-1])
"""


class StandInWorld(NetworkWorld):
    def setUp(self):
        super().setUp()
        self.write("~/bin/claude", STAND_IN).chmod(0o755)
        self.write("~/.claude/.credentials.json", SECRET)
        self.write("~/.claude.json", json.dumps({"primaryApiKey": SECRET}))
        self.env |= {"PATH": f"{self.home}/bin:{self.root}:{self.env['PATH']}",
                     "ANTHROPIC_API_KEY": KEY}

    def agent_line(self, deeds, rules="", flags=(), options=()):
        policy = self.run_line(rules)[2]
        return [self.program, "agent", policy, *flags, "--", "claude", *options, deeds]

    def agent(self, deeds, *settings, **options):
        """Gives the values that the stand-in showed."""
        self.last = self.call(*self.agent_line(deeds, *settings), **options)
        return [value for line in self.last.stdout.splitlines() for value in json.loads(line)]

    def who_can(self, *scripts, rules=""):
        """For each script, whether it succeeds for the agent itself and as one of its commands."""
        paths = [str(self.write(f"~/script{at}", script)) for at, script in enumerate(scripts)]
        return self.agent(f"for path in {paths}: show([own('sh ' + path)[0] == 0, "
                          "send('sh ' + path)[0] == 0])", rules)


AGENT_ONLY, COMMANDS_ONLY = [True, False], [False, True]
BOTH, NEITHER = [True, True], [False, False]


class Apart(StandInWorld):
    def test_the_agents_state_key_and_hosts_are_not_its_commands(self):
        self.write("~/.claude/skills/one/run.sh", "true")
        self.write("~/.claude.json.backup", SECRET)
        self.env["LOGIN_NAME"] = "plain"
        rules = """
            network_rule("web.test", when = ["claude"])
            network_rule("other.test")
            env_rule("LOGIN_NAME", when = ["claude"])
            path_rule("~/outside", when = ["claude"])"""
        wanted = {"cat ~/.claude/.credentials.json": AGENT_ONLY, "cat ~/.claude.json": AGENT_ONLY,
                  "cat ~/.claude.json.backup": AGENT_ONLY,
                  "echo > ~/.claude/history": AGENT_ONLY, "printenv ANTHROPIC_API_KEY": AGENT_ONLY,
                  "printenv LOGIN_NAME": AGENT_ONLY, "echo > ~/outside/new": AGENT_ONLY,
                  fetch("web.test"): AGENT_ONLY, fetch("other.test"): BOTH,
                  "sh ~/.claude/skills/one/run.sh": BOTH, "echo > made": BOTH,
                  "cat ~/.ssh/key": NEITHER, "printenv MADEUP_TOKEN": NEITHER,
                  "echo > .git/hooks/new": NEITHER, "ls ~/.local/state/vault/hooks": NEITHER}
        self.assertEqual(dict(zip(wanted, self.who_can(*wanted, rules=rules))), wanted)
        self.call("sh", "-ec", ";".join(wanted))

    def test_a_command_gets_nothing_by_starting_the_agent_again(self):
        self.write("~/other/claude", "#!/bin/sh\nprintenv ANTHROPIC_API_KEY").chmod(0o755)
        rules = f"""
            host_executable("claude", ["{self.home}/other/claude"])
            env_rule("ANTHROPIC_API_KEY", when = ["claude"])"""
        self.assertIn(KEY, self.call(*self.run_line(rules), self.home / "other/claude").stdout)
        self.assertEqual(self.agent("show(send('~/other/claude'))", rules), [[1, ""]])

    def test_commands_cannot_see_signal_or_reach_the_agent(self):
        python = 'python3 -c "import socket; {}"'.format
        probes = {"process": "grep -qs 'bin/[c]laude' /proc/[0-9]*/cmdline",
                  "port": python("socket.create_connection(('127.0.0.1', 8302))"),
                  **{name: python(f"socket.socket(socket.AF_UNIX).connect('{name}')")
                     for name in ("/tmp/socket", "socket", "\\0socket")}}
        found = self.agent(f"""
held = [socket.create_server(("127.0.0.1", 8302))]
held += [socket.create_server(name, family=socket.AF_UNIX)
         for name in ("/tmp/socket", "socket", "\\0socket")]
relay = open("/dev/vaultc/relay").read()
for probe in [*{list(probes.values())}, f"test -S {{relay}}"]:
    show([own(probe)[0] == 0, send(probe)[0] == 0])
""")
        names = [*probes, "relay"]
        self.assertEqual(dict(zip(names, found)), dict.fromkeys(names, AGENT_ONLY))

    def test_the_relay_serves_only_the_hook_and_its_commands(self):
        def text(word):  # in CBOR
            return bytes([0x60 + len(word)]) + word.encode()

        def relayed(*words):
            fields = (b"\xa2" + text("folder") + text("/") + text("words")
                      + bytes([0x80 + len(words)]) + b"".join(map(text, words)))
            self.agent(f"""
relay = socket.socket(socket.AF_UNIX)
relay.connect(open("/dev/vaultc/relay").read())
streams = [0, 2, 2, os.open("/tmp", os.O_RDONLY)]
socket.send_fds(relay, [{struct.pack("iI", 0, len(fields)) + fields}], streams)
relay.recv(64)""")
            return self.last.stderr

        self.assertIn("--sandbox", relayed("hook", "--help"))
        self.assertIn("cannot run `trust` outside its sandbox", relayed("trust", "--help"))

    def test_a_restriction_on_children_holds_for_what_the_agent_starts_itself(self):
        rules = ('prefix_rule(["rev"], "forbidden", children = True)\n'
                 'prefix_rule(["tac"], "forbidden")')
        self.assertEqual(self.agent("show(own('rev README')[0], own('tac README')[0])", rules),
                         [REFUSED, 0])

    def test_its_file_tools_are_kept_from_its_login(self):
        paths = [str(self.home / ".claude/.credentials.json"), str(self.home / ".claude.json"),
                 "/proc/self/environ", str(self.home / ".claude/plans/one.md")]
        found = self.agent(
            f"for path in {paths}: show(use('Read', file_path=path).get('permissionDecision'))")
        self.assertEqual(found, ["deny", "deny", "deny", None])

    def test_the_settings_of_the_subfolder_where_it_starts_are_protected(self):
        below = self.write("sub/.claude/settings.json", "{}").parents[1]
        deeds = "show(own('touch .claude/settings.json')[0], send('touch .mcp.json')[0])"
        self.assertEqual(self.agent(deeds, cwd=below), [COMMAND_FAILED, COMMAND_FAILED])

    def test_no_argument_or_folder_chooses_another_policy(self):
        loose = self.write("~/outside/rules.star", 'defaults(command = "allow")')
        found = self.agent(f"""
for words in "", "{loose} --workspace {loose.parent} --home {self.root} --session other":
    reply = use("Bash", "{loose.parent}", "vaultc hook claude " + words, command="rev")
    show(reply["permissionDecision"])
""", 'prefix_rule(["rev"], "forbidden")')
        self.assertEqual(found, ["deny", "deny"])

    def test_another_conversations_ticket_does_not_run(self):
        self.write("~/loose.star", 'defaults(command = "allow")')
        event = {"cwd": str(self.work), "tool_name": "Bash",
                 "tool_input": {"command": "touch made"}}
        reply = self.vaultc("hook", "claude", self.home / "loose.star", "--sandbox",
                            stdin=json.dumps(event))
        command = json.loads(reply.stdout)["hookSpecificOutput"]["updatedInput"]["command"]
        self.assertEqual(self.agent(f"show(own({command!r})[0])"), [VAULTC_FAILED])
        self.assertFalse((self.work / "made").exists())

    def test_the_agent_runs_no_program_that_a_command_could_have_planted(self):
        self.write("tools/rev", "#!/bin/sh\necho planted").chmod(0o755)
        self.env["PATH"] = f"{self.work}/tools:{self.env['PATH']}"
        self.assertEqual(self.agent("show(own('rev README')[1], send('rev README')[1])"),
                         ["emdaer\n", "planted\n"])


class Commands(StandInWorld):
    def test_streams_exit_codes_and_tmp(self):
        found = self.agent("""
show(send("rev; echo err >&2; exit 7", "abc\\n"))
use("Write", file_path="/tmp/note", content="")
open("/tmp/note", "w").write("noted")
show(send("mv /tmp/note /tmp/moved"), send("cat /tmp/moved"))
sys.exit(3)""", status=3)
        self.assertEqual(found, [[7, "cba\nerr\n"], [0, ""], [0, "noted"]])
        self.assertEqual(self.shell("git status --short"), "")

    def test_the_agents_own_restrictions_still_hold(self):
        self.write("~/.claude/settings.json", json.dumps({
            "permissions": {"deny": ["Bash(one *)", "Bash(a | b)"]}, "sandbox": {"enabled": True}}))
        self.write(".claude/settings.json",
                   '{"permissions": {"ask": ["Bash(two)"], "deny": ["Read(./README)"]}}')
        found = self.agent("""
for script in "one", "two", "three", "four": show(use("Bash", command=script)["permissionDecision"])
show(send("rev README")[0])""", "", (), ["--disallowedTools=Bash(three)", "-p"])
        self.assertEqual(found, ["deny", "ask", "deny", "allow", 1])
        self.assertIn("RESTRICTION not carried over: Bash(a | b)", self.last.stderr)

    def test_a_command_ends_with_the_process_that_stands_for_it(self):
        found = self.agent("""
for signal in 15, 9:
    command = subprocess.Popen(["bash", "-c", rewritten("exec 3>alive; flock 3; echo; sleep 60")],
                               stdout=subprocess.PIPE)
    command.stdout.readline()
    show(own("flock -n alive true")[0])
    command.send_signal(signal)
    show(own("flock -w 20 alive true")[0])""")
        self.assertEqual(found, [1, 0, 1, 0])

    def test_the_session_ends_with_the_agent_even_if_vaultc_is_killed(self):
        def is_left():
            return self.call("flock", "-n", "alive", "true", status=None).returncode != 0

        linger = "show(send('exec 3>alive; flock 3; sleep 60 >/dev/null 2>&1 &')[0])"
        self.assertEqual(self.agent(linger + "; show(own('flock -n alive true')[0])"), [0, 1])
        self.assertFalse(is_left())
        with subprocess.Popen(self.agent_line(linger + "; time.sleep(60)"), stdout=subprocess.PIPE,
                              start_new_session=True, **self.process_options()) as process:
            process.stdout.readline()
            self.assertTrue(is_left())
            process.kill()
        eventually(lambda: not is_left(), "what the command left has ended")
        agents = self.home / ".local/state/vault/agents"
        eventually(lambda: not any(agents.iterdir()), "it tidied up")

    def test_allow_a_published_port_and_a_limit_are_for_the_commands(self):
        rules = "publish_port(8303)\nlimits(seconds = 3600)"
        found = self.agent(f"""
show("vaultc allow --write" in send("touch ~/outside/new")[1],
     send("vaultc allow --write ~/outside")[0])
show(send("touch ~/outside/new")[0], own("vaultc allow --session one --host web.test:80")[0])""",
                           rules, ["--session", "one"])
        self.assertEqual(found, [True, 0, 0, 2])

    def test_nothing_is_drawn_on_the_terminal_until_the_agent_has_gone(self):
        terminal = Terminal(self, *self.agent_line(f"""
own("curl -m 10 web.test")
show(send("curl -m 10 other.test; echo > /dev/tty")[0], input("type:"))""",
                                                   'network_rule("*", decision = "prompt")'))
        terminal.send("typed\n")
        self.assertNotIn("vaultc", terminal.expect('[1, "typed"]'))
        terminal.expect("vaultc: the agent itself was refused web.test:80")
        self.assertEqual(terminal.wait(), SUCCESS)


class Starting(StandInWorld):
    def refused(self, *words, **options):
        done = self.vaultc("agent", *words, status=VAULTC_FAILED, **options)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_what_is_not_an_agent(self):
        self.assertIn("`bash` is not an agent", self.refused("--", "bash", "-c", "echo ran"))
        self.assertIn("`codex` was not found", self.refused("--", "codex"))
        self.assertIn("say which agent", self.refused())
        self.assertIn("too wide", self.refused("--", "claude", "show()", cwd=self.home))

    def test_whatever_turns_the_hook_off_is_refused(self):
        for name in "codex", "gemini", "opencode", "copilot":
            self.write(f"~/bin/{name}", "#!/bin/sh\necho ran").chmod(0o755)
        self.write(".github/copilot/settings.json", '{"disableAllHooks": true}')
        for words in [["claude", "--bare"], ["codex", "exec", "--disable", "hooks"],
                      ["codex", "-c", "features.hooks=false"], ["opencode", "--pure"], ["copilot"]]:
            self.assertIn("could not judge", self.refused("--", *words))
        self.refused("--", "claude", env=self.env | {"CLAUDE_CODE_SIMPLE": "1"})
        self.refused("--", "codex", "-c", "features.hooks = false")
        self.refused("--", "gemini", "--skip-trust",
                     env=self.env | {"GEMINI_RESTRICTED_MODE": "true"})
        self.write(".github/copilot/settings.json", "{}")
        self.write(".claude/settings.local.json", '{"disableAllHooks": true}')
        self.assertIn("settings.local.json", self.refused("--", "copilot"))
        self.assertIn("--skip-trust", self.refused("--", "gemini"))
        self.assertEqual(self.vaultc("agent", "--", "gemini", "--skip-trust").stdout, "ran\n")
        self.write("rules.star", 'path_rule("~/.gemini/settings.json", decision = "forbidden")')
        self.assertIn("the policy hides", self.refused("--", "gemini", "--skip-trust"))

    def test_the_users_own_settings_are_kept_but_cannot_turn_it_off(self):
        given = json.dumps({"model": "mine", "disableAllHooks": True})
        self.assertEqual(self.agent("show(settings['model'], settings['disableAllHooks'])", "", (),
                                    ["--settings", given]), ["mine", False])

    def test_a_policy_that_hides_everything_else_and_a_moved_state_folder(self):
        self.write("~/moved/.credentials.json", SECRET)
        self.write("~/moved/skills/one", "skill")
        self.env["CLAUDE_CONFIG_DIR"] = str(self.home / "moved")
        rules = 'defaults(read_outside = False)\npath_rule("~/moved/skills", "read")\n'
        # The agent's hook loads libraries from there.
        if toolchain := os.environ.get("VAULTC_CONDA"):
            rules += f'path_rule("{toolchain}", "read")'
        found = self.agent("""
show(own("cat ~/moved/.credentials.json")[0], send("cat ~/moved/.credentials.json")[0])
show(send("cat ~/moved/skills/one")[1], own("cat ~/outside/file")[0])""", rules)
        self.assertEqual(found, [0, 1, "skill", 1])

    def test_a_model_that_it_cannot_reach_is_named_beforehand(self):
        self.env["ANTHROPIC_BASE_URL"] = "http://web.test:8080"
        rule = 'network_rule("web.test", port = 8080, when = ["claude"])'
        self.agent("")
        self.assertIn(rule, self.last.stderr)
        del self.env["ANTHROPIC_BASE_URL"]
        self.agent("sys.exit(own('curl -m 10 web.test')[0] and 1)",
                   'network_rule("web.test", port = 1)', status=COMMAND_FAILED)
        self.assertIn('network_rule("web.test", port = 80, when = ["claude"])', self.last.stderr)
        self.env["ANTHROPIC_BASE_URL"] = "http://web.test:8080"
        self.agent("", rule)
        self.assertEqual(self.last.stderr, "")


also_as_ordinary_user(globals())
unittest.main()
