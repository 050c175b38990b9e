"""Times whole processes, interleaved, and prints each figure as a ratio beside its target.

Usage: bench.py VAULTC [CODEX] [--chart FILE]. CODEX is the native program inside the npm package
@openai/codex. Run it in a network namespace of its own, as scripts/bench does.
"""

import argparse
import json
import os
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

BARE = "bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --unshare-all --die-with-parent"
DOWNLOAD = """import socket
s, buffer = socket.create_connection(("127.0.0.2", 9000)), bytearray(1 << 20)
while s.recv_into(buffer): pass"""


@dataclass(frozen=True)
class Job:
    argv: list[str]
    stdin: str = "/dev/null"
    status: int = 0


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    target: float
    higher_is_better: bool = False

    @property
    def margin(self) -> float:
        """Above 1 where the target is met."""
        return self.value / self.target if self.higher_is_better else self.target / max(self.value, 1e-9)


def seconds(job: Job) -> float:
    streams = [(os.POSIX_SPAWN_OPEN, 0, job.stdin, os.O_RDONLY, 0),
               *((os.POSIX_SPAWN_OPEN, number, "/dev/null", os.O_WRONLY, 0) for number in (1, 2))]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(job.argv[0], job.argv, os.environ, file_actions=streams), 0)
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != job.status:
        raise SystemExit(f"{job.argv} ended with {os.waitstatus_to_exitcode(status)}")
    return elapsed


def medians(rounds: int, *jobs: Job) -> list[float]:
    times = [[seconds(job) for job in jobs] for _ in range(rounds)]
    found = [statistics.median(column) for column in zip(*times)]
    for job, value in zip(jobs, found):
        print(f"{value * 1000:10.2f} ms  {Path(job.argv[0]).name} {' '.join(job.argv[1:])[:70]!r}")
    return found


def peak_mib(job: Job) -> float:
    return int(subprocess.run(["/usr/bin/time", "-f", "%M", *job.argv], capture_output=True).stderr) / 1024


def write(name: str, text: str) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def rules(count: int, shift: int = 0) -> str:
    decisions = ["allow", "allow", "prompt", "forbidden"]
    return write(f"{count}-{shift}.rules", "".join(
        f'prefix_rule(pattern = ["tool{n // 10}", "verb{n % 10}"], decision = "{decisions[(n + shift * (n % 50 == 7)) % 4]}", '
        f'justification = "reason {n}")\n' for n in range(count)))


def deciding(vaultc: str, codex: str | None) -> list[Figure]:
    def check(count: int) -> Job:
        return Job([vaultc, "check", rules(count), "--", "tool0", "verb0"])

    def peer(count: int) -> list[Job]:
        return [Job([codex, "execpolicy", "check", "-r", rules(count), "tool0", "verb0"])] if codex else []

    event = write("event.json", json.dumps({"cwd": os.getcwd(), "tool_name": "Bash", "tool_input": {"command": "git status"}}))
    hook = Job([vaultc, "hook", "claude"], event)
    true, small, cautious, hooked, *their_small = medians(300, Job(["/bin/true"]), check(100), Job([vaultc, "check", "--", "git", "status"]), hook, *peer(100))
    large, huge, *their_large = medians(11, check(10_000), check(100_000), *peer(10_000))
    write("rules.star", 'load("@std//postures.star", "cautious")\ncautious()\n')
    seconds(Job([vaultc, "trust", "--yes"]))
    named, discovered = medians(200, Job([vaultc, "check", "rules.star", "--shell", "git status"]), hook)
    os.remove("rules.star")

    scripts = ["git status && ls -la | wc -l", "tool7 verb1 --flag value", "make test > log 2>&1"]
    lines = (json.dumps({"shell": scripts[n % 3]} if n % 2 else {"argv": [f"tool{n % 100}", f"verb{n % 7}", "x"]}) for n in range(100_000))
    batch = [vaultc, "check", rules(1000), "--batch"]
    long = [Job(batch, write(f"script{n}", json.dumps({"shell": "git status && ls -la | wc -l; " * n}))) for n in (3400, 34_000)]
    many, tenth, megabyte = medians(5, Job(batch, write("batch", "\n".join(lines))), *long)
    peers = [figure for mine, theirs, name, target in [(small, their_small, "check, 100 rules", 7), (large, their_large, "check, 10,000 rules", 1.7), (cautious, their_small, "check, cautious", 4)]
             for figure in [Figure(f"{name}: times as fast as Codex", value / mine, target, True) for value in theirs]]
    return [*peers, Figure("check, 100 rules: peak MiB", peak_mib(check(100)), 6), Figure("check, 10,000 rules: peak MiB", peak_mib(check(10_000)), 25),
            Figure("check, 100,000 rules: times 10,000", huge / large, 12), Figure("hook, cautious: times /bin/true", hooked / true, 4),
            Figure("hook with discovery and trust: times check", discovered / named, 1.5),
            Figure("batch, 1,000 rules: thousands a second", 100 / many, 50, True), Figure("1 MB script: times 100 kB", megabyte / tenth, 12)]


