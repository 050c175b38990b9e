"""limits(). Each greedy command is bounded by itself, so it is harmless if its limit fails."""

import json
import unittest

from support.world import (DIFFERENT, ERROR, FINDINGS, KILLED, NOT_ENFORCED, OUT_OF_TIME, SUCCESS,
                           World, also_as_ordinary_user, eventually)

# 160 MiB at most, and then it lingers, so that a sample can see it.
HOG = """
    held = [bytearray(b"x") * (10 << 20) for _ in range(16)]
    time.sleep(float(sys.argv[1]) if sys.argv[1:] else 20)
    print("finished")"""
CROWD = "for n in $(seq 40); do sleep ${1:-20} & done; wait; echo finished"


class SessionWorld(World):
    def processes(self):
        [session] = self.json("session", "list")["sessions"]
        return [process["command"] for process in session["processes"]]


class Limits(SessionWorld):
    def ways(self):
        """The machine's best, and each way of sampling."""
        return [[], self.session(), ["--without", "cgroup"],
                ["--without", "cgroup", *self.session()],
                ["--without", "cgroup", "--without", "bwrap"]]

    def test_memory(self):
        rules = 'limits(memory = "2G")\nlimits(memory = 100 * 1024 * 1024)'
        self.python('bytearray(b"x") * (20 << 20); time.sleep(0.1)', rules)
        for flags in self.ways():
            done = self.python(HOG, rules, flags, status=KILLED)
            self.assertEqual(done.stdout, "")
            self.assertRegex(done.stderr,
                             r'100 MiB.*: limits\(memory = "100M"\) at .*policy.star:3')
        self.assertEqual(self.call("python3", self.home / "script", "0").stdout, "finished\n")

    def test_memory_is_added_up_and_what_is_shared_counts_once(self):
        script = """
            held = bytearray(b"x") * (40 << 20)
            for _ in range(4):
                if os.fork() == 0:
                    {}
                    time.sleep({})
                    os._exit(0)
            for _ in range(4):
                os.wait()"""
        for flags in [], ["--without", "cgroup"]:
            self.python(script.format("pass", 0.3), 'limits(memory = "100M")', flags)
            self.python(script.format('own = bytearray(b"y") * (40 << 20)', 20),
                        'limits(memory = "100M")', flags, status=KILLED)

    def test_temporary_files_are_memory(self):
        for flags in [], ["--without", "cgroup"]:
            self.sandboxed("head -c 60M /dev/zero > /tmp/large; sleep 20", 'limits(memory = "30M")',
                           flags, status=KILLED)

    def test_address_space_is_not_limited(self):
        self.python("""
            import mmap
            reserved = mmap.mmap(-1, 64 << 30, mmap.MAP_PRIVATE, prot=0)
            time.sleep(0.1)""", 'limits(memory = "100M")')

    def test_processes(self):
        rules = "limits(processes = 10)"
        for flags in self.ways():
            self.sandboxed("for n in 1 2 3 4 5 6 7 8 9; do sleep 0.1 & done; wait", rules, flags)
            done = self.sandboxed(CROWD, rules, flags, status=KILLED)
            self.assertEqual(done.stdout, "")
            self.assertNotRegex(done.stderr, "had .* threads")  # a sample counts none
            self.assertRegex(done.stderr, r"more than 10.*: limits\(processes = 10\) at .*star:2")
        self.assertEqual(self.call("sh", self.home / "script", "0").stdout, "finished\n")

    def test_one_commands_limit_neither_counts_nor_ends_another(self):
        session = self.session()
        self.sandboxed("for n in $(seq 12); do sleep 61 & done >/dev/null 2>&1", flags=session)
        for flags in session, [*session, "--without", "cgroup"]:
            self.sandboxed("sleep 0.15", "limits(processes = 5)", flags)
            self.sandboxed(CROWD, "limits(processes = 5)", flags, status=KILLED)
            self.python(HOG, 'limits(memory = "50M")', flags, status=KILLED)
        self.assertEqual(self.processes(), ["sleep 61"] * 12)

    def test_the_grade_says_who_holds_the_limit(self):
        """A sample's message has what was seen, and the kernel's has not."""
        for flags in [], ["--without", "cgroup"]:
            said = self.python(HOG, 'limits(memory = "50M")', ["--explain", *flags],
                               status=KILLED).stderr
            [line] = [line for line in said.splitlines()
                      if "limits(" in line and "ended the command" not in line]
            self.assertEqual(line.split()[0], "sampled" if "which held" in said else "exact")
            self.assertTrue(not flags or "which held" in said)

    def test_a_command_cannot_lift_its_limit(self):
        self.sandboxed("""
            set +e
            for own in $(grep -o 'vaultc-limits-[0-9-]*' /proc/self/cgroup); do
                for file in $(find /sys/fs/cgroup -path "*/$own/pids.max"); do echo 99 > $file; done
            done
            """ + CROWD, "limits(processes = 10)", ["--without", "bwrap"], status=KILLED)


