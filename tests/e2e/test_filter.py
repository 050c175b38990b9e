"""The seccomp filter on the real kernel. Each guard is first seen to be absent without it."""

import platform
import signal
import unittest

from support.world import IS_ROOT, NOBODY, SUCCESS, Terminal, World

KILLED = 128 + signal.SIGSYS
LEAK_CHECK_FAILED = 1
KILL_UNLISTED = 'defaults(unlisted_syscall = "kill")'
IS_X86 = platform.machine() == "x86_64"

# Prints the error of each request, which it makes of its own terminal.
INJECT = """
    import ctypes, errno, platform, termios
    libc = ctypes.CDLL(None, use_errno=True)
    ioctl = {"x86_64": 16, "aarch64": 29}[platform.machine()]
    results = []
    for request in termios.TIOCSTI, termios.TIOCLINUX:
        for high in 0, 1 << 32, 0xFFFFFFFF << 32:
            failed = libc.syscall(ioctl, 0, ctypes.c_ulong(request | high), b"#")
            results.append(errno.errorcode[ctypes.get_errno()] if failed else "done")
    print("results:", *results, "end")
"""

# Asks for its process id through another ABI, and succeeds if it lives.
OTHER_ABI = r"""
    int main(int count, char** words) {
      long result;
      if (words[1][0] == 'i') asm volatile("int $0x80" : "=a"(result) : "a"(20));
      else asm volatile("syscall" : "=a"(result) : "a"(0x40000000 | 39) : "rcx", "r11");
      return 0;
    }
"""


class Filter(World):
    def build(self, text, *flags):
        self.call("g++", *flags, self.write("program.cpp", text), "-o", "program")

    def injection_results(self, *prefix):
        terminal = Terminal(self, *prefix, "/usr/bin/python3", self.write("inject.py", INJECT))
        terminal.expect("results:")
        results = terminal.expect("end").split()[:-1]
        self.assertEqual(terminal.wait(), SUCCESS)
        return results

    def test_terminal_injection(self):
        # A kernel may refuse TIOCSTI itself, but with EIO. A pty knows no TIOCLINUX.
        unconfined = self.injection_results()
        self.assertIn(unconfined[:3], [["done"] * 3, ["EIO"] * 3])
        self.assertEqual(unconfined[3:], ["ENOTTY"] * 3)
        for rules in "", 'syscall_rule("ioctl")':
            self.assertEqual(self.injection_results(*self.run_line(rules)), ["EPERM"] * 6)

    @unittest.skipUnless(IS_X86, "only x86-64 has these ABIs")
    def test_other_abis(self):
        self.build(OTHER_ABI)
        for abi in "x32", "i386":
            with self.subTest(abi):
                if self.call("./program", abi, status=None).returncode == -signal.SIGSEGV:
                    self.skipTest("this kernel has no such entry")
                self.call("./program", abi)
                for rules in "", 'syscall_rule("ptrace")':
                    self.call(*self.run_line(rules), "./program", abi, status=KILLED)

    def test_attaching_fails_where_other_tracing_kills(self):
        attach, seize, trace_me = 16, 0x4206, 0
        done = self.python(f"""
            for request in {attach}, {seize}:
                print(libc.ptrace(request, 0, 0, 0), os.strerror(ctypes.get_errno()), flush=True)
            libc.ptrace({trace_me}, 0, 0, 0)""", KILL_UNLISTED, status=KILLED)
        self.assertEqual(done.stdout, "-1 Function not implemented\n" * 2)

    def test_a_leak_check_ends(self):
        self.build("int main() {}", "-fsanitize=address")
        line = self.run_line(KILL_UNLISTED)
        done = self.call(*line, "timeout", "-sKILL", "20", "./program", status=LEAK_CHECK_FAILED)
        self.assertIn("debugging()", done.stderr)


@unittest.skipUnless(IS_ROOT, "only root can become another user")
class FilterAsOrdinaryUser(Filter):
    user = NOBODY


unittest.main()
