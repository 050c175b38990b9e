"""The rewritten command: its ticket, its question, and what lasts in a conversation."""

import json
import random
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from support.hooks import HookWorld, reply_in
from support.world import COMMAND_FAILED, SECRET, VAULTC_FAILED, Terminal, also_as_ordinary_user

REDIRECTION_FAILED = 2  # the exit code of sh

RULES = """
prefix_rule(["touch"], "prompt", justification = "It changes a time.")
prefix_rule(["git", "push"], "forbidden")
"""


class Tickets(HookWorld):
    def setUp(self):
        super().setUp()
        self.adopt(RULES)

    def test_an_approval_cannot_be_forged_changed_or_used_twice(self):
        command = self.send("touch made").command
        for wrong in (command[:-16] + "0" * 16, command[:-16] + "../trust",
                      command.replace("made", "other"), command.replace(" asked ", " judged "),
                      command + " --because more"):
            self.assertIn("bad-ticket", self.bash(wrong, status=VAULTC_FAILED).stderr)
        self.assertEqual(self.shell("git status --short"), "?? rules.star\n")
        self.bash(command)
        (self.work / "made").unlink()
        self.bash(command, status=VAULTC_FAILED)
        self.assertFalse((self.work / "made").exists())

    def test_of_many_at_once_only_one_runs(self):
        command = self.send("echo ran >> count").command
        self.bash(f"for i in 1 2 3 4 5 6; do {command} & done; wait")
        self.assertEqual((self.work / "count").read_text(), "ran\n")

    def test_a_refused_question_is_asked_again(self):
        command = self.send("touch made").command
        again = self.send(command)
        self.assertEqual((again.decision, again.command), ("ask", command))
        self.assertEqual(self.send(command, conversation="two").decision, "deny")
        self.assertEqual(self.send(command.replace(" asked ", " judged ")).decision, "deny")
        script = self.write("script", command)
        self.do(f"sh {script}", status=VAULTC_FAILED)
        self.assertFalse((self.work / "made").exists())

    def test_two_hooks_judge_and_wrap_once(self):
        first, second = [self.send("echo once", tool_use_id="call") for _ in range(2)]
        self.assertEqual(first, second)
        self.assertEqual(self.send(first.command).command, first.command)
        self.assertEqual(self.bash(first.command).stdout, "once\n")
        self.assertEqual(list((self.home / ".local/state/vault/hooks").iterdir()), [])
        for _ in range(2):
            self.assertEqual(self.send("git push", tool_use_id="next").decision, "deny")
        log = "".join(path.read_text() for path in
                      (self.home / ".local/state/vault/logs").rglob("*") if path.is_file())
        self.assertEqual(log.count('"hook claude"'), 2, log)

    def test_a_second_hook_with_another_policy_judges_too(self):
        named = self.write("~/named.star", """
            defaults(command = "allow")
            prefix_rule(["rev"], "forbidden")
            path_rule("README", decision = "forbidden")""")

        def through(script, *hooks):
            for policy in hooks:
                event = self.event("opencode", "bash", {"command": script})
                done = self.vaultc("hook", "opencode", *policy, "--sandbox", stdin=event)
                reply = reply_in(done.stdout)
                if reply.decision == "deny":
                    break
                script = reply.command
            return reply

        for hooks in ([], [named]), ([named], []):
            replies = [through(script, *hooks) for script in ("rev", "git push", "touch a")]
            self.assertEqual([reply.decision for reply in replies], ["deny", "deny", "ask"])
            done = self.bash(through("cat README", *hooks).command, status=COMMAND_FAILED)
            self.assertIn("Permission denied", done.stderr)

    def test_the_denials_on_an_agents_command_line_still_match(self):
        stand_in = self.write("~/agent.py", """
            import subprocess, sys
            subprocess.run([sys.argv[1], "hook", sys.argv[2], "--sandbox"], check=True)""")
        denial = json.dumps({"permissions": {"deny": ["Bash(rev -a *)"]}})
        for agent, tool, options in [
            ("claude", "Bash",
             ["--disallowedTools", "Edit", "Write,Bash(rev -a *) Read", "-p", "Bash(rev)"]),
            ("claude", "Bash", ["--settings", denial]),
            ("claude", "Bash", [f"--settings={self.write('~/given.json', denial)}"]),
            ("copilot", "bash", ["--deny-tool=shell(rev -a)", "--allow-tool", "shell(rev)"]),
        ]:
            for script, wanted in ("rev -a b", "deny"), ("rev", "allow"):
                done = self.call("python3", stand_in, self.program, agent, *options,
                                 stdin=self.event(agent, tool, {"command": script}))
                self.assertEqual(reply_in(done.stdout).decision, wanted, options)

    def test_the_command_is_one_plain_line_with_one_pair_of_quotes(self):
        for script in ["touch a", "touch 'a b'", """touch "it's" '$x'""",
                       "touch $(echo a) `echo b`", "touch a\ntouch \\\nb", "-x; touch a",
                       "touch '\x1b[2J\u202e'"]:
            reply = self.send(script)
            self.assertRegex(reply.command,
                             r"""(?s)^\S+ asked ('[^']*'|"[^"$`\\]*") --ticket \w+$""")
            self.assertNotRegex(reply.command + reply.reason, "[\x1b\u202e]")
            self.assertIn("It changes a time.", reply.reason)
            if "\x1b" not in script:
                self.assertIn(script, reply.command + reply.reason)
            self.bash(reply.command)

    def test_codex_asks_only_with_its_rules(self):
        self.assertIn("vaultc init --agent codex", self.send("touch a", "codex").reason)
        self.vaultc("init", "--agent", "codex")
        words = shlex.split(self.send("touch a", "codex").command)
        self.assertEqual(words[1:4], ["asked", "touch a", "--because"])
        self.assertIn("It changes a time.", words[4])
        self.call(*words)
        self.assertEqual(self.send("touch a", "codex", permission_mode="dontAsk").decision, "deny")
        self.write("~/.codex/config.toml", 'approvals_reviewer = "auto_review"')
        self.assertEqual(self.send("touch a", "codex").decision, "deny")

    def test_copilots_first_hook_asks_and_the_next_rewrites(self):
        def ask(agent, *flags, time):
            event = self.event(agent, "bash", {"command": "touch a"}, timestamp=time)
            return reply_in(self.vaultc("hook", agent, "--sandbox", *flags, stdin=event).stdout)

        self.assertIn("vaultc init --agent copilot", ask("copilot", time=1).reason)
        self.assertEqual(ask("copilot", "--followed", time=None).decision, "deny")
        self.assertEqual(ask("copilot", "--followed", time=61_002).decision, "ask")
        self.assertEqual(ask("copilot", "--followed", time=61_003).decision, "ask")
        second = ask("claude", time="1970-01-01T00:01:01.002Z")
        self.assertEqual(second.decision, "allow")
        self.assertEqual(self.send(second.command, "copilot", timestamp=61_002).decision, "allow")
        self.assertEqual(self.send(second.command, "copilot", timestamp=99_000).decision, "ask")

    def test_gemini_gets_the_bare_name_only_where_none_can_be_planted(self):
        usual = self.env["PATH"]
        for before, program in [("", "vaultc"), (f"{self.work}/bin:", self.program),
                                (":", self.program)]:
            self.env["PATH"] = f"{before}{self.root}:{usual}"
            self.assertEqual(self.send("ls", "gemini").command.split()[0], str(program))

    def test_a_yes_in_codex_runs_from_inside_its_sandbox(self):
        self.vaultc("init", "--agent", "codex")
        script = "touch made; wc -c; seq 50000; echo complaint >&2; cat ~/.ssh/key; exit 7"
        line = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-all", "bash", "-c",
                self.send(script, "codex").command]
        done = self.call(*line, stdin="x" * 300_000, status=7)
        self.assertEqual(done.stdout.split(), ["300000", *map(str, range(1, 50001))])
        self.assertIn("complaint", done.stderr)
        (self.work / "made").unlink()
        self.call(*line, status=VAULTC_FAILED)
        line[-1] = self.send("ls", "codex").command
        self.assertIn("vaultc doctor", self.call(*line, status=VAULTC_FAILED).stderr)

    def test_nothing_is_asked_on_the_agents_terminal(self):
        self.adopt('path_rule("~/outside", decision = "prompt")')
        command = self.send("""python3 -c 'import os; os.listdir("../outside")'""").command
        terminal = Terminal(self, "bash", "-c", command + "; echo ended $?")
        self.assertNotIn("[y", terminal.expect("ended 1"))
        self.assertEqual(self.do("cat < ~/outside/file").stdout, "plain\n")

    def test_what_only_a_person_can_give(self):
        self.adopt('unconfined_rule(["cat"])')
        reply = self.send("cat ../.ssh/key")
        self.assertEqual(reply.decision, "ask")
        self.assertIn("unconfined", reply.reason)
        self.assertIn(SECRET, self.bash(reply.command).stdout)

        write = """python3 -c 'open("../outside/new", "w")'"""
        refused = self.do(write, status=COMMAND_FAILED)
        [allow] = re.findall(r"vaultc allow [^`\n]*", refused.stderr)
        reply = self.send(allow)
        self.assertEqual(reply.decision, "ask")
        self.do(write, status=COMMAND_FAILED)
        self.bash(reply.command)
        self.do(write, conversation="two", status=COMMAND_FAILED)
        self.do(write)

    def test_a_refusal_gives_the_way_forward_where_there_is_one(self):
        for refuse in (lambda: self.send("echo > .git/hooks/x"),
                       lambda: self.use("claude", "Write", {"file_path": ".mcp.json"})):
            self.assertEqual(refuse().decision, "deny")
            self.do(re.search(r"`(vaultc allow .*?)`", refuse().reason)[1])
            self.assertNotEqual(refuse().decision, "deny")
        for reply in [self.send("git push"),
                      self.use("claude", "Write", {"file_path": "rules.star"})]:
            self.assertNotIn("vaultc allow", reply.reason)

    def test_nobody_is_asked_about_a_write_that_a_yes_would_not_grant(self):
        reply = self.send("echo new > ~/outside/new")
        self.assertEqual(reply.decision, "deny")
        [allow] = re.findall(r"`(vaultc allow .*?)`", reply.reason)
        self.do(allow)
        self.do("echo new > ~/outside/new")

    def test_with_no_conversation_there_is_nothing_to_widen(self):
        self.assertNotIn("vaultc allow", self.send("echo > .git/hooks/x", conversation=None).reason)
        reply = self.send("vaultc allow --read ~/outside", conversation=None)
        self.assertEqual(reply.decision, "deny")
        self.assertIn("no session to widen", reply.reason)

    def test_the_hooks_own_program_cannot_be_replaced(self):
        reply = self.use("claude", "Write", {"file_path": str(self.program)})
        self.assertEqual(reply.decision, "deny")
        self.program = self.program.rename(self.work / "vaultc")
        self.do("rm vaultc", status=COMMAND_FAILED)

    def test_a_command_that_was_judged_as_confined_is_not_let_out_later(self):
        command = self.send("ls ~/.ssh").command
        self.adopt('unconfined_rule(["ls"])')
        self.assertIn("the policy has changed", self.bash(command, status=VAULTC_FAILED).stderr)

    def test_any_text_survives_as_a_label(self):
        chooser = random.Random(17)
        pieces = [*"'\"$`\\!#(){}<>;&|* \t\n=-é\x1b\u202e", "$(", "x", " --ticket "]
        for _ in range(12):
            text = "".join(chooser.choices(pieces, k=chooser.randint(1, 12)))
            agent = chooser.choice(["claude", "opencode"])
            self.assertEqual(self.do("printf %s " + shlex.quote(text), agent).stdout, text)


