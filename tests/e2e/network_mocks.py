"""A network of the test's own, with mocks on its loopback. Importing this enters it."""

import socket
import socketserver
import struct
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler

from support.world import World, own_network

# These addresses are for documentation, and stand in for public ones.
HOSTS = """127.0.0.1 localhost
198.51.100.7 web.test other.test registry.example.com printer.home.arpa
127.0.0.2 inner.test
2001:db8::7 six.test
"""
NAME_SERVER = "127.0.0.53"
own_network("ip address add 198.51.100.7/32 dev lo", "ip address add 2001:db8::7/128 dev lo",
            "mount -n -t tmpfs -o mode=755 tmpfs /run; mkdir -m 755 /run/sshd",
            f"printf '{HOSTS}' > /run/hosts; mount -n --bind /run/hosts /etc/hosts",
            f"echo nameserver {NAME_SERVER} > /run/resolv.conf",
            "mount -n --bind /run/resolv.conf /etc/resolv.conf",
            "echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start")

PAGES = {"/": b"hello"}
PROXIED = []  # what the proxies were asked for
ECHO_PORT, RESET_PORT, SOCKS_PORT = 9000, 9001, 9050


class Web(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Upgrade"] and self.headers["Connection"] == "Upgrade":
            self.wfile.write(b"HTTP/1.1 101 Switching\r\n\r\n")
            self.wfile.write(self.rfile.readline())
        else:
            self.send_page(PAGES.get(self.path, b"{}"))

    def send_page(self, page):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, *_):
        pass


class HttpProxy(Web):
    """It plays the server too."""

    def note(self, body=b""):
        PROXIED.append((self.server.server_address[1], self.command, self.path,
                        self.headers["Proxy-Authorization"], body))

    def do_GET(self):
        self.note(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.send_page(b"hello")

    do_POST = do_GET

    def do_CONNECT(self):
        self.note()
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        Web(self.request, self.client_address, self.server)


class SocksProxy(socketserver.StreamRequestHandler):
    """It wants a password where one is offered, and plays the server too."""

    def counted(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def handle(self):
        with_password, by_name, login = 2, 3, None
        self.rfile.read(1)
        if with_password in self.counted():
            self.wfile.write(bytes([5, with_password]))
            self.rfile.read(1)
            login = self.counted(), self.counted()
            self.wfile.write(b"\1\0")
        else:
            self.wfile.write(b"\5\0")
        host = self.counted() if self.rfile.read(4)[3] == by_name else self.rfile.read(4)
        PROXIED.append((login, host, self.rfile.read(2)))
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        Web(self.request, self.client_address, self.server)


class Server(socketserver.ThreadingTCPServer):
    address_family, daemon_threads, request_queue_size = socket.AF_INET6, True, 2048


def echo(peer, *_):
    while data := peer.recv(65536):
        peer.sendall(data)


def reset(peer, *_):
    peer.recv(1)
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", True, 0))
    peer.close()


for port, handler in {80: Web, 443: Web, 8080: Web, 1080: HttpProxy, 3128: HttpProxy,
                      SOCKS_PORT: SocksProxy, ECHO_PORT: echo, RESET_PORT: reset}.items():
    threading.Thread(target=Server(("::", port), handler).serve_forever, daemon=True).start()


def fetch(url, options=""):
    return f"curl -fsS -m 10 {options} 'http://{url}/' | grep -q hello"


class NetworkWorld(World):
    def forget_traffic(self):
        PROXIED.clear()

    def start(self, ready, *argv):
        """Starts a server, and waits for it to make the file `ready`."""
        process = self.enterContext(
            subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        self.addCleanup(process.kill)
        for _ in range(500):
            if ready.exists():
                return
            time.sleep(0.02)
        self.fail(f"{argv[0]} did not start")
