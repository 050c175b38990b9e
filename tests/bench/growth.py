"""Ten times the input may cost at most fifteen times as much."""

import json
from collections.abc import Callable
from functools import partial

from timing import Bench, Benchmark, Figure, Job, peak_mib, write

LIMIT = 15
SMALL = 500
DIFFERENT = 1
NOT_ACCEPTED = 1

# Each `#` is a rule's number.
RULES = {
    "subcommands": 'prefix_rule(["git", "s#"], "forbidden")',
    "options": 'prefix_rule(["tool", "--option#x"], "forbidden")',
    "regexes": 'prefix_rule(["tool", regex("[a-z]+-#x[0-9]*")], "forbidden")',
    "program-regexes": 'prefix_rule([regex("tool#x[a-z]*")])',
    "conditional-hosts": 'network_rule("h#.test", when = ["tool#"])',
    "blocks": 'network_rule("2001:db8:#::/48")',
    "ports": 'network_rule("a.test", port = # + 1)',
    "conditional-paths": 'path_rule("~/cache/#", "write", when = ["tool#"])',
    "globs": 'path_rule("**/*.secret#", decision = "forbidden")',
    "variables": 'env_rule("NAME#_*", "forbidden")',
}


def policy_text(kind: str, count: int) -> str:
    return "".join(RULES[kind].replace("#", str(n)) + "\n" for n in range(count))


def lint(bench: Bench, kind: str, count: int) -> Job:
    return bench.job("lint", write(f"{kind}-{count}.star", policy_text(kind, count)))


def diff(bench: Bench, kind: str, count: int) -> Job:
    old = write(f"{kind}-half-{count}.star", policy_text(kind, count // 2))
    new = write(f"{kind}-{count}.star", policy_text(kind, count))
    return bench.job("diff", old, new, status=DIFFERENT)


def trust(bench: Bench, kind: str, count: int) -> Job:
    """With no terminal it shows the changes and accepts nothing, so each round does the same."""
    write(f"{count}/rules.star", policy_text(kind, count))
    return Job(["setsid", "--wait", bench.vaultc, "trust", "--workspace", str(count)],
               status=NOT_ACCEPTED)


def figure(name: str, small: float, large: float) -> Figure:
    return Figure(f"{name}: ten times the input", large / small, LIMIT)


def growth_of(make: Callable[[Bench, str, int], Job], kind: str, bench: Bench) -> list[Figure]:
    jobs = [make(bench, kind, count) for count in (SMALL, 10 * SMALL)]
    return [figure(f"{make.__name__}, {kind}", *bench.medians(5, *jobs, compare=False))]


def fixing(bench: Bench) -> list[Figure]:
    names = {count: f"fixed-{count}.star" for count in (SMALL, 10 * SMALL)}

    def write_with_idle_rules() -> None:
        for count, name in names.items():
            text = policy_text("subcommands", count)
            write(name, text + text.replace('"],', '", "more"],'))

    jobs = [bench.job("lint", "--fix", name) for name in names.values()]
    times = bench.medians(5, *jobs, compare=False, before_each=write_with_idle_rules)
    return [figure("lint --fix, subcommands", *times)]


def changing_folder(bench: Bench) -> list[Figure]:
    jobs = [bench.job("check", "--batch",
                      stdin=write(f"cd-{count}", json.dumps({"shell": "cd a; echo >f; " * count})))
            for count in (5000, 50_000)]
    name = "check, repeated `cd a; echo >f`"
    return [figure(name, *bench.medians(5, *jobs, compare=False)),
            figure(f"{name}, peak memory", *map(peak_mib, jobs))]


BENCHMARKS: dict[str, Benchmark] = {
    **{f"growth-lint-{kind}": partial(growth_of, lint, kind) for kind in RULES},
    **{f"growth-diff-{kind}": partial(growth_of, diff, kind) for kind in RULES},
    "growth-trust-globs": partial(growth_of, trust, "globs"),
    "growth-fix": fixing,
    "growth-check-cd": changing_folder,
}