class Conversations(HookWorld):
    def setUp(self):
        super().setUp()
        self.adopt(RULES)

    def test_each_has_a_session_of_its_own(self):
        for agent in "claude", "codex", "gemini", "opencode", "copilot":
            self.do(f"test ! -e /tmp/note && echo {agent} > /tmp/note", agent)
            self.assertEqual(self.do("cat /tmp/note", agent).stdout, agent + "\n")
        self.do("test ! -e /tmp/note", conversation="a\nstrange/one" * 30)
        self.assertIn("claude-one", [session["name"] for session in self.sessions()])

    def test_an_agent_in_a_subfolder_cannot_change_the_settings_there(self):
        start = self.write("a/[b]/file", "").parent
        here = {"cwd": str(start)}
        for path in ".gemini/settings.json", ".claude/settings.local.json", "../opencode.json":
            reply = self.use("gemini", "write_file", {"file_path": path}, **here)
            self.assertEqual(reply.decision, "deny")
            self.write("~/script", f"mkdir -p $(dirname {path}); echo > {path}")
            self.do("sh ~/script", "gemini", status=REDIRECTION_FAILED, **here)
            self.assertFalse((start / path).exists())
        self.do("mkdir -p example/.claude; echo > example/.claude/settings.json", "gemini", **here)

    def test_copilots_subagent_is_part_of_the_conversation(self):
        self.do("echo kept > /tmp/note", "copilot")
        self.do("cat /tmp/note", "copilot", conversation="helper", parentAgentId="one")

    def test_claudes_cd_outlasts_the_scripts_own_trap(self):
        self.shell("mkdir -p a/b/c")
        done = self.do("set -eu; trap 'echo bye' EXIT; cd a; (cd b); cd none || :")
        self.assertEqual(done.stdout, "bye\n")
        self.assertEqual(self.do("pwd; pushd b >/dev/null; trap - EXIT").stdout, f"{self.work}/a\n")
        self.do("trap : EXIT; cd c; false", status=COMMAND_FAILED)
        self.assertEqual(self.do("pwd; ls -A /tmp").stdout, f"{self.work}/a/b\n")

    def test_claudes_cd_lasts_as_in_its_own_shell(self):
        self.shell("mkdir -p \"a b'/c\"")
        below = self.work / "a b'"

        def folder(**more):
            return Path(self.do("pwd", **more).stdout.strip())

        self.do("set -e; cd $PWD/a*")
        self.assertEqual(folder(), below)
        self.do("cd c; exit 3", status=3)
        reply = self.use("claude", "Bash", {"command": "cd c", "run_in_background": True})
        self.bash(reply.command)
        self.assertEqual(folder(), below)
        self.assertEqual(folder(agent_id="helper"), self.work)
        self.assertEqual(folder(conversation="two"), self.work)
        self.assertEqual(self.send("echo > ../.git/hooks/x").decision, "deny")
        self.assertIn("outside the project", self.do("cd /usr").stderr)
        self.assertEqual(folder(), self.work)
        self.assertEqual(self.do("ls -A /tmp").stdout, "")

    def test_adding_everything_leaves_out_what_git_could_not_rebase(self):
        self.shell("""mkdir .claude .codex; touch .claude/settings.json .codex/hooks.json new
                      git commit -q --allow-empty -m theirs; git switch -qc topic HEAD~""")
        self.do("git add -A && git commit -m mine")
        self.do("git rebase main")
        self.assertEqual(self.shell("git ls-files"), "README\nnew\n")
        self.do("git add rules.star")
        self.assertIn("rules.star", self.shell("git ls-files"))

    def test_a_large_here_document_runs(self):
        body = "it's a \"line\" with $x, `y`, \\ and é\n" * 30_000
        self.assertGreater(len(body), 1 << 20)
        reply = self.send(f"cd .; cat > big <<'END'\n{body}END\nset -- $(echo a b) \"$@\"; echo $#")
        self.assertLess(len(reply.command), 10_000)
        self.assertEqual(self.bash(reply.command).stdout, "2\n")
        self.assertEqual((self.work / "big").read_text(), body)
        too_long = f"cat <<'END'\n{body * 2}END"
        self.assertIn("1.5 MiB", self.do(too_long, status=VAULTC_FAILED).stderr)

    def test_a_tools_file_in_tmp_is_copied_but_no_link_is_followed(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        folder.chmod(0o777)
        self.do(f"mkdir -p {folder} .git/trap; ln -s $PWD/.git/trap {folder}/planted")
        for name in "deep/file", "late", "link", "linked/key", "planted/file":
            reply = self.use("claude", "Write", {"file_path": f"{folder}/{name}"})
            self.assertIsNone(reply.decision)
        self.shell(f"""
            cd {folder}; mkdir deep planted; echo first | tee deep/file planted/file other
            ln -s ~/.ssh/key link; ln -s ~/.ssh linked""")
        self.assertEqual(self.do(f"cd {folder}; find . -type f").stdout, "./deep/file\n")
        self.assertEqual(list((self.work / ".git/trap").iterdir()), [])
        self.do(f"echo second >> {folder}/deep/file")
        self.shell(f"echo third > {folder}/late")
        self.assertEqual(self.do(f"cat {folder}/deep/file {folder}/late").stdout,
                         "first\nsecond\nthird\n")

    def test_codexs_workdir_does_not_choose_the_policy(self):
        self.shell("git init -q ~/other")
        transcript = self.write("~/transcript", json.dumps({"payload": {"cwd": str(self.work)}}))
        far = {"cwd": str(self.home / "other")}
        self.assertEqual(self.send("git push", "codex", **far).reason.count("rules.star"), 0)
        self.send("ls", "codex", conversation="two")
        for known in [{"conversation": "two"},
                      {"conversation": "3", "transcript_path": str(transcript)}]:
            self.assertIn("forbidden by", self.send("git push", "codex", **far, **known).reason)


also_as_ordinary_user(globals())
unittest.main()
