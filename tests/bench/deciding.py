"""How fast `check`, the hook, `lint` and `diff` answer."""

import json
import os

from timing import Bench, Benchmark, Figure, Job, write

DIFFERENT = 1


def rules(count: int, shift: int = 0) -> str:
    """With a `shift`, one rule in fifty has another decision."""
    decisions = ["allow", "allow", "prompt", "forbidden"]
    lines = []
    for n in range(count):
        decision = decisions[(n + (shift if n % 50 == 7 else 0)) % len(decisions)]
        lines.append(f'prefix_rule(pattern = ["tool{n // 10}", "verb{n % 10}"], '
                     f'decision = "{decision}", justification = "reason {n}")\n')
    return write(f"{count}-{shift}.rules", "".join(lines))


def check(bench: Bench, count: int) -> Job:
    return bench.job("check", rules(count), "--", "tool0", "verb0")


def codex_checks(bench: Bench, count: int) -> list[Job]:
    if not bench.codex:
        return []
    return [Job([bench.codex, "execpolicy", "check", "-r", rules(count), "tool0", "verb0"])]


def beside_codex(name: str, mine: float, theirs: list[float], target: float) -> list[Figure]:
    return [Figure(f"{name}: times as fast as Codex", value / mine, target, higher_is_better=True)
            for value in theirs]


def hook(bench: Bench) -> Job:
    event = {"cwd": os.getcwd(), "tool_name": "Bash", "tool_input": {"command": "git status"}}
    return bench.job("hook", "claude", stdin=write("event.json", json.dumps(event)))


def small_policies(bench: Bench) -> list[Figure]:
    true, small, cautious, hooked, *theirs = bench.medians(
        300, Job(["/bin/true"]), check(bench, 100), bench.job("check", "--", "git", "status"),
        hook(bench), *codex_checks(bench, 100))
    return [*beside_codex("check, 100 rules", small, theirs, 7),
            *beside_codex("check, cautious", cautious, theirs, 4),
            Figure("check, 100 rules: peak MiB", bench.compared_peak_mib(check(bench, 100)), 6),
            Figure("hook, cautious: times /bin/true", hooked / true, 4)]


def large_policies(bench: Bench) -> list[Figure]:
    large, huge, *theirs = bench.medians(
        11, check(bench, 10_000), check(bench, 100_000), *codex_checks(bench, 10_000))
    return [*beside_codex("check, 10,000 rules", large, theirs, 2),
            Figure("check, 10,000 rules: peak MiB",
                   bench.compared_peak_mib(check(bench, 10_000)), 25),
            Figure("check, 100,000 rules: times 10,000", huge / large, 12)]


def discovery(bench: Bench) -> list[Figure]:
    write("rules.star", 'load("@std//postures.star", "cautious")\ncautious()\n')
    bench.prepare(bench.job("trust", "--yes"))
    named, discovered = bench.medians(
        200, bench.job("check", "rules.star", "--shell", "git status"), hook(bench))
    return [Figure("hook with discovery and trust: times check", discovered / named, 1.5)]


def batches(bench: Bench) -> list[Figure]:
    count = 100_000
    scripts = ["git status && ls -la | wc -l", "tool7 verb1 --flag value", "make test > log 2>&1"]
    requests = [json.dumps({"shell": scripts[n % 3]} if n % 2
                           else {"argv": [f"tool{n % 100}", f"verb{n % 7}", "x"]})
                for n in range(count)]
    inputs = [write("batch", "\n".join(requests)),
              *(write(f"script{n}", json.dumps({"shell": f"{scripts[0]}; " * n}))
                for n in (3400, 34_000))]
    many, tenth, megabyte = bench.medians(
        5, *(bench.job("check", rules(1000), "--batch", stdin=name) for name in inputs))
    return [Figure("batch, 1,000 rules: thousands a second", count / 1000 / many, 50,
                   higher_is_better=True),
            Figure("1 MB script: times 100 kB", megabyte / tenth, 12)]


def reviews(bench: Bench) -> list[Figure]:
    def jobs(count: int) -> list[Job]:
        return [bench.job("lint", rules(count)),
                bench.job("diff", rules(count), rules(count, shift=1), status=DIFFERENT)]

    checked, lint, diff, big_lint, big_diff = bench.medians(
        9, check(bench, 1000), *jobs(1000), *jobs(10_000))
    return [Figure("lint, 1,000 rules: times check", lint / checked, 10),
            Figure("diff, 1,000 rules: times check", diff / checked, 10),
            Figure("lint, 10,000 rules: times 1,000", big_lint / lint, 15),
            Figure("diff, 10,000 rules: times 1,000", big_diff / diff, 15)]


BENCHMARKS: dict[str, Benchmark] = {
    "check-small": small_policies,
    "check-large": large_policies,
    "check-discovery": discovery,
    "check-batch": batches,
    "review": reviews,
}
