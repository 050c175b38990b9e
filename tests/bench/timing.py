"""Times whole processes, interleaved, so that a change in the machine's load meets all alike."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

BARE_BWRAP = ("bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --unshare-all "
              "--die-with-parent").split()
# No job may take more than this many times the time or memory that it takes with the rival.
RIVAL_LIMIT = 1.1


@dataclass(frozen=True)
class Job:
    argv: list[str]
    stdin: str = "/dev/null"
    status: int = 0
    home: str | None = None

    @property
    def label(self) -> str:
        given = "" if self.stdin == "/dev/null" else f" < {self.stdin}"
        return " ".join([Path(self.argv[0]).name, *self.argv[1:]])[:70] + given

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "HOME": self.home or os.environ["HOME"]}


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    target: float | None = None
    higher_is_better: bool = False

    @property
    def is_met(self) -> bool:
        if self.target is None:
            return True
        return self.value >= self.target if self.higher_is_better else self.value <= self.target


def expect_status(job: Job, status: int) -> None:
    if status != job.status:
        raise SystemExit(f"{job.argv} ended with {status}")


def start(job: Job, environment: dict[str, str]) -> int:
    streams = [(os.POSIX_SPAWN_OPEN, 0, job.stdin, os.O_RDONLY, 0),
               (os.POSIX_SPAWN_OPEN, 1, "/dev/null", os.O_WRONLY, 0),
               (os.POSIX_SPAWN_OPEN, 2, "/dev/null", os.O_WRONLY, 0)]
    return os.posix_spawnp(job.argv[0], job.argv, environment, file_actions=streams)


def finish(process: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])


def seconds(job: Job) -> float:
    environment = job.environment
    began = time.perf_counter()
    status = finish(start(job, environment))
    elapsed = time.perf_counter() - began
    expect_status(job, status)
    return elapsed


def peak_mib(job: Job) -> float:
    with open(job.stdin) as given:
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *job.argv], stdin=given, text=True,
                              env=job.environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE)
    expect_status(job, done.returncode)
    return int(done.stderr.split()[-1]) / 1024


def write(name: str, text: str) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


@dataclass(frozen=True)
class Rival:
    """Another vaultc. It has a home of its own, since it may not read this one's stored files."""

    program: str
    home: str


@dataclass
class Bench:
    vaultc: str
    codex: str | None
    rival: Rival | None
    comparisons: list[Figure] = field(default_factory=list)

    def job(self, *words: str, stdin: str = "/dev/null", status: int = 0) -> Job:
        return Job([self.vaultc, *words], stdin, status)

    def rival_job(self, job: Job) -> Job | None:
        if self.rival is None or job.argv[0] != self.vaultc:
            return None
        return replace(job, argv=[self.rival.program, *job.argv[1:]], home=self.rival.home)

    def prepare(self, job: Job) -> None:
        """Runs a job for its effect, with each program."""
        for each in filter(None, [job, self.rival_job(job)]):
            seconds(each)

    def compared_peak_mib(self, job: Job) -> float:
        peak = peak_mib(job)
        if rival := self.rival_job(job):
            self.comparisons.append(Figure(f"`{job.label}`: times the other vaultc's memory",
                                           peak / peak_mib(rival), RIVAL_LIMIT))
        return peak

    def medians(self, rounds: int, *jobs: Job, compare: bool = True,
                before_each: Callable[[], None] = lambda: None) -> list[float]:
        """Seconds for each job. With `compare`, the rival runs each of vaultc's jobs too."""
        rivals = [self.rival_job(job) if compare else None for job in jobs]
        own: list[list[float]] = [[] for _ in jobs]
        theirs: list[list[float]] = [[] for _ in jobs]
        for number in range(rounds):
            for at, job in enumerate(jobs):
                turns = [(job, own[at]), (rivals[at], theirs[at])]
                # The second finds the caches warm, so they take turns to be second.
                for runner, times in reversed(turns) if number % 2 else turns:
                    if runner is not None:
                        before_each()
                        times.append(seconds(runner))
        found = [statistics.median(times) for times in own]
        for job, value, times in zip(jobs, found, theirs):
            print(f"{value * 1000:10.2f} ms  {job.label}", flush=True)
            if times:
                self.comparisons.append(Figure(f"`{job.label}`: times the other vaultc",
                                               value / statistics.median(times), RIVAL_LIMIT))
        return found


Benchmark = Callable[[Bench], list[Figure]]
