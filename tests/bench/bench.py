"""Runs benchmarks, and prints each figure beside its target.

CODEX is the native program inside the npm package @openai/codex. Run this in a network namespace of
its own, as scripts/bench does.
"""

import argparse
import os
import subprocess
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import agents
import credentials
import deciding
import editing
import growth
import records
import running
import sessions
import undoing
import starts
from timing import Bench, Benchmark, Figure, Rival, write

BENCHMARKS = deciding.BENCHMARKS | growth.BENCHMARKS | running.BENCHMARKS | sessions.BENCHMARKS
BENCHMARKS |= records.BENCHMARKS | agents.BENCHMARKS
BENCHMARKS |= editing.BENCHMARKS | undoing.BENCHMARKS | starts.BENCHMARKS
BENCHMARKS |= credentials.BENCHMARKS

LONGEST_BAR = 3  # times the target


def chart(figures: list[Figure]) -> str:
    rows = ""
    for row, figure in enumerate(figures):
        width = min(figure.margin, LONGEST_BAR) * 100
        colour = "#2a7" if figure.is_met else "#c53"
        rows += (f'<text x="330" y="{44 + 20 * row}" text-anchor="end">{figure.name}</text>'
                 f'<rect x="340" y="{33 + 20 * row}" width="{width:.0f}" height="14" '
                 f'fill="{colour}"/>\n')
    height = 40 + 20 * len(figures)
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" '
            'font-family="sans-serif" font-size="12">\n'
            f'<rect width="100%" height="100%" fill="#fff"/>\n{rows}'
            f'<path d="M440 24V{height}" stroke="#000"/><text x="440" y="18" text-anchor="middle">'
            'target (longer is better; cut off at three times)</text>\n</svg>\n')


def print_table(figures: list[Figure]) -> None:
    print("\n| Figure | Measured | Target | Met |\n|---|--:|--:|---|")
    for figure in figures:
        bound = "≥" if figure.higher_is_better else "≤"
        met = "yes" if figure.is_met else "no"
        print(f"| {figure.name} | {figure.value:.3g} | {bound} {figure.target:g} | {met} |")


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
    parser.add_argument("--chart", type=absolute, metavar="FILE")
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
    if given.chart:
        Path(given.chart).write_text(chart(figures))


main()