def reviewing(vaultc: str) -> list[Figure]:
    def jobs(count: int) -> list[Job]:
        return [Job([vaultc, "lint", rules(count)]), Job([vaultc, "diff", rules(count), rules(count, 1)], status=1)]

    check, lint, diff, big_lint, big_diff = medians(9, Job([vaultc, "check", rules(1000), "--", "tool0", "verb0"]), *jobs(1000), *jobs(10_000))
    return [Figure("lint, 1,000 rules: times check", lint / check, 10), Figure("diff, 1,000 rules: times check", diff / check, 10),
            Figure("lint, 10,000 rules: times 1,000", big_lint / lint, 15), Figure("diff, 10,000 rules: times 1,000", big_diff / diff, 15)]


def serve_zeros(server: socket.socket) -> None:
    block = bytes(1 << 20)
    for _ in range(100):
        with server.accept()[0] as peer:
            for _ in range(2000):
                peer.sendall(block)


def running(vaultc: str, codex: str | None) -> list[Figure]:
    def run(policy: str, *command: str) -> Job:
        return Job([vaultc, "run", write(f"../{len(policy)}.star", f'defaults(command = "allow")\n{policy}'), "--", *command])

    host, secrets = 'network_rule("127.0.0.2")', 'path_rule("**/.env", decision = "forbidden")'
    peer = [Job([codex, "sandbox", "--", "true"])] if codex else []
    bare, default, plain, gateway, *theirs = medians(100, Job([*BARE.split(), "true"]), Job([vaultc, "run", "--", "true"]), run("", "true"), run(host, "true"), *peer)
    threading.Thread(target=serve_zeros, args=[socket.create_server(("127.0.0.2", 9000))], daemon=True).start()
    download = ["/usr/bin/python3", "-c", DOWNLOAD]
    direct, relayed = medians(5, Job(download), run(host, *download))
    build = ["c++", "-c", write("job.cpp", "#include <regex>\nstd::regex r{\"a\"};\n")]
    free, confined = medians(25, Job(build), run("", *build))
    for number in range(100_000):
        write(f"tree/{number // 50}/{number}", "")
    find, globbed, unglobbed = medians(9, Job(["find", ".", "-name", ".env"]), run(secrets, "true"), run("", "true"))
    return [Figure("run true: times bare bwrap", default / bare, 1.6), *(Figure("run true: times as fast as Codex", value / default, 4, True) for value in theirs),
            Figure("compile job: times unconfined", confined / free, 1.03), Figure("glob in 100,000 files: times find", (globbed - unglobbed) / find, 1),
            Figure("gateway: ms added to a launch", (gateway - plain) * 1000, 4), Figure("gateway: share of direct throughput", direct / relayed, 0.5, True)]


def chart(figures: list[Figure]) -> str:
    rows = "".join(f'<text x="330" y="{44 + 20 * row}" text-anchor="end">{figure.name}</text>'
                   f'<rect x="340" y="{33 + 20 * row}" width="{min(figure.margin, 3) * 100:.0f}" height="14" fill="{"#2a7" if figure.margin >= 1 else "#c53"}"/>\n'
                   for row, figure in enumerate(figures))
    height = 40 + 20 * len(figures)
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" font-family="sans-serif" font-size="12">\n'
            f'<rect width="100%" height="100%" fill="#fff"/>\n{rows}<path d="M440 24V{height}" stroke="#000"/>'
            '<text x="440" y="18" text-anchor="middle">target (longer is better; cut off at three times)</text>\n</svg>\n')


def absolute(path: str) -> str:
    return os.path.abspath(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vaultc", type=absolute)
    parser.add_argument("codex", type=absolute, nargs="?")
    parser.add_argument("--chart", type=absolute)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH="/usr/bin:/bin")
        write(f"{home}/.ssh/key", "made up")
        subprocess.run(["git", "init", "-q", f"{home}/project"], check=True)
        os.chdir(f"{home}/project")
        figures = deciding(given.vaultc, given.codex) + reviewing(given.vaultc) + running(given.vaultc, given.codex)
    print("\n| Figure | Measured | Target | Met |\n|---|--:|--:|---|")
    for figure in figures:
        print(f"| {figure.name} | {figure.value:.3g} | {'≥' if figure.higher_is_better else '≤'} {figure.target:g} | {'yes' if figure.margin >= 1 else 'no'} |")
    if given.chart:
        Path(given.chart).write_text(chart(figures))


main()
