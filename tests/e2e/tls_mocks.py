"""A TLS service in a network of the test's own. Importing this enters that network."""

import atexit
import base64
import hashlib
import json
import os
import shutil
import socket
import ssl
import struct
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support.world import SECRET, World, own_network

ADDRESS = "198.51.100.7"  # for documentation; it stands in for a public one
NAMES = "api.test other.test github.com api.github.com api.anthropic.com".split()
own_network(f"ip address add {ADDRESS}/32 dev lo", "mount -n -t tmpfs -o mode=755 tmpfs /run",
            f"printf '127.0.0.1 localhost\\n{ADDRESS} {' '.join(NAMES)}\\n' > /run/hosts",
            "mount -n --bind /run/hosts /etc/hosts",
            "echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start")

PLAIN_PORT, WRONG_NAME_PORT, EXPIRED_PORT, STRANGER_PORT, PROXY_PORT = 80, 444, 445, 446, 3128
HASTY_PORT = 447  # hangs up on a client that is slow to begin
SEEN = []  # (method, path, authorization)
TUNNELS = []
PAGES = {}  # what else a path gives, as (content type, bytes)
GO_ON = threading.Event()
HUNG_UP = threading.Event()

FOLDER = Path(tempfile.mkdtemp(dir="/var/tmp"))
FOLDER.chmod(0o755)
atexit.register(shutil.rmtree, FOLDER)
AUTHORITY = FOLDER / "ca.crt"


def openssl(arguments):
    subprocess.run(["openssl", *arguments.split()], cwd=FOLDER, check=True, capture_output=True)


def certified(name, names, authority="ca", days=2):
    alternatives = ",".join(f"IP:{n}" if n[0].isdigit() else f"DNS:{n}" for n in names)
    extensions = f"subjectAltName={alternatives}\nauthorityKeyIdentifier=keyid"
    (FOLDER / "extensions").write_text(extensions)
    openssl(f"x509 -req -in leaf.csr -CA {authority}.crt -CAkey {authority}.key -days {days} "
            f"-extfile extensions -out {name}.crt")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(FOLDER / f"{name}.crt", FOLDER / "leaf.key")
    return context


NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
for issuer in "ca", "stranger":
    openssl(f"req -x509 {NEW_KEY} -days 2 -subj /CN={issuer} -addext keyUsage=keyCertSign "
            f"-keyout {issuer}.key -out {issuer}.crt")
openssl(f"req {NEW_KEY} -subj /CN=leaf -keyout leaf.key -out leaf.csr")


class Service(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    repositories = None

    def body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        parts = []
        while size := int(self.rfile.readline(), 16):
            parts.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(parts)

    def answer(self, page=b"served\n", status=200, **fields):
        self.send_response(status)
        for name, value in {"Content_Length": len(page), **fields}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(page)

    def do_GET(self):
        authorization = self.headers["Authorization"] or self.headers["X-Api-Key"]
        SEEN.append((self.command, self.path, authorization))
        body = self.body()
        if ".git/" in self.path:
            self.serve_git(body)
        elif self.headers["Upgrade"] == "websocket":
            self.wfile.write(b"HTTP/1.1 101 Switching\r\n"
                             b"Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
            self.wfile.write(self.rfile.readline().upper())
            self.close_connection = True
        elif self.path == "/events":  # the second comes only once the first has been seen
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"
                             b"data: 1\n\n")
            self.wfile.write(b"data: 2\n\n" if GO_ON.wait(20) else b"")
            self.close_connection = True
        elif self.path == "/go-on":
            GO_ON.set()
            self.answer()
        elif self.path == "/impatient":  # it hangs up once the next request has been asked about
            self.answer()
            GO_ON.wait(20)
            self.request.shutdown(2)
            self.close_connection = True
            HUNG_UP.set()
        elif self.path == "/broken":  # an answer with no length, and then a reset
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\npart")
            self.request.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", True, 0))
            self.close_connection = True
        elif self.path == "/digest":
            self.answer(hashlib.sha256(body).hexdigest().encode())
        elif self.path == "/mirror":
            self.answer(body)
        elif self.path == "/away":
            self.answer(b"", 302, Location="https://other.test/there")
        elif self.path in PAGES:
            self.answer(PAGES[self.path][1], Content_Type=PAGES[self.path][0])
        else:
            self.answer()

    do_POST = do_PUT = do_DELETE = do_GET

    def serve_git(self, body):
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        if not login.decode().endswith(":" + SECRET):
            return self.answer(b"", 401, WWW_Authenticate='Basic realm="git"')
        path, _, query = self.path.partition("?")
        owner = self.repositories.stat()
        done = subprocess.run(
            ["git", "http-backend"], input=body, capture_output=True, cwd="/",
            **({"user": owner.st_uid, "group": owner.st_gid} if os.geteuid() == 0 else {}),
            env={"PATH": "/usr/bin:/bin", "GIT_PROJECT_ROOT": self.repositories,
                 "REMOTE_USER": "me", "GIT_HTTP_EXPORT_ALL": "1", "PATH_INFO": path,
                 "QUERY_STRING": query, "REQUEST_METHOD": self.command,
                 "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                 "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", "")})
        head, _, page = done.stdout.partition(b"\r\n\r\n")
        fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.answer(page, int(fields.pop("Status", "200")[:3]), **fields)

    def do_CONNECT(self):
        """As a proxy, which plays the server too."""
        TUNNELS.append(self.path)
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with GOOD.wrap_socket(self.request, server_side=True) as peer:
            Service(peer, self.client_address, self.server)
        self.close_connection = True

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, port, context):
        super().__init__(("", port), Service)
        self.context = context

    def server_bind(self):
        self.socket.bind(self.server_address)

    def finish_request(self, request, address):
        peer = self.context.wrap_socket(request, server_side=True) if self.context else request
        with peer:
            if self.server_address[1] == HASTY_PORT:
                peer.settimeout(0.3)
            super().finish_request(peer, address)

    def handle_error(self, *_):
        pass  # a refused handshake


GOOD = certified("good", [*NAMES, "localhost", ADDRESS])
for port, context in {443: GOOD, HASTY_PORT: GOOD, PLAIN_PORT: None, PROXY_PORT: None,
                      WRONG_NAME_PORT: certified("wrong", ["other.test"]),
                      EXPIRED_PORT: certified("expired", NAMES, days=0),
                      STRANGER_PORT: certified("strange", NAMES, "stranger")}.items():
    threading.Thread(target=Server(port, context).serve_forever, daemon=True).start()


def offer(path, page, kind="application/json"):
    PAGES[path] = kind, page if isinstance(page, bytes) else json.dumps(page).encode()


class TlsWorld(World):
    def setUp(self):
        super().setUp()
        self.env["SSL_CERT_FILE"] = str(AUTHORITY)
        for record in SEEN, TUNNELS, PAGES, GO_ON, HUNG_UP:
            record.clear()

    def forget_traffic(self):
        SEEN.clear()

    def call(self, *argv, may_show_secret=False, **options):
        done = super().call(*argv, **options)
        if not may_show_secret:
            self.assertNotIn(SECRET, done.stdout + done.stderr)
        return done

    def authorizations(self):
        return [entry[2] for entry in SEEN]

    def host_repository(self, name):
        """A bare repository that the service offers at `name`."""
        Service.repositories = self.home / "outside/hosted"
        self.shell(f"git clone -q --bare . ~/outside/hosted/{name}")
        return Service.repositories / name
