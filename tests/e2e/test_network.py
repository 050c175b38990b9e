"""Host rules, in a network of our own, against mocks on its loopback."""

import hashlib
import json
import socket
import subprocess
import unittest

from network_mocks import ECHO_PORT, NAME_SERVER, PAGES, RESET_PORT, NetworkWorld, fetch
from support.world import IS_ROOT, NOBODY, ROOT, SUCCESS, Terminal

GIT_FATAL = 128
WEB = f'network_rule("web.test", port = [80, {ECHO_PORT}, {RESET_PORT}])\n'


class Network(NetworkWorld):
    def test_names_addresses_and_ports(self):
        allowed = ["web.test", "WEB.test.", "six.test", "[2001:db8::7]", "127.0.0.3",
                   "printer.home.arpa"]
        refused = ["other.test", "198.51.100.7", "web.test:8080", "inner.test", "localhost"]
        self.holds([fetch(host) for host in allowed],
                   [fetch(host) for host in refused] + [fetch("other.test", "-4")],
                   rules=WEB + "".join(f'network_rule("{host}")\n' for host in [
                       "six.test", "2001:db8::/64", "inner.test", "127.0.0.3", "*.home.arpa"]))
        self.assertEqual(self.last.stderr.count('network_rule("other.test")'), 1)
        self.assertIn("private address 127.0.0.2", self.last.stderr)

    def test_unless_when_and_the_catch_all(self):
        self.holds([fetch("web.test")], [fetch("other.test")],
                   rules='network_rule("*.test", unless = ["other.test"])')
        self.holds(fails=[fetch("web.test")], rules='network_rule("web.test", when = ["npm"])')
        self.holds([fetch("other.test"), fetch("198.51.100.7")],
                   [fetch("inner.test"), fetch("localhost")], rules='network_rule("*")')

    def test_a_restriction_on_addresses_holds_for_a_name(self):
        self.shell(fetch("web.test"))
        for rules in ['network_rule("*")\nnetwork_rule("198.51.100.0/24", decision = "forbidden")',
                      'network_rule("*")\nnetwork_rule("198.51.100.7", decision = "prompt")',
                      'network_rule("*", unless = ["198.51.100.0/24"])']:
            self.holds([fetch("six.test")], [fetch("web.test")], rules=rules)
            self.assertIn("leads to the address 198.51.100.7", self.last.stderr)

    def test_each_refused_host_is_reported(self):
        done = self.python("""
            for number in range(300):
                try: socket.gethostbyname(f"n{number}.test")
                except socket.gaierror: pass""", WEB, ["--explain"])
        self.assertEqual(done.stderr.count("no rule allows it"), 300)

    def test_udp_stays_closed(self):
        where = ("198.51.100.7", ECHO_PORT)
        server = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        server.bind(where)
        self.python(f'socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", {where})',
                    'network_rule("*")')
        self.assertRaises(BlockingIOError, server.recv, 1, socket.MSG_DONTWAIT)

    def test_many_connections_slow_readers_and_resets(self):
        self.python(f"""
            import resource, threading
            resource.setrlimit(resource.RLIMIT_NOFILE, (2048, 2048))
            peers = [socket.create_connection(("web.test", {ECHO_PORT})) for _ in range(1000)]
            for peer in peers: peer.sendall(b"x")
            assert all(peer.recv(1) == b"x" for peer in peers)

            data, peer = os.urandom(20_000_000), peers[0]
            def send():
                peer.sendall(data)
                peer.shutdown(socket.SHUT_WR)
            threading.Thread(target=send).start()
            time.sleep(0.3)
            assert peer.makefile("rb").read() == data

            peer = socket.create_connection(("web.test", {RESET_PORT})); peer.sendall(b"x")
            try: peer.recv(1); sys.exit("a reset came through as a clean end")
            except ConnectionResetError: pass""", WEB)

    def test_a_prompt_asks_once_and_stalls_nothing(self):
        script = self.write("~/script", f"""
            ({fetch('other.test')} && {fetch('other.test')} && echo twice) &
            sleep 0.3; {fetch('web.test')} && echo meanwhile; wait""")
        rules = WEB + 'network_rule("other.test", decision = "prompt")'
        terminal = Terminal(self, *self.run_line(rules), "sh", script)
        before = terminal.expect("connect to other.test:80")
        if "meanwhile" not in before:
            terminal.expect("meanwhile")
        terminal.send("y\n")
        self.assertNotIn("connect to", terminal.expect("twice"))
        self.holds(fails=[fetch("other.test")], rules=rules)

    def test_publish(self):
        server = ('import socket; s = socket.create_server(("127.0.0.1", 7001)); '
                  'print(flush=True); s.accept()[0].sendall(b"inside")')
        for rules in "", 'network_rule("localhost")', 'network_rule("127.0.0.1", port = 7001)':
            line = [*self.run_line(rules, ["--publish", "7001"]), "/usr/bin/python3", "-c", server]
            with subprocess.Popen(line, stdout=subprocess.PIPE,
                                  **self.process_options()) as process:
                try:
                    process.stdout.readline()
                    with socket.create_connection(("127.0.0.1", 7001), 10) as peer:
                        self.assertEqual(peer.recv(9), b"inside")
                    self.assertEqual(process.wait(30), SUCCESS)
                finally:
                    process.kill()

    def test_npm_install_under_the_example(self):
        install = "cat ~/.ssh/key > report; curl -s other.test >> report; echo ran >> report"
        package = {"name": "madeup", "version": "1.0.0", "scripts": {"install": install}}
        self.write("~/package/package.json", json.dumps(package))
        self.write("package.json", "{}")
        self.shell("tar -czf ~/madeup.tgz -C ~ package")
        PAGES["/madeup.tgz"] = (self.home / "madeup.tgz").read_bytes()
        dist = {"tarball": "http://registry.example.com/madeup.tgz",
                "shasum": hashlib.sha1(PAGES["/madeup.tgz"]).hexdigest()}
        PAGES["/madeup"] = json.dumps({"name": "madeup", "dist-tags": {"latest": "1.0.0"},
                                       "versions": {"1.0.0": package | {"dist": dist}}}).encode()
        self.write("~/.npmrc",
                   "registry=http://registry.example.com/\naudit=false\nupdate-notifier=false\n")
        # The mock has no certificate, so it listens on port 80.
        example = (ROOT / "examples/node.star").read_text()
        policy = self.write("~/node.star", example.replace('["registry.example.com"]',
                                                           '["registry.example.com:80"]'))
        terminal = Terminal(
            self, self.program, "run", policy, "--", "npm", "install", "--save", "madeup")
        self.assertIn("registry.example.com:80", terminal.expect("[N] no"))
        terminal.send("y\n")
        terminal.expect("refused other.test")
        terminal.expect("added 1 package")
        self.assertEqual(terminal.wait(), SUCCESS)
        self.assertEqual((self.work / "node_modules/madeup/report").read_text(), "ran\n")


