"""What a confining hook adds to each of an agent's commands."""

import itertools
import json
import os
import shlex
import statistics
import time
from dataclasses import replace

from timing import BARE_BWRAP, Bench, Benchmark, Figure, Job, expect_status, finish, seconds, write

ROUNDS = 200


def output_and_seconds(job: Job) -> tuple[bytes, float]:
    reading, writing = os.pipe()
    environment = job.environment
    streams = [(os.POSIX_SPAWN_OPEN, 0, job.stdin, os.O_RDONLY, 0),
               (os.POSIX_SPAWN_DUP2, writing, 1)]
    began = time.perf_counter()
    status = finish(os.posix_spawn(job.argv[0], job.argv, environment, file_actions=streams))
    elapsed = time.perf_counter() - began
    expect_status(job, status)
    os.close(writing)
    with open(reading, "rb") as pipe:
        return pipe.read(), elapsed


def hooked_command(bench: Bench) -> list[Figure]:
    """Neither side pays for the shell that an agent starts for each."""
    os.environ["SHELL"] = "/bin/bash"  # as under an agent; without it, Bash looks the user up
    seconds(bench.job("init", "--agent", "claude"))
    seconds(bench.job("trust", "--yes"))
    hook = bench.job("hook", "claude", "--sandbox")
    calls = itertools.count()

    def one_command() -> tuple[float, float]:
        event = {"session_id": "bench", "tool_use_id": str(next(calls)), "cwd": os.getcwd(),
                 "tool_name": "Bash", "tool_input": {"command": "true"}}
        reply, judging = output_and_seconds(
            replace(hook, stdin=write("../event.json", json.dumps(event))))
        rewritten = json.loads(reply)["hookSpecificOutput"]["updatedInput"]["command"]
        return judging, seconds(Job(shlex.split(rewritten)))

    one_command()
    try:
        rounds = [(*one_command(), seconds(Job([*BARE_BWRAP, "true"]))) for _ in range(ROUNDS)]
    finally:
        seconds(bench.job("session", "end", "claude-bench"))
    judging, running, bare = (statistics.median(times) for times in zip(*rounds))
    for label, value in ("the hook", judging), ("the rewritten true", running), ("bwrap", bare):
        print(f"{value * 1000:10.2f} ms  {label}", flush=True)
    return [Figure("hook and rewritten true: times bare bwrap", (judging + running) / bare, 1.5)]


BENCHMARKS: dict[str, Benchmark] = {"hooked-command": hooked_command}
