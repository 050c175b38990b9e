"""What the end-to-end tests share: a made-up home with a Git workspace, and ways to run vaultc."""

import atexit
import fcntl
import functools
import json
import os
import pty
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import textwrap
import time
import unittest
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILT = Path(os.environ["VAULTC"])
SECRET = "made-up-secret"
NOBODY = 65534
IS_ROOT = os.geteuid() == 0

# vaultc's exit codes, as docs/commands.md lists them.
SUCCESS, ERROR = 0, 2
ALLOW, FORBIDDEN, PROMPT = 0, 1, 3  # check
CLEAN, FINDINGS = 0, 1  # lint
SAME, DIFFERENT = 0, 1  # diff
TEST_FAILED = 1  # test
NOT_ACCEPTED = 1  # trust
NOT_ENFORCED = 1  # compile --strict
LAYER_MISSING = 1  # doctor
NO_SUCH_SESSION = 1  # session, log

# The exit codes of `run` that are not the command's own.
OUT_OF_TIME = 124
VAULTC_FAILED = 125
REFUSED = 126
NOT_FOUND = 127
KILLED = 137

# The command's own, which `run` passes on.
COMMAND_FAILED = 1
MAKE_FAILED = 2


def own_network(*setup):
    """Starts this script again in a network of its own, so that it can reach only its mocks."""
    if "VAULTC_TEST_NETWORK" not in os.environ:
        user = [] if IS_ROOT else ["--map-current-user", "--keep-caps"]
        os.environ.update(VAULTC_TEST_NETWORK="1", PATH=os.environ["PATH"] + ":/usr/sbin:/sbin")
        os.execvp("unshare",
                  ["unshare", "--net", "--mount", *user, sys.executable, "-B", *sys.argv])
    for command in ["ip link set lo up", *setup]:
        subprocess.run(command, shell=True, check=True)
    if not IS_ROOT:  # bubblewrap refuses a caller that has capabilities
        import ctypes
        pr_cap_ambient, clear_all = 47, 4
        ctypes.CDLL(None).prctl(pr_cap_ambient, clear_all, 0, 0, 0)


def also_as_ordinary_user(module):
    """Under root, adds a twin of each of a module's test classes that runs as an ordinary user."""
    if not IS_ROOT or "VAULTC_SANITIZED" in os.environ:  # there, once is slow enough
        return
    for name, case in list(module.items()):
        if isinstance(case, type) and issubclass(case, World) and case.__module__ == "__main__":
            twin = name + "AsOrdinaryUser"
            module[twin] = type(twin, (case,), {"user": NOBODY, "__module__": "__main__"})


@functools.cache
def copied_programs():
    """A folder, on the same disk as each test's own, with vaultc and its helpers."""
    folder = tempfile.TemporaryDirectory(dir="/var/tmp")
    atexit.register(folder.cleanup)
    for program in BUILT, *BUILT.parent.glob("vault-*"):
        shutil.copy(program, folder.name)
    return folder


def eventually(condition, what):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, f"it never happened that {what}"
        time.sleep(0.02)


class Terminal:
    """A program on a pseudo-terminal of its own."""

    def __init__(self, world, *argv):
        self.master, slave = pty.openpty()
        self.seen = ""
        if world.user:
            os.fchown(slave, world.user, world.user)
        self.process = subprocess.Popen(
            argv, stdin=slave, stdout=slave, stderr=slave, start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0), **world.process_options())
        os.close(slave)
        world.addCleanup(os.close, self.master)
        world.addCleanup(self.process.wait)
        world.addCleanup(self.process.kill)

    def expect(self, text):
        """Waits for `text`, and gives all that came up to its end."""
        deadline = time.monotonic() + 30
        while text not in self.seen:
            try:
                assert select.select([self.master], [], [], max(0, deadline - time.monotonic()))[0]
                self.seen += os.read(self.master, 65536).decode(errors="replace")
            except (OSError, AssertionError):
                raise AssertionError(f"{text!r} never came; got {self.seen!r}") from None
        before, _, self.seen = self.seen.partition(text)
        return before + text

    def send(self, text):
        os.write(self.master, text.encode())

    def wait(self):
        return self.process.wait(30)


