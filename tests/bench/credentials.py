"""What opening TLS costs, beside a direct connection to the same server."""

import os
import socket
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from timing import Bench, Benchmark, Figure, Job, peak_mib, write

ADDRESS = "127.0.0.2"
BLOCK = bytes(1 << 20)
UPLOAD_SIZE = 2000 * len(BLOCK)
DOWNLOAD_SIZE = 1000 * len(BLOCK)
REQUESTS = 10_000

POLICY = f"""defaults(command = "allow")
network_rule("{ADDRESS}")
credential_rule("{ADDRESS}", from_env = "MADEUP_TOKEN", port = "*")
request_rule("{ADDRESS}", "DELETE", "/repos/**", port = "*")
"""
CURL = 'exec curl -fsS -H "Authorization: Bearer $MADEUP_TOKEN" -H Expect: "$@"'


def converse(context: ssl.SSLContext, accepted: socket.socket) -> None:
    accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with context.wrap_socket(accepted, server_side=True) as peer, peer.makefile("rb") as incoming:
        while line := incoming.readline():
            while incoming.readline().strip():
                pass
            for _ in range(UPLOAD_SIZE // len(BLOCK) if line.startswith(b"PUT") else 0):
                incoming.read(len(BLOCK))
            size = DOWNLOAD_SIZE if line.startswith(b"GET /large") else 0
            peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % size)
            for _ in range(size // len(BLOCK)):
                peer.sendall(BLOCK)


def serve(context: ssl.SSLContext, listener: socket.socket) -> None:
    while True:
        try:
            accepted = listener.accept()[0]
        except OSError:
            return
        converse(context, accepted)


@contextmanager
def server() -> Iterator[str]:
    """Gives its URL. Clients trust it, and have a token for it."""
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-subj", "/CN=bench", "-addext", f"subjectAltName=IP:{ADDRESS}",
         "-keyout", "../key.pem", "-out", "../certificate.pem"], check=True, capture_output=True)
    os.environ.update(SSL_CERT_FILE=os.path.abspath("../certificate.pem"), MADEUP_TOKEN="made-up")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("../certificate.pem", "../key.pem")
    with socket.create_server((ADDRESS, 0)) as listener:
        threading.Thread(target=partial(serve, context, listener), daemon=True).start()
        yield f"https://{ADDRESS}:{listener.getsockname()[1]}"
        listener.shutdown(socket.SHUT_RDWR)


def both_ways(bench: Bench, *arguments: str) -> tuple[Job, Job]:
    """The same curl, direct and then inspected."""
    command = ["sh", write("fetch.sh", CURL), *arguments]
    return Job(command), bench.job("run", write("../policy.star", POLICY), "--", *command)


def throughput(bench: Bench) -> list[Figure]:
    with server() as url:
        direct, opened = bench.medians(3, *both_ways(bench, f"{url}/large"), compare=False)
    return [Figure("opened TLS: share of direct throughput", direct / opened, 0.4,
                   higher_is_better=True)]


def requests(bench: Bench) -> list[Figure]:
    with server() as url:
        direct, opened, direct_one, opened_one = bench.medians(
            5, *both_ways(bench, f"{url}/repos/[0-{REQUESTS}]"),
            *both_ways(bench, f"{url}/repos/0"), compare=False)
    return [Figure("kept-alive request: times direct",
                   (opened - opened_one) / (direct - direct_one), 2.5)]


def upload(bench: Bench) -> list[Figure]:
    os.truncate(write("large", ""), UPLOAD_SIZE)
    with server() as url:
        peak = peak_mib(both_ways(bench, "-T", "large", url)[1])
    return [Figure("2 GB upload: MiB of the largest process", peak, 32)]


BENCHMARKS: dict[str, Benchmark] = {
    "credential-throughput": throughput,
    "credential-requests": requests,
    "credential-upload": upload,
}
