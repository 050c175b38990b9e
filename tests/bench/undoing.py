"""What checkpoints and limits cost."""

import os
import random
import shutil
import subprocess

from timing import Bench, Benchmark, Figure, Job, peak_mib, write

FILES = 100_000
FILES_IN_A_FOLDER = 50
ALLOW = 'defaults(command = "allow")\n'


def add_sources(numbers: range) -> None:
    """Files of 0.1 to 8 KiB, each different, that compress about as source code does."""
    dice = random.Random(numbers.start)
    words = ["".join(dice.choices("abcdefghijklmnop", k=dice.randint(2, 9))) for _ in range(300)]
    text = " ".join(dice.choices(words, k=200_000))
    for number in numbers:
        start = dice.randrange(len(text) - 8192)
        folder = number // FILES_IN_A_FOLDER
        write(f"src/{folder // FILES_IN_A_FOLDER}/{folder}/{number}.c",
              f"// {number}\n" + text[start:start + dice.randint(100, 8192)])
    # Packed as it is added, as in a clone.
    subprocess.run("git -c core.bigFileThreshold=1 -c core.compression=1 add . && git -c gc.auto=0 "
                   "-c user.name=a -c user.email=a@example.test commit -qm more && sync -f .",
                   shell=True, check=True)


def checkpoint(bench: Bench) -> Job:
    return bench.job("run", write("../allow.star", ALLOW), "--checkpoint", "--", "true")


def start_afresh() -> None:
    for folder in "../copy", os.path.expanduser("~/.local/state/vault/checkpoints"):
        shutil.rmtree(folder, ignore_errors=True)
    # A checkpoint waits for the disk, and must not be made to wait for the copy's writes.
    subprocess.run(["sync", "-f", "."], check=True)


def checkpointing(bench: Bench) -> list[Figure]:
    take = checkpoint(bench)

    def measure() -> tuple[float, float, float, float]:
        copy, first = bench.medians(3, Job(["cp", "-a", ".", "../copy"]), take, compare=False,
                                    before_each=start_afresh)
        status, again = bench.medians(9, Job(["git", "status"]), take, compare=False)
        return copy, first, status, again

    add_sources(range(FILES // 10))
    _, small_first, _, small_again = measure()
    add_sources(range(FILES // 10, FILES))
    copy, first, status, again = measure()
    return [Figure(f"checkpoint of {FILES:,} unchanged files: times git status", again / status, 2),
            Figure("the same: MiB", peak_mib(take), 64),
            Figure("first checkpoint: times cp -a", first / copy, 2),
            Figure("checkpoint of ten times the files", again / small_again, 12),
            Figure("first checkpoint of ten times the files", first / small_first, 12)]


def limiting(bench: Bench) -> list[Figure]:
    build = ["--", "c++", "-c", write("job.cpp", '#include <regex>\nstd::regex r{"a"};\n')]
    limits = write("../limits.star", ALLOW + 'limits(memory = "2G", processes = 99, seconds = 99)')
    free, best, sampled = bench.medians(
        25, bench.job("run", write("../allow.star", ALLOW), *build),
        bench.job("run", limits, *build),
        bench.job("run", limits, "--without", "cgroup", *build), compare=False)
    return [Figure("compile job with limits: times without", best / free, 1.02),
            Figure("compile job with sampled limits: times without", sampled / free, 1.02)]


BENCHMARKS: dict[str, Benchmark] = {"undo-checkpoint": checkpointing, "undo-limits": limiting}
