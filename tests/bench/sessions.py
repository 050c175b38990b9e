"""What a session costs: to join, to leave idle, and to use for long."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from running import policy_file
from timing import BARE_BWRAP, Bench, Benchmark, Figure, Job, finish, seconds, start, write

NAME = "bench"
SETTLING_SECONDS = 1
IDLE_SECONDS = 10
# A heap moves by a few pages without leaking. Over 5,000 commands this is 52 bytes for each.
MEMORY_NOISE_KIB = 256
LIVED_IN_HOME = [".aws/credentials", ".gnupg/key", ".kube/config", ".docker/config.json", ".npmrc",
                 ".netrc", ".config/gh/hosts.yml", ".claude/.credentials.json", ".bash_history",
                 ".python_history", ".cache/file", ".npm/file", ".cargo/registry/file"]


@dataclass(frozen=True)
class Usage:
    """Of a supervisor and the processes below it."""

    memory_kib: int  # a page that several processes share is divided among them
    mounts: int
    descriptors: int
    wake_ups: int


def sum_of_field(file: Path, name: str) -> int:
    return sum(map(int, re.findall(rf"^{name}:\s+(\d+)", file.read_text(), re.M)))


def family(process: int) -> list[Path]:
    folder = Path(f"/proc/{process}")
    children = [int(child) for file in folder.glob("task/*/children")
                for child in file.read_text().split()]
    return [folder, *(member for child in children for member in family(child))]


def supervisor(bench: Bench) -> int:
    listing = subprocess.check_output([bench.vaultc, "session", "list", "--format", "json"])
    [session] = [each for each in json.loads(listing)["sessions"] if each["name"] == NAME]
    return int(session["supervisor"])


def usage(process: int) -> Usage:
    time.sleep(SETTLING_SECONDS)
    folders = family(process)
    return Usage(
        memory_kib=sum(sum_of_field(folder / "smaps_rollup", "Pss") for folder in folders),
        mounts=sum((folder / "mountinfo").read_text().count("\n") for folder in folders),
        descriptors=sum(len(list((folder / "fd").iterdir())) for folder in folders),
        wake_ups=sum(sum_of_field(status, "voluntary_ctxt_switches")
                     for folder in folders for status in folder.glob("task/*/status")))


@contextmanager
def session(bench: Bench, *policy: str) -> Iterator[Job]:
    """Starts a session, and gives the job that runs `true` in it."""
    true = bench.job("run", *policy, "--session", NAME, "--", "true")
    seconds(true)
    try:
        yield true
    finally:
        seconds(bench.job("session", "end", NAME))


def start_ratios(bench: Bench) -> tuple[float, float]:
    """`run true` in a session and beside it, each against bare bubblewrap."""
    with session(bench) as true:
        bare, joined, alone = bench.medians(
            200, Job([*BARE_BWRAP, "true"]), true, bench.job("run", "--", "true"), compare=False)
    return joined / bare, alone / bare


def joining(bench: Bench) -> list[Figure]:
    joined, alone = start_ratios(bench)
    return [Figure("run true in a session: times bare bwrap", joined, 0.8),
            Figure("run true beside a session: times bare bwrap", alone, 2.1)]


def lived_in(bench: Bench) -> list[Figure]:
    """Each secret and each cache in the home folder is a mount."""
    for name in LIVED_IN_HOME:
        write(str(Path.home() / name), "made up")
    joined, alone = start_ratios(bench)
    return [Figure("run true in a session, a lived-in home: times bare bwrap", joined),
            Figure("run true alone, a lived-in home: times bare bwrap", alone)]


def unpacking(bench: Bench) -> list[Figure]:
    for number in range(5000):
        write(f"tree/{number // 50}/{number}", "some text\n" * 20)
    seconds(Job(["tar", "-cf", "tree.tar", "tree"]))
    unpack = ["tar", "--no-same-owner", "-xf", "tree.tar"]
    policy = policy_file("plain")
    with session(bench, policy):
        free, alone, joined = bench.medians(
            11, Job(unpack), bench.job("run", policy, "--", *unpack),
            bench.job("run", policy, "--session", NAME, "--", *unpack),
            compare=False, before_each=lambda: shutil.rmtree("tree"))
    return [Figure("unpacking 5,000 files: times unconfined", alone / free, 1.5),
            Figure("unpacking 5,000 files in a session: times unconfined", joined / free, 1.5)]


def idling(bench: Bench) -> list[Figure]:
    with session(bench):
        process = supervisor(bench)
        before = usage(process)
        time.sleep(IDLE_SECONDS)
        after = usage(process)
    wake_ups = after.wake_ups - before.wake_ups
    return [Figure("an idle session: MiB", after.memory_kib / 1024, 8),
            Figure(f"an idle session: wake-ups in {IDLE_SECONDS} s", wake_ups, 1)]


def failures(job: Job, rounds: int, at_once: int) -> int:
    count = 0
    for _ in range(rounds):
        processes = [start(job, job.environment) for _ in range(at_once)]
        count += sum(finish(process) != job.status for process in processes)
    return count


def growth(name: str, failed: int, before: Usage, after: Usage) -> list[Figure]:
    return [Figure(f"{name}: failures", failed, 0),
            Figure(f"{name}: KiB gained", after.memory_kib - before.memory_kib, MEMORY_NOISE_KIB),
            Figure(f"{name}: mounts gained", after.mounts - before.mounts, 0),
            Figure(f"{name}: descriptors gained", after.descriptors - before.descriptors, 0)]


def enduring(bench: Bench) -> list[Figure]:
    """Each is measured from after a first hundred, which grow the heap to its working size."""
    policy = policy_file("plain")
    overlapping = bench.job("run", policy, "--session", NAME, "--", "sleep", "2")
    with session(bench, policy) as true:
        process = supervisor(bench)
        failed = failures(true, rounds=100, at_once=1)
        before = usage(process)
        failed += failures(true, rounds=5000, at_once=1)
        figures = growth("5,000 commands in a session", failed, before, usage(process))

        failed = failures(overlapping, rounds=1, at_once=100)
        before = usage(process)
        failed += failures(overlapping, rounds=1, at_once=100)
        return figures + growth("100 commands at once", failed, before, usage(process))


BENCHMARKS: dict[str, Benchmark] = {
    "session-join": joining,
    "session-lived-in": lived_in,
    "session-unpack": unpacking,
    "session-idle": idling,
    "session-endurance": enduring,
}
