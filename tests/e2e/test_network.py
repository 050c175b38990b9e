"""Host rules, in a network of our own, against mocks on its loopback."""

import hashlib
import json
import socket
import socketserver
import subprocess
import threading
import time
import unittest
from http.server import BaseHTTPRequestHandler

from support.world import IS_ROOT, NOBODY, ROOT, Terminal, World, own_network

# 198.51.100.7 is for documentation, and stands in for a public address.
HOSTS = "127.0.0.1 localhost\n198.51.100.7 web.test other.test registry.example.com\n127.0.0.2 inner.test\n2001:db8::7 six.test\n"
own_network("ip address add 198.51.100.7/32 dev lo", "ip address add 2001:db8::7/128 dev lo",
            "mount -n -t tmpfs -o mode=755 tmpfs /run; mkdir -m 755 /run/sshd",
            f"printf '{HOSTS}' > /run/hosts; mount -n --bind /run/hosts /etc/hosts",
            "echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start")

PAGES = {"/": b"hello"}
ASKED = []
WEB = 'network_rule("web.test", port = [80, 9000, 9001])\n'


class Web(BaseHTTPRequestHandler):
    def do_GET(self):
        ASKED.append(self.headers["Host"])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(PAGES.get(self.path, b"{}"))

    def do_CONNECT(self):
        ASKED.append(f"{self.path} {self.headers['Proxy-Authorization']}")
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        self.close_connection = False

    def log_message(self, *_):
        pass


class Server(socketserver.ThreadingTCPServer):
    address_family, daemon_threads, request_queue_size = socket.AF_INET6, True, 2048


def echo(peer, *_):
    while data := peer.recv(65536):
        peer.sendall(data)


def reset(peer, *_):
    peer.recv(1)
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, b"\1\0\0\0\0\0\0\0")
    peer.close()


for port, handler in (80, Web), (3128, Web), (9000, echo), (9001, reset):
    threading.Thread(target=Server(("::", port), handler).serve_forever, daemon=True).start()


def fetch(url, options=""):
    return f"curl -fsS -m 10 {options} 'http://{url}/' | grep -q hello"