class World(unittest.TestCase):
    user = None  # run as this id instead

    def setUp(self):
        # Not in /tmp, which the sandbox replaces.
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/var/tmp")))
        self.home = self.root / "home"
        self.work = self.home / "project"
        self.work.mkdir(parents=True)
        for program in Path(copied_programs().name).iterdir():  # for every user and sandbox to see
            os.link(program, self.root / program.name)
        self.program = self.root / BUILT.name
        if self.user:
            for folder in self.root, self.home, self.work:
                os.chown(folder, self.user, self.user)
        self.env = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(self.home),
                    "LANG": "C.UTF-8", "TERM": "xterm", "NO_COLOR": "1", "MADEUP_TOKEN": SECRET}
        self.shell(f"""
            mkdir ~/.ssh ~/outside; echo {SECRET} > ~/.ssh/key; echo plain > ~/outside/file
            printf '[user]\\nname = Tester\\nemail = tester@example.test\\n' > ~/.gitconfig
            git init -q -b main; echo readme > README; git add .; git commit -qm first""")

    def process_options(self):
        identity = {"user": self.user, "group": self.user, "extra_groups": []} if self.user else {}
        return {"cwd": self.work, "env": self.env, **identity}

    def call(self, *argv, status=0, stdin="", **options):
        done = subprocess.run([str(word) for word in argv], input=stdin, capture_output=True,
                              text=True, errors="replace", timeout=120, start_new_session=True,
                              **self.process_options() | options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{argv}\n{done.stdout}{done.stderr}")
        return done

    def shell(self, script):
        return self.call("sh", "-ec", textwrap.dedent(script)).stdout

    def vaultc(self, *words, **options):
        return self.call(self.program, *words, **options)

    def json(self, command, *words, **options):
        return json.loads(self.vaultc(command, "--format", "json", *words, **options).stdout)

    def write(self, name, text):
        path = self.home / name[2:] if name.startswith("~/") else self.work / name
        self.call("mkdir", "-p", path.parent)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        if self.user:
            os.chown(path, self.user, self.user)
        return path

    def run_line(self, rules="", flags=()):
        text = 'defaults(command = "allow")\n' + textwrap.dedent(rules)
        return [self.program, "run", self.write("~/policy.star", text), *flags, "--"]

    def sandboxed(self, script, rules="", flags=(), interpreter=("sh", "-e"), **options):
        """Runs a script from a file, so that it is the sandbox that decides, not the judge."""
        line = self.run_line(rules, flags)
        return self.call(*line, *interpreter, self.write("~/script", script), **options)

    def python(self, script, *settings, **options):
        prelude = "import ctypes, os, socket, sys, time\nlibc = ctypes.CDLL(None, use_errno=True)\n"
        return self.sandboxed(prelude + textwrap.dedent(script), *settings,
                              interpreter=["/usr/bin/python3"], **options)

    def session(self, name="one"):
        """The flags that join a session, which ends with the test."""
        self.addCleanup(self.vaultc, "session", "end", name, status=None)
        return ["--session", name]

    def attempts(self, *scripts, **options):
        """Whether each script succeeds in the sandbox."""
        lines = [f"if (set -e; {script}) >/dev/null 2>&1; then echo yes; else echo no; fi"
                 for script in scripts]
        self.last = self.sandboxed("\n".join(lines), interpreter=["sh"], **options)
        return [word == "yes" for word in self.last.stdout.split()]

    @contextmanager
    def disposable_home(self):
        """Puts a copy in the home folder's place for a while."""
        original = self.home.rename(self.root / "original")
        subprocess.run(["cp", "-a", original, self.home], check=True)
        for path in filter(Path.is_socket, original.rglob("*")):  # a copy has no listener
            twin = self.home / path.relative_to(original)
            twin.unlink()
            os.link(path, twin)
        try:
            yield
        finally:
            subprocess.run(["chmod", "-R", "u+rwX", self.home], check=True)
            shutil.rmtree(self.home)
            original.rename(self.home)

    def forget_traffic(self):
        """For a test with mocks: drops what they saw of the unconfined runs."""

    def holds(self, works=(), fails=(), **options):
        """Each of `fails` must succeed unconfined, or its failing would show nothing."""
        self.run_line(options.get("rules", ""))
        for script in fails:
            with self.disposable_home():
                self.call("sh", "-c", script)
        if fails:
            self.forget_traffic()
        found = dict(zip([*works, *fails], self.attempts(*works, *fails, **options), strict=True))
        wanted = dict.fromkeys(works, True) | dict.fromkeys(fails, False)
        self.assertEqual(found, wanted, self.last.stderr)