@unittest.skipUnless(IS_ROOT, "this needs to change users, or to administer the network")
class NetworkAsOrdinaryUser(Network):
    user = NOBODY


class Records(NetworkWorld):
    def setUp(self):
        super().setUp()
        self.log = self.root / "queries"
        long_text = ",".join(letter * 200 for letter in "abcd")
        self.start(
            self.log, "dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--no-resolv",
            "--bind-interfaces", f"--listen-address={NAME_SERVER}", "--local=/test/",
            "--log-queries", f"--log-facility={self.log}", "--cname=alias.web.test,web.test",
            "--srv-host=_db._tcp.web.test,node.web.test,27017,1,2", "--txt-record=web.test,a=b,c",
            f"--txt-record=long.web.test,{long_text}", "--txt-record=other.test,unseen",
            "--txt-record=other.web.test,unseen", "--srv-host=_db._tcp.other.test,node.test,1,1,2")

    def forget_traffic(self):
        self.log.write_text("")

    def test_dig_sees_what_it_sees_outside(self):
        script = """dig +short SRV _db._tcp.web.test; dig +short +tcp SRV _db._tcp.web.test
                    dig +short TXT web.test; dig +short TXT alias.web.test | tail -1
                    dig +short TXT long.web.test; dig +short +noedns TXT long.web.test
                    dig +noedns +ignore TXT long.web.test | grep -o ' tc '
                    dig TXT missing.web.test | grep -o NXDOMAIN"""
        outside = self.shell(script)
        self.assertEqual(len(outside.splitlines()), 8)
        rules = 'network_rule("web.test")\nnetwork_rule("*.web.test")\nnetwork_rule("localhost")'
        self.assertEqual(self.sandboxed(script, rules).stdout, outside)

    def test_no_query_leaves_for_a_name_that_is_not_allowed(self):
        def found(question):
            return f"dig +short {question} | grep -q '^[0-9\"]'"

        self.holds([found("SRV _db._tcp.web.test"), found("+tcp A web.test")],
                   [found("TXT other.test"), found("+tcp SRV _db._tcp.other.test"),
                    found("TXT other.web.test")], rules=WEB)
        self.assertIn("_db._tcp.web.test", self.log.read_text())
        self.assertNotIn("other.", self.log.read_text())


