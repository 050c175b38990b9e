"""The macOS executor, built on this system, against a recording stand-in for sandbox-exec."""

import re
import subprocess
import sys
import threading
import unittest
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
from support.world import World, own_network

own_network()


class Launch(World):
    def test_the_profile_environment_and_temporary_folder(self):
        temporary, token = self.sandboxed('touch "$TMPDIR/x"; echo "$TMPDIR" "<$MADEUP_TOKEN>"; exit 7', status=7).stdout.split()
        profile = (self.home / "profile.sb").read_text()
        self.assertEqual((token, Path(temporary).exists()), ("<>", False))
        for text in "(deny default)", f'{temporary}")', f'{self.home}/.ssh")':
            self.assertIn(text, profile)
        self.assertNotIn("remote ip", profile)

    def test_tools_that_ignore_tmpdir_are_told_of_it(self):
        self.env["JAVA_TOOL_OPTIONS"] = "-Xss1m"
        temporary, cache, *java = self.sandboxed("echo $TMPDIR $xcrun_db $JAVA_TOOL_OPTIONS").stdout.split()
        self.assertEqual((cache, java), (f"{temporary}/xcrun_db", ["-Xss1m", f"-Djava.io.tmpdir={temporary}"]))

    def test_only_a_published_port_may_listen(self):
        for flags, ports in ([], []), (["--publish", "3000"], ["3000"]):
            self.sandboxed("true", flags=flags)
            self.assertEqual(re.findall(r'local ip "localhost:([^"]*)', (self.home / "profile.sb").read_text()), ports)

    def test_a_protected_file_is_set_aside_while_the_command_runs(self):
        self.sandboxed("echo {} > .mcp.json; for i in $(seq 200); do [ -e .mcp.json ] || exit 0; sleep 0.05; done; exit 1")

    def test_signals_are_passed_on(self):
        script = self.write("~/script", "trap 'exit 9' TERM; echo ready; for i in $(seq 200); do sleep 0.05; done")
        with subprocess.Popen([*self.run_line(), "sh", script], stdout=subprocess.PIPE, **self.process_options()) as process:
            process.stdout.readline()
            process.terminate()
            self.assertEqual(process.wait(), 9)

    def test_the_gateway_is_the_one_port_in_the_profile(self):
        server = self.enterContext(HTTPServer(("127.0.0.1", 8000), lambda *given: SimpleHTTPRequestHandler(*given, directory=self.work)))
        threading.Thread(target=server.handle_request, daemon=True).start()
        done = self.sandboxed('echo $https_proxy; curl -sf localhost:8000/README; ! curl -sf other.test', 'network_rule("localhost", port = 8000)')
        proxy, page = done.stdout.split()
        self.assertEqual(re.findall(r'remote ip "localhost:(\d+)', (self.home / "profile.sb").read_text()), [proxy.split(":")[-1]])
        self.assertEqual((page, "refused other.test:80" in done.stderr), ("readme", True))

    def test_an_unenforceable_rule_refuses(self):
        self.sandboxed("true", 'syscall_rule("link", "forbidden")', status=125)

    def test_doctor_sees_that_the_stand_in_confines_nothing(self):
        self.assertFalse(self.json("doctor", status=1)["layers"][-1]["works"])


unittest.main()
