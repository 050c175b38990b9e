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
