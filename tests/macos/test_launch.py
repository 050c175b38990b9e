"""The macOS executor, built on this system, against a recording stand-in for sandbox-exec."""

import functools
import re
import subprocess
import sys
import threading
import unittest
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
from support.world import (OUT_OF_TIME, REFUSED, SECRET, SUCCESS, VAULTC_FAILED, World, eventually,
                           own_network)

own_network()

FAILURE = 1
SCRIPTS_OWN_STATUS = 7
PORT = 8000
HOST_RULE = f'network_rule("localhost", port = {PORT})'
FETCH = f"curl -sf localhost:{PORT}/README"


def wait_until(condition):
    """A script that succeeds once `condition` holds, and gives up after ten seconds."""
    return f"for i in $(seq 200); do {condition} && exit 0; sleep 0.05; done; exit 1"


class MacWorld(World):
    def profile(self):
        return (self.home / "profile.sb").read_text()

    def ports_in_profile(self, side):
        return re.findall(f'{side} ip "localhost:([^"]*)', self.profile())

    def serve_the_workspace(self):
        handler = functools.partial(SimpleHTTPRequestHandler, directory=self.work)
        server = self.enterContext(HTTPServer(("127.0.0.1", PORT), handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)

    def check_the_gateway(self, flags=()):
        self.serve_the_workspace()
        script = f"echo $https_proxy; {FETCH}; ! curl -sf other.test"
        done = self.sandboxed(script, HOST_RULE, flags)
        proxy, page = done.stdout.split()
        self.assertEqual(self.ports_in_profile("remote"), [proxy.split(":")[-1]])
        self.assertEqual(page, "readme")
        self.assertIn("refused other.test:80", done.stderr)

    def in_background(self, script):
        """Gives the process once the script has printed a line."""
        process = self.enterContext(subprocess.Popen(
            [*self.run_line(), "sh", self.write("~/script", script)], stdout=subprocess.PIPE,
            **self.process_options()))
        process.stdout.readline()
        return process


class Launch(MacWorld):
    def test_the_profile_environment_and_temporary_folder(self):
        script = f'touch "$TMPDIR/x"; echo "$TMPDIR" "<$MADEUP_TOKEN>"; exit {SCRIPTS_OWN_STATUS}'
        temporary, token = self.sandboxed(script, status=SCRIPTS_OWN_STATUS).stdout.split()
        self.assertEqual((token, Path(temporary).exists()), ("<>", False))
        for text in "(deny default)", f'{temporary}")', f'{self.home}/.ssh")':
            self.assertIn(text, self.profile())
        self.assertNotIn("remote ip", self.profile())

    def test_it_starts_in_a_workspace_that_is_elsewhere(self):
        done = self.sandboxed("pwd -P", flags=["--workspace", self.home / "outside"])
        self.assertEqual(done.stdout, f"{self.home}/outside\n")

    def test_tools_that_ignore_tmpdir_are_told_of_it(self):
        self.env["JAVA_TOOL_OPTIONS"] = "-Xss1m"
        done = self.sandboxed("echo $TMPDIR $xcrun_db $JAVA_TOOL_OPTIONS")
        temporary, cache, *java = done.stdout.split()
        self.assertEqual(cache, f"{temporary}/xcrun_db")
        self.assertEqual(java, ["-Xss1m", f"-Djava.io.tmpdir={temporary}"])

    def test_only_a_published_port_may_listen(self):
        for flags, ports in ([], []), (["--publish", "3000"], ["3000"]):
            self.sandboxed("true", flags=flags)
            self.assertEqual(self.ports_in_profile("local"), ports)
        said = self.sandboxed("true", "publish_port(4000)").stderr
        self.assertEqual(self.ports_in_profile("local"), ["4000"])
        self.assertIn("other machines can reach", said)

    def test_a_host_whose_requests_must_be_read_stays_closed(self):
        self.serve_the_workspace()
        for rule in (f'request_rule("localhost", "DELETE", port = {PORT})',
                     f'credential_rule("localhost", from_env = "MADEUP_TOKEN", port = {PORT})'):
            done = self.sandboxed(f"env; ! {FETCH}", f"{HOST_RULE}\n{rule}")
            self.assertNotIn(SECRET, done.stdout)

    def test_children_hold_only_at_launch_and_it_says_so(self):
        rule = 'prefix_rule(["uname"], "forbidden", children = True)'
        self.call(*self.run_line(rule), "uname", status=REFUSED)
        self.assertIn("holds only at launch", self.sandboxed("uname", rule).stderr)

    def test_only_time_can_be_limited(self):
        self.sandboxed("true", 'limits(memory = "1G")', status=VAULTC_FAILED)
        self.sandboxed("exec sleep 20", "limits(seconds = 1)", status=OUT_OF_TIME)

    def test_a_checkpoint_answers_and_a_command_can_be_let_out(self):
        self.call(*self.run_line('prefix_rule(["rm"], "prompt", undoable = True)'), "rm", "README")
        self.vaultc("undo", "--yes")
        (self.home / "profile.sb").unlink()
        self.call(*self.run_line('unconfined_rule(["cat"], "allow")'), "cat", "README")
        self.assertFalse((self.home / "profile.sb").exists())

    def test_a_protected_file_that_comes_with_a_folder_is_set_aside(self):
        self.sandboxed("mkdir new; echo {} > new/settings.json; mv new .claude\n"
                       + wait_until("[ ! -e .claude/settings.json ]"))
        self.assertEqual((self.work / ".claude/settings.json.vaultc-blocked").read_text(), "{}\n")

    def test_the_users_own_new_file_stays(self):
        """Seatbelt refuses the name itself, so no command can have made it."""
        process = self.in_background("echo ready; " + wait_until("[ -e go ]"))
        settings = self.write(".mcp.json", "{}")
        self.write("go", "")
        self.assertEqual(process.wait(), SUCCESS)
        self.assertEqual(list(self.work.glob(".mcp.json*")), [settings])

    def test_signals_are_passed_on(self):
        process = self.in_background(
            f"trap 'exit {SCRIPTS_OWN_STATUS}' TERM; echo ready; " + wait_until("false"))
        process.terminate()
        self.assertEqual(process.wait(), SCRIPTS_OWN_STATUS)

    def test_the_gateway_is_the_one_port_in_the_profile(self):
        self.check_the_gateway()

    def test_an_unenforceable_rule_refuses(self):
        self.sandboxed("true", 'syscall_rule("link", "forbidden")', status=VAULTC_FAILED)

    def test_doctor_sees_that_the_stand_in_confines_nothing(self):
        self.assertFalse(self.json("doctor", status=FAILURE)["layers"][-1]["works"])


class Session(MacWorld):
    def setUp(self):
        super().setUp()
        self.one = self.session()

    def test_the_temporary_folder_is_shared_until_the_end(self):
        first = self.sandboxed('echo kept > "$TMPDIR/note"; echo "$TMPDIR"', flags=self.one)
        folder = Path(first.stdout.strip())
        self.assertEqual(self.sandboxed('cat "$TMPDIR/note"', flags=self.one).stdout, "kept\n")
        self.assertIn(f'{folder}")', self.profile())
        self.sandboxed('test ! -e "$TMPDIR/note"', flags=self.session("two"))
        self.vaultc("session", "end", "one")
        eventually(lambda: not folder.exists(), "the folder was removed")

    def test_a_background_process_lives_until_the_end(self):
        def holds_its_lock():
            return self.call("flock", "-n", "alive", "true", status=None).returncode != SUCCESS

        self.sandboxed("exec 3>alive; flock 3; sleep 60 >/dev/null 2>&1 &", flags=self.one)
        self.sandboxed("true", flags=self.one)
        self.assertTrue(holds_its_lock())
        self.vaultc("session", "end", "one")
        eventually(lambda: not holds_its_lock(), "the process ended")

    def test_it_says_once_that_it_shares_less(self):
        self.assertIn("shares less: on macOS", self.sandboxed("true", flags=self.one).stderr)
        self.assertNotIn("shares less", self.sandboxed("true", flags=self.one).stderr)

    def test_a_host_rule_works_through_the_keepers_gateway(self):
        self.sandboxed("true", flags=self.one)
        self.check_the_gateway(self.one)


unittest.main()