@unittest.skipUnless(IS_ROOT, "this needs to administer the network, and sshd to change users")
class NetworkAsRoot(NetworkWorld):
    def test_git_over_ssh(self):
        self.shell("""cd ~/.ssh; for key in id host; do ssh-keygen -qt ed25519 -N '' -f $key; done
                      echo "[web.test]:2222 $(cat host.pub)" > known_hosts
                      git clone -q --bare ~/project ~/remote.git""")
        keys = self.home / ".ssh"
        self.start(keys / "pid", "/usr/sbin/sshd", "-D", "-f", "/dev/null", "-p", "2222",
                   "-h", keys / "host", f"-oAuthorizedKeysFile={keys}/id.pub", "-oStrictModes=no",
                   f"-oPidFile={keys}/pid")
        self.start(self.root / "agent", "ssh-agent", "-D", "-a", self.root / "agent")
        # ssh takes its home from the user database, not from HOME.
        ssh = f"ssh -F /dev/null -oUserKnownHostsFile={keys}/known_hosts -oIdentityFile=none"
        self.env |= {"SSH_AUTH_SOCK": str(self.root / "agent"),
                     "GIT_SSH_COMMAND": f"! cat {keys}/id >&2 && {ssh}"}
        self.shell("ssh-add -q ~/.ssh/id")
        clone = ["git", "clone", "-q", f"ssh://root@web.test:2222{self.home}/remote.git", "copy"]
        self.call(*self.run_line('network_rule("web.test")'), *clone, status=GIT_FATAL)
        rules = 'load("@std//git.star", "git_over_ssh")\ngit_over_ssh("web.test", 2222)'
        self.call(*self.run_line(rules), *clone)
        self.assertTrue((self.work / "copy/README").exists())

    def test_the_nftables_target(self):
        self.write("rules.star", """
            network_rule("198.51.100.0/24", port = [80, "9000-9001"],
                         justification = '"; flush ruleset')
            network_rule("198.51.100.7", port = 9000, decision = "forbidden")
            network_rule("web.test", decision = "forbidden")""")
        compiled = self.vaultc("compile", "rules.star", "--target", "nftables", "-o", "rules.nft")
        self.assertRegex(compiled.stderr, r"not-enforced +rules.star:5")
        self.call("/usr/sbin/nft", "-f", "rules.nft")
        self.addCleanup(self.call, "/usr/sbin/nft", "delete", "table", "inet", "vaultc")
        socket.create_connection(("198.51.100.7", 80), 5).close()
        for endpoint in ("198.51.100.7", 9000), ("198.51.100.7", 3128), ("2001:db8::7", 80):
            self.assertRaises(OSError, socket.create_connection, endpoint, 2)


unittest.main()
