"""What it costs to judge each program as it starts."""

from timing import Bench, Benchmark, Figure, Job, write

PROGRAMS = 500
STARTING = ["sh", "-c", f"for i in $(seq {PROGRAMS}); do /bin/true now; done"]


def under_rules(bench: Bench, count: int, command: list[str]) -> Job:
    """Half of the rules name the program that is started, and none matches."""
    rules = "".join(
        f'prefix_rule(["{"true" if number % 2 else f"tool{number}"}", "verb{number}"], '
        '"forbidden", children = True)\n' for number in range(count))
    policy = write(f"../children-{count}.star", 'defaults(command = "allow")\n' + rules)
    return bench.job("run", policy, "--", *command)


def starting(bench: Bench) -> list[Figure]:
    free, few, many = bench.medians(21, Job(STARTING), under_rules(bench, 10, STARTING),
                                    under_rules(bench, 1000, STARTING), compare=False)
    return [Figure("500 programs, a rule on children: times unconfined", few / free, 1.2),
            Figure("500 programs, 1,000 rules on children: times 10", many / few, 1.05)]


def compiling(bench: Bench) -> list[Figure]:
    build = ["c++", "-c", write("job.cpp", '#include <regex>\nstd::regex r{"a"};\n')]
    free, judged = bench.medians(11, Job(build), under_rules(bench, 10, build), compare=False)
    return [Figure("compile job, a rule on children: times unconfined", judged / free, 1.05)]


BENCHMARKS: dict[str, Benchmark] = {
    "children-starts": starting,
    "children-compile": compiling,
}