also_as_ordinary_user(globals())


class Time(SessionWorld):
    def test_time_ends_all_that_the_command_started_and_no_other_command(self):
        session = self.session()
        self.sandboxed("sleep 61 >/dev/null 2>&1 &", flags=session)
        done = self.sandboxed("setsid sleep 62 & trap '' TERM; sleep 63", "limits(seconds = 1)",
                              session, status=OUT_OF_TIME)
        self.assertRegex(done.stderr, r"after 1 second: limits\(seconds = 1\) at")
        self.assertEqual(self.processes(), ["sleep 61"])

    def test_what_is_left_running_stays_bounded(self):
        self.sandboxed("sleep 61 >/dev/null 2>&1 &", "limits(seconds = 1)", self.session())
        eventually(lambda: not self.processes(), "the process was ended")
        self.assertIn("after 1 second", self.vaultc("log", "--session", "one").stdout)

    def test_when(self):
        line = self.run_line('limits(seconds = 1, when = ["sleep"])\nlimits(seconds = 50)')
        self.call(*line, "sleep", "20", status=OUT_OF_TIME)
        plan = self.vaultc("compile", line[2], "--target", "plan", "--", "make").stdout
        self.assertEqual(json.loads(plan)["limits"]["seconds"]["most"], 50)


class Rules(World):
    def test_nonsense_is_a_located_error(self):
        for arguments in ['memory = "lots"', "memory = 200", 'memory = "-1G"', "memory = 1.5",
                          "processes = 0", 'processes = "4"', "processes = True", "seconds = -1",
                          "seconds = 1 << 70", 'when = ["x"]']:
            policy = self.write("p.star", f"\nlimits({arguments})")
            error = self.json("check", policy, "--", "true", status=ERROR)["error"]
            self.assertEqual(error["line"], 2, arguments)
            self.assertRegex(error["message"], r"`(memory|processes|seconds)`")

    def test_each_target_says_what_it_cannot_do(self):
        policy = self.write("p.star", 'limits(memory = "1G")')
        for target, grade, status in [("plan", "sampled", SUCCESS),
                                      ("windows", "exact", SUCCESS),
                                      ("seatbelt", "not-enforced", NOT_ENFORCED),
                                      ("bwrap", "not-enforced", SUCCESS),
                                      ("codex", "not-enforced", NOT_ENFORCED)]:
            done = self.vaultc("compile", policy, "--target", target, "--strict", status=status)
            self.assertRegex(done.stderr, rf"{grade}\b.*limits\(", target)

    def test_an_untrusted_or_edited_policy_only_tightens(self):
        def seconds():
            plan = self.vaultc("compile", "--target", "plan").stdout
            return json.loads(plan)["limits"]["seconds"]["most"]

        self.write("rules.star", "limits(seconds = 20)")
        self.assertEqual(seconds(), 20)
        self.vaultc("trust", "--yes")
        for text, wanted in ("limits(seconds = 30)", 20), ("", 20), ("limits(seconds = 10)", 10):
            self.write("rules.star", text)
            self.assertEqual(seconds(), wanted)

    def test_diff_and_lint(self):
        old = self.write("old.star", 'limits(memory = "1G", seconds = 60)')
        new = self.write("new.star", """\
            limits(memory = "2G")
            limits(seconds = 5, when = ["make"])
            limits(memory = "3G", when = ["make"])""")
        self.assertEqual(self.vaultc("diff", old, new, status=DIFFERENT).stdout.splitlines(), [
            "looser   limit memory: 1G -> 2G", "looser   limit seconds: 60 -> unlimited",
            "stricter limit seconds, during make: 60 -> 5"])
        findings = self.json("lint", new, status=FINDINGS)["findings"]
        self.assertEqual([(each["code"], each["line"]) for each in findings], [("redundant", 3)])


unittest.main()