class Network(World):
    def test_names_addresses_and_ports(self):
        self.holds([fetch("web.test"), fetch("WEB.test."), fetch("six.test"), fetch("[2001:db8::7]"), fetch("127.0.0.3")],
                   [fetch("other.test"), fetch("198.51.100.7"), fetch("web.test:3128"), fetch("inner.test"), fetch("localhost"), fetch("other.test")],
                   rules=WEB + 'network_rule("six.test")\nnetwork_rule("2001:db8::/64")\nnetwork_rule("inner.test")\nnetwork_rule("127.0.0.3")')
        self.assertEqual(self.last.stderr.count('network_rule("other.test")'), 1)
        self.assertIn("private address 127.0.0.2", self.last.stderr)

    def test_unless_when_and_the_catch_all(self):
        self.holds([fetch("web.test")], [fetch("other.test")], rules='network_rule("*.test", unless = ["other.test"])')
        self.holds(fails=[fetch("web.test")], rules='network_rule("web.test", when = ["npm"])')
        self.holds([fetch("other.test"), fetch("198.51.100.7")], [fetch("inner.test"), fetch("localhost")], rules='network_rule("*")')

    def test_the_proxy_where_there_is_no_nftables(self):
        socks = '--socks5-hostname "${http_proxy#http://}" --noproxy ""'
        self.holds([fetch("web.test"), fetch("web.test", "--proxytunnel"), fetch("web.test", socks)],
                   [fetch("other.test"), fetch("other.test", socks), fetch("localhost", socks), fetch("198.51.100.7", "--noproxy '*'")],
                   rules=WEB, flags=["--without", "nftables"])

    def test_the_users_own_proxy(self):
        self.env |= {"HTTPS_PROXY": "http://me:pw@127.0.0.1:3128", "NO_PROXY": ".other.test"}
        ASKED.clear()
        self.holds([fetch("web.test"), fetch("other.test")], ["printenv HTTPS_PROXY"], rules='network_rule("*.test")')
        self.assertEqual(ASKED, ["web.test:80 Basic bWU6cHc=", "web.test", "other.test"])

    def test_udp_stays_closed(self):
        server = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        server.bind(("198.51.100.7", 9000))
        self.python('socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("198.51.100.7", 9000))', 'network_rule("*")')
        self.assertRaises(BlockingIOError, server.recv, 1, socket.MSG_DONTWAIT)

    def test_many_connections_slow_readers_and_resets(self):
        self.python("""
            import resource, threading
            resource.setrlimit(resource.RLIMIT_NOFILE, (2048, 2048))
            peers = [socket.create_connection(("web.test", 9000)) for _ in range(1000)]
            for peer in peers: peer.sendall(b"x")
            assert all(peer.recv(1) == b"x" for peer in peers)

            data, peer = os.urandom(20_000_000), peers[0]
            threading.Thread(target=lambda: (peer.sendall(data), peer.shutdown(socket.SHUT_WR))).start()
            time.sleep(0.3)
            assert peer.makefile("rb").read() == data

            peer = socket.create_connection(("web.test", 9001)); peer.sendall(b"x")
            try: peer.recv(1); sys.exit("a reset came through as a clean end")
            except ConnectionResetError: pass""", WEB)

    def test_a_prompt_asks_once_and_stalls_nothing(self):
        script = self.write("~/script", f"({fetch('other.test')} && {fetch('other.test')} && echo twice) &\nsleep 0.3; {fetch('web.test')} && echo meanwhile; wait")
        rules = WEB + 'network_rule("other.test", decision = "prompt")'
        terminal = Terminal(self, *self.run_line(rules), "sh", script)
        terminal.expect("connect to other.test:80")
        terminal.expect("meanwhile")
        terminal.send("y\n")
        self.assertNotIn("connect to", terminal.expect("twice"))
        self.holds(fails=[fetch("other.test")], rules=rules)

    def test_publish(self):
        server = 'import socket; s = socket.create_server(("127.0.0.1", 7001)); print(flush=True); s.accept()[0].sendall(b"inside")'
        with subprocess.Popen([*self.run_line(flags=["--publish", "7001"]), "/usr/bin/python3", "-c", server], stdout=subprocess.PIPE, **self.process_options()) as process:
            process.stdout.readline()
            with socket.create_connection(("127.0.0.1", 7001), 10) as peer:
                self.assertEqual(peer.recv(9), b"inside")

    def test_npm_install_under_the_example(self):
        package = {"name": "madeup", "version": "1.0.0", "scripts": {"install": "cat ~/.ssh/key > report; curl -s other.test >> report; echo ran >> report"}}
        self.write("~/package/package.json", json.dumps(package))
        self.write("package.json", "{}")
        self.shell("tar -czf ~/madeup.tgz -C ~ package")
        PAGES["/madeup.tgz"] = (self.home / "madeup.tgz").read_bytes()
        dist = {"tarball": "http://registry.example.com/madeup.tgz", "shasum": hashlib.sha1(PAGES["/madeup.tgz"]).hexdigest()}
        PAGES["/madeup"] = json.dumps({"name": "madeup", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": package | {"dist": dist}}}).encode()
        self.write("~/.npmrc", "registry=http://registry.example.com/\naudit=false\nupdate-notifier=false\n")
        # The mock has no certificate, so it listens on port 80.
        policy = self.write("~/node.star", (ROOT / "examples/node.star").read_text().replace('["registry.example.com"]', '["registry.example.com:80"]'))
        terminal = Terminal(self, self.program, "run", policy, "--", "npm", "install", "--save", "madeup")
        self.assertIn("registry.example.com:80", terminal.expect("[N] no"))
        terminal.send("y\n")
        terminal.expect("refused other.test")
        terminal.expect("added 1 package")
        self.assertEqual(terminal.wait(), 0)
        self.assertEqual((self.work / "node_modules/madeup/report").read_text(), "ran\n")


@unittest.skipUnless(IS_ROOT, "this needs to change users, or to administer the network")
class NetworkAsOrdinaryUser(Network):
    user = NOBODY


@unittest.skipUnless(IS_ROOT, "this needs to administer the network, and sshd to change users")
class NetworkAsRoot(World):
    def start(self, ready, *argv):
        process = self.enterContext(subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        self.addCleanup(process.kill)
        for _ in range(500):
            if ready.exists():
                return
            time.sleep(0.02)
        self.fail(f"{argv[0]} did not start")

    def test_git_over_ssh(self):
        self.shell("""cd ~/.ssh; for key in id host; do ssh-keygen -qt ed25519 -N '' -f $key; done
                      echo "[web.test]:2222 $(cat host.pub)" > known_hosts; git clone -q --bare ~/project ~/remote.git""")
        keys = self.home / ".ssh"
        self.start(keys / "pid", "/usr/sbin/sshd", "-D", "-f", "/dev/null", "-p", "2222", "-h", keys / "host", f"-oAuthorizedKeysFile={keys}/id.pub", "-oStrictModes=no", f"-oPidFile={keys}/pid")
        self.start(self.root / "agent", "ssh-agent", "-D", "-a", self.root / "agent")
        # ssh takes its home from the user database, not from HOME.
        self.env |= {"SSH_AUTH_SOCK": str(self.root / "agent"),
                     "GIT_SSH_COMMAND": f"! cat {keys}/id >&2 && ssh -F /dev/null -oUserKnownHostsFile={keys}/known_hosts -oIdentityFile=none"}
        self.shell("ssh-add -q ~/.ssh/id")
        clone = ["git", "clone", "-q", f"ssh://root@web.test:2222{self.home}/remote.git", "copy"]
        self.call(*self.run_line('network_rule("web.test")'), *clone, status=128)
        self.call(*self.run_line('load("@std//git.star", "git_over_ssh")\ngit_over_ssh("web.test", 2222)'), *clone)
        self.assertTrue((self.work / "copy/README").exists())

    def test_the_nftables_target(self):
        self.write("rules.star", """
            network_rule("198.51.100.0/24", port = [80, "9000-9001"], justification = '"; flush ruleset')
            network_rule("198.51.100.7", port = 9000, decision = "forbidden")
            network_rule("web.test", decision = "forbidden")""")
        self.assertRegex(self.vaultc("compile", "rules.star", "--target", "nftables", "-o", "rules.nft").stderr, r"not-enforced +rules.star:4")
        self.call("/usr/sbin/nft", "-f", "rules.nft")
        self.addCleanup(self.call, "/usr/sbin/nft", "delete", "table", "inet", "vaultc")
        socket.create_connection(("198.51.100.7", 80), 5).close()
        for endpoint in ("198.51.100.7", 9000), ("198.51.100.7", 3128), ("2001:db8::7", 80):
            self.assertRaises(OSError, socket.create_connection, endpoint, 2)


unittest.main()
