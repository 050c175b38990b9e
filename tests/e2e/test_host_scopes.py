"""A `when` on hosts holds for the command of a script that matches, and not for its neighbours."""

import unittest

from network_mocks import NetworkWorld
from support.world import REFUSED, also_as_ordinary_user

GRANTS = """defaults(command = "allow")
network_rule("web.test", port = 80, when = ["curl"])
network_rule("other.test", port = 80, when = ["fetcher"])
"""
FETCH = """#!/bin/sh
curl -fsm 9 "http://$1/" >/dev/null && echo yes || echo no
"""
CURL = "curl -fsm 9 -o /dev/null -w 'yes\\n%{onerror}but no\\n' http://web.test/"


class Alone(NetworkWorld):
    def flags(self):
        return []

    def setUp(self):
        super().setUp()
        for name in "~/bin/fetcher", "nosy":
            self.write(name, FETCH).chmod(0o755)
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"
        self.assertEqual(self.shell("./nosy web.test; ./nosy other.test").split(), ["yes", "yes"])

    def reached(self, script, rules=GRANTS, *flags):
        self.last = self.vaultc("run", self.write("~/p.star", rules), *self.flags(), *flags,
                                "--shell", script + "; true")
        return self.last.stdout.split()

    def test_each_command_has_its_own_hosts(self):
        script = (f"{CURL} | cat; ./nosy web.test; sh nosy web.test;"
                  "fetcher other.test; fetcher web.test; ./nosy other.test")
        wanted = ["yes", "no", "no", "yes", "no", "no"]
        self.assertEqual(self.reached(script), wanted)
        self.assertIn("refused web.test:80", self.last.stderr)

    def test_through_wrappers_shells_and_to_orphans(self):
        self.write("~/bin/fetcher", '#!/bin/sh\n(sleep 0.05; ./nosy "$1") &\n')
        script = (f"timeout 20 {CURL}; bash -c \"cd . && {CURL}\"; h=other.test;"
                  "fetcher $h | cat; echo other.test | xargs fetcher | cat; ./nosy web.test")
        self.assertEqual(self.reached(script), ["yes"] * 4 + ["no"])

    def test_through_a_wrapper_that_is_a_script(self):
        self.write("~/bin/nohup", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
        self.assertEqual(self.reached(f"nohup {CURL}; ./nosy web.test"), ["yes", "no"])

    def test_a_command_that_the_text_does_not_show_gets_nothing(self):
        self.write("setup", "fetcher other.test hidden\n")
        self.write("same", "fetcher other.test\n")
        self.write("planted/fetcher", FETCH).chmod(0o755)
        script = (". ./setup; sh same; cat same | sh; ./planted/fetcher other.test;"
                  "fetcher other.test; export PATH=$PWD/planted:$PATH; fetcher other.test")
        self.assertEqual(self.reached(script), ["no", "no", "no", "no", "yes", "no"])

    def test_a_prompt_follows_and_a_forbidden_covers_all(self):
        rules = """defaults(command = "allow")
network_rule("*.test")
network_rule("web.test", decision = "prompt", when = ["fetcher"])
network_rule("other.test", decision = "forbidden", when = ["fetcher"])
"""
        self.write("same", "fetcher web.test\n")
        script = "fetcher web.test; ./nosy web.test; sh same; ./nosy other.test"
        self.assertEqual(self.reached(script, rules), ["no", "yes", "yes", "no"])
        for hidden in "$(echo fetcher) web.test", "A=1 sh -c 'fetcher web.test'":
            self.assertEqual(self.reached(hidden + "; ./nosy web.test", rules), ["no", "yes"])

    def test_a_program_of_the_projects_that_the_policy_expects(self):
        self.write("env/bin/fetcher", FETCH).chmod(0o755)
        self.write("env/bin/activate", "PATH=$PWD/env/bin:$PATH\n")
        rules = GRANTS.replace('["fetcher"]', '[["fetcher", ".venv/bin/fetcher"]]')
        self.assertEqual(self.reached(". env/bin/activate; fetcher other.test", rules), ["yes"])

    def test_the_hosts_loopback_is_only_the_granted_commands(self):
        rules = GRANTS + 'network_rule("localhost", port = 8080, when = ["fetcher"])'
        self.assertEqual(self.reached("fetcher localhost:8080; ./nosy localhost:8080", rules),
                         ["yes", "no"])


class ByProxy(Alone):
    def flags(self):
        return ["--without", "nftables"]

    test_the_hosts_loopback_is_only_the_granted_commands = None


class InSession(Alone):
    def flags(self):
        return self.session()


class WithoutListener(NetworkWorld):
    def test_mixing_asks(self):
        line = ["run", self.write("~/p.star", GRANTS), "--without", "listener", "--shell"]
        self.vaultc(*line, CURL + "; make -v", status=REFUSED)
        self.assertEqual(self.vaultc(*line, CURL + " | tail").stdout, "yes\n")


also_as_ordinary_user(globals())
unittest.main()
