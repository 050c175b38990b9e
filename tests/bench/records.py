"""What the log costs: to summarise, and to keep."""

import json
import os
from dataclasses import replace

from timing import Bench, Benchmark, Figure, peak_mib, write

EVENTS = 1_000_000
# A heap moves a little without growing with the log.
MEMORY_NOISE_MIB = 1


def log_file(name: str, events: int) -> str:
    """Each command is a different one, and so is each path that is refused."""
    with open(name, "w") as log:
        for number in range(events // 4):
            shared: dict[str, object] = {
                "version": 1, "time": "2026-01-02T03:04:05Z", "process": number,
                "session": f"claude-{number // 1000:036}", "source": "run"}
            place: dict[str, object] = {"workspace": "/home/me/project",
                                        "command": f"npm test -- case{number}"}
            details: dict[str, dict[str, object]] = {
                "decision": {"decision": "allow", "rules": "rules.star:4"},
                "connection": {"host": "registry.example.com:443"},
                "refused-write": {"path": f"/home/me/.tool/{number}",
                                  "reason": "no rule grants it"},
                "exit": {"status": 0}}
            for event, fields in details.items():
                line = shared | {"event": event} | place | fields
                log.write(json.dumps(line, separators=(",", ":")) + "\n")
    return name


def summarising(bench: Bench) -> list[Figure]:
    small = bench.job("log", log_file("small.log", EVENTS // 10), "--summary")
    large = bench.job("log", log_file("large.log", EVENTS), "--summary")
    [taken] = bench.medians(3, large, compare=False)
    return [Figure("summarising a log: events a second", EVENTS / taken, 200_000,
                   higher_is_better=True),
            Figure("summarising ten times as many: MiB gained", peak_mib(large) - peak_mib(small),
                   MEMORY_NOISE_MIB)]


def keeping(bench: Bench) -> list[Figure]:
    event = {"cwd": os.getcwd(), "tool_name": "Bash",
             "tool_input": {"command": "git status --short"}}
    plain = write("plain.json", json.dumps(event))
    logged = write("logged.json", json.dumps({**event, "session_id": "bench"}))
    hook = bench.job("hook", "claude", stdin=plain)
    without, with_log = bench.medians(200, hook, replace(hook, stdin=logged), compare=False)
    return [Figure("a hook that logs: times one that does not", with_log / without, 1.15)]


BENCHMARKS: dict[str, Benchmark] = {"log-summary": summarising, "log-keeping": keeping}
