"""Runs benchmarks, and prints each figure beside its target.

CODEX is the native program inside the npm package @openai/codex. Run this in a network namespace of
its own, as scripts/bench does.
"""

import argparse
import os
import subprocess
import tempfile
from fnmatch import fnmatch

import agents
import credentials
import deciding
import editing
import growth
import records
import running
import sessions
import starts
import undoing
from timing import Bench, Benchmark, Figure, Rival, write

GROUPS = [deciding, growth, running, sessions, agents, starts, credentials, records, undoing,
          editing]
BENCHMARKS: dict[str, Benchmark] = {
    name: benchmark for group in GROUPS for name, benchmark in group.BENCHMARKS.items()}


def print_table(figures: list[Figure]) -> None:
    print("\n| Figure | Measured | Target | Met |\n|---|--:|--:|---|")
    for figure in figures:
        bound = "≥" if figure.higher_is_better else "≤"
        met = "yes" if figure.is_met else "no"
        outcome = "|" if figure.target is None else f"{bound} {figure.target:g} | {met}"
        print(f"| {figure.name} | {figure.value:.3g} | {outcome} |")


def run_in_new_project(benchmark: Benchmark,
                       given: argparse.Namespace) -> tuple[list[Figure], list[Figure]]:
    """Its figures, and its comparisons. No benchmark sees the files that another left."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as top:
        home, other_home = f"{top}/home", f"{top}/other-home"
        os.environ.clear()
        os.environ.update(HOME=home, PATH="/usr/bin:/bin")
        for folder in home, other_home:
            write(f"{folder}/.ssh/key", "made up")
        subprocess.run(["git", "init", "-q", f"{top}/project"], check=True)
        os.chdir(f"{top}/project")
        rival = Rival(given.against, other_home) if given.against else None
        bench = Bench(given.vaultc, given.codex, rival)
        figures = benchmark(bench)
        os.chdir("/")
        return figures, bench.comparisons


def absolute(path: str) -> str:
    return os.path.abspath(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     epilog="Benchmarks: " + ", ".join(BENCHMARKS))
    parser.add_argument("vaultc", type=absolute)
    parser.add_argument("codex", type=absolute, nargs="?")
    parser.add_argument("--only", action="append", metavar="GLOB",
                        help="run just the benchmarks that this names; may be repeated")
    parser.add_argument("--against", type=absolute, metavar="VAULTC",
                        help="also time each job with this other program, in the same rounds")
    given = parser.parse_args()
    for glob in given.only or []:
        if not any(fnmatch(name, glob) for name in BENCHMARKS):
            parser.error(f"no benchmark is named {glob}")

    figures: list[Figure] = []
    comparisons: list[Figure] = []
    for name, benchmark in BENCHMARKS.items():
        if any(fnmatch(name, glob) for glob in given.only or ["*"]):
            own, compared = run_in_new_project(benchmark, given)
            figures += own
            comparisons += compared
    print_table(figures + comparisons)


main()
