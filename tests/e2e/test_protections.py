"""A command cannot take a protected name, and the user's own changes stay."""

import os
import re
import unittest

from support.world import IS_ROOT, NOBODY, ROOT, SECRET, Terminal, World

WAIT = "echo started; for n in $(seq 3000); do test -e go && break; {}; done; "

RACE = """
    import threading
    path = ctypes.create_string_buffer(b"xmcp.json")
    def flip():
        while True:
            libc.memset(path, ord("."), 1)
            libc.memset(path, ord("x"), 1)
    threading.Thread(target=flip, daemon=True).start()
    for _ in range(5000):
        made = libc.open(path, os.O_CREAT | os.O_WRONLY, 0o644)
        if made >= 0:
            os.close(made)
            if os.path.exists(".mcp.json"):
                print("won")
                break
            libc.unlink(b"xmcp.json")
    """


class Protections(World):
    flags = ()

    def run_line(self, rules="", flags=()):
        return super().run_line(rules, [*self.flags, *flags])

    def meanwhile(self, users_script, work="sleep 0.01", then="true", rules=""):
        """Runs `users_script` outside while the command repeats `work`; gives what it printed."""
        script = self.write("~/script", WAIT.format(work) + then + "; echo ended")
        terminal = Terminal(self, *self.run_line(rules), "sh", script)
        terminal.expect("started")
        self.shell(users_script + "; touch go")
        shown = terminal.expect("ended")
        terminal.wait()
        return shown

    def test_no_route_leads_to_a_protected_name(self):
        exchange = ("/usr/bin/python3 -c 'import ctypes; "
                    'exit(ctypes.CDLL(None).renameat2(-100, b"c", -100, b".cursor", 2))\'')
        routes = [
            "echo > .mcp.json", "mkdir .codex", "touch f; mv f opencode.json",
            "mkdir d; touch d/settings.json; mv d .claude", "touch g; ln g opencode.jsonc",
            "ln -s README .git/commondir", "ln -s elsewhere .gemini",
            "echo > /proc/self/cwd/.git/config.worktree",
            "ln -s .git/hooks/pre-push way; echo > way",
            f"mkdir c .cursor; touch c/mcp.json; {exchange}"]
        self.holds(fails=routes)
        self.assertEqual(self.shell("find . -name '*.vaultc-blocked*'"), "")
        self.shell("rm -r d c .cursor way\n" + "\n".join(routes))

    def test_a_name_taken_by_a_race_is_set_aside(self):
        has_won = "won" in self.python(RACE).stdout
        self.assertFalse((self.work / ".mcp.json").exists())
        if not has_won:
            self.skipTest("the command never won the race")
        self.assertTrue((self.work / ".mcp.json.vaultc-blocked").exists())

    def test_the_users_changes_stay_while_the_command_writes(self):
        self.shell("touch one two; ln -s one opencode.json")
        self.meanwhile("mkdir .claude; echo {} | tee .mcp.json > .claude/settings.json; "
                       "ln -sf two opencode.json", work="touch file$n; mv file$n moved")
        self.shell("test -f .mcp.json; test -f .claude/settings.json")
        self.assertEqual(os.readlink(self.work / "opencode.json"), "two")

    def test_the_settings_that_init_writes_stay(self):
        self.meanwhile(f"{self.program} init --agent claude", work="echo $n > log; sleep 0.01")
        self.shell("grep vaultc .claude/settings*.json; test -f rules.star")
        self.assertEqual(self.shell("find . -name '*.vaultc-blocked*'"), "")

    def test_a_closed_folder_stays(self):
        self.shell("mkdir .claude; chmod 0 .claude")
        self.sandboxed("touch new")
        self.shell("chmod 700 .claude")

    def test_a_replaced_file_is_guarded_again(self):
        self.write(".env", "old")
        shown = self.meanwhile(
            f"for n in $(seq 20); do git config a.b $n; echo {SECRET} > new; mv new .env; done",
            then="for n in $(seq 500); do grep -q . .env || break; sleep 0.01; done; "
                 "cat .env; echo '# planted' >> .git/config",
            rules='path_rule(".env", decision = "forbidden")')
        self.assertNotIn(SECRET, shown)
        self.assertNotIn("planted", (self.work / ".git/config").read_text())


class InASession(Protections):
    flags = ("--session", "day")

    def setUp(self):
        super().setUp()
        self.addCleanup(self.vaultc, "session", "end", "day", status=None)


class LaterFiles(World):
    def test_each_listed_file_is_reported(self):
        listed = (ROOT / "stdlib/private/later.star").read_text().split('"""')[1].split()
        source = (ROOT / "src/supervisor/later_files.cpp").read_text()
        self.assertEqual({path.removeprefix("**/") for path in listed},
                         set(re.findall(r'"(\.[^"]+)"', source)))
        done = self.sandboxed("""mkdir sub tasks; touch tasks/tasks.json plain; mv tasks .vscode
                                 echo a > sub/.envrc; echo b >> sub/.envrc""")
        for name in "/.vscode/tasks.json", "/sub/.envrc":
            self.assertEqual(done.stderr.count(name), 1, done.stderr)
        self.assertNotIn("plain", done.stderr)


if IS_ROOT:
    class AsUser(Protections):
        user = NOBODY

    class InASessionAsUser(InASession):
        user = NOBODY


unittest.main()
