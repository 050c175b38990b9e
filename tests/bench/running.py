"""What the sandbox adds to a command."""

import socket
import threading

from deciding import beside_codex
from timing import BARE_BWRAP, Bench, Benchmark, Figure, Job, write

SERVER = ("127.0.0.2", 9000)
DOWNLOAD = f"""import socket
s, buffer = socket.create_connection({SERVER}), bytearray(1 << 20)
while s.recv_into(buffer): pass"""
POLICIES = {
    "plain": "",
    "host": f'network_rule("{SERVER[0]}")',
    "glob": 'path_rule("**/.env", decision = "forbidden")',
}


def policy_file(name: str) -> str:
    return write(f"../{name}.star", f'defaults(command = "allow")\n{POLICIES[name]}')


def run(bench: Bench, policy: str, *command: str) -> Job:
    return bench.job("run", policy_file(policy), "--", *command)


def launch(bench: Bench) -> list[Figure]:
    codex = [Job([bench.codex, "sandbox", "--", "true"])] if bench.codex else []
    bare, default, plain, gateway, *theirs = bench.medians(
        100, Job([*BARE_BWRAP, "true"]), bench.job("run", "--", "true"),
        run(bench, "plain", "true"), run(bench, "host", "true"), *codex)
    return [Figure("run true: times bare bwrap", default / bare, 2.1),
            *beside_codex("run true", default, theirs, 4),
            Figure("gateway: ms added to a launch", (gateway - plain) * 1000, 4)]


def serve_zeros(server: socket.socket) -> None:
    block = bytes(1 << 20)
    for _ in range(100):
        with server.accept()[0] as peer:
            for _ in range(2000):
                peer.sendall(block)


def throughput(bench: Bench) -> list[Figure]:
    threading.Thread(target=serve_zeros, args=[socket.create_server(SERVER)], daemon=True).start()
    download = ["/usr/bin/python3", write("download.py", DOWNLOAD)]
    direct, relayed = bench.medians(5, Job(download), run(bench, "host", *download))
    return [Figure("gateway: share of direct throughput", direct / relayed, 0.5,
                   higher_is_better=True)]


def compiling(bench: Bench) -> list[Figure]:
    build = ["c++", "-c", write("job.cpp", '#include <regex>\nstd::regex r{"a"};\n')]
    free, confined = bench.medians(25, Job(build), run(bench, "plain", *build))
    return [Figure("compile job: times unconfined", confined / free, 1.03)]


def globbing(bench: Bench) -> list[Figure]:
    for number in range(100_000):
        write(f"tree/{number // 50}/{number}", "")
    find, globbed, plain = bench.medians(
        9, Job(["find", ".", "-name", ".env"]), run(bench, "glob", "true"),
        run(bench, "plain", "true"))
    return [Figure("glob in 100,000 files: times find", (globbed - plain) / find, 1)]


BENCHMARKS: dict[str, Benchmark] = {
    "run-launch": launch,
    "run-throughput": throughput,
    "run-compile": compiling,
    "run-glob": globbing,
}
