"""How `compile` grades the rules that need more than an artifact, for each target."""

import re
import unittest

from support.world import World

EXACT, STRICTER, SAMPLED = "exact", "stricter", "sampled"
AT_LAUNCH, NONE = "at-launch", "not-enforced"
TARGETS = "plan", "bwrap", "landlock", "seccomp", "nftables", "seatbelt", "windows", "codex"
GRADES = {
    'path_rule("~/outside", scratch = True)':
        [STRICTER, STRICTER, STRICTER, NONE, NONE, STRICTER, STRICTER, STRICTER],
    "publish_port(3000)":
        [EXACT, STRICTER, STRICTER, STRICTER, STRICTER, EXACT, NONE, STRICTER],
    'prefix_rule(["a"], "forbidden", children = True)': [EXACT] + [AT_LAUNCH] * 7,
    'prefix_rule(["b"], "prompt", undoable = True)': [EXACT] + [STRICTER] * 7,
    'prefix_rule(["c"], "prompt", children = True, undoable = True)': [EXACT] + [AT_LAUNCH] * 7,
    'unconfined_rule(["docker"])': [EXACT] + [STRICTER] * 7,
    'network_rule("a.test", when = ["curl"])':
        [EXACT, STRICTER, NONE, NONE, STRICTER, STRICTER, NONE, STRICTER],
    'network_rule("b.test", decision = "forbidden", when = ["curl"])':
        [EXACT, EXACT, NONE, NONE, STRICTER, EXACT, NONE, STRICTER],
    'credential_rule("a.test", from_env = "MADEUP_TOKEN")':
        [EXACT, STRICTER, NONE, NONE, NONE, STRICTER, STRICTER, STRICTER],
    'request_rule("a.test", "DELETE")':
        [EXACT, EXACT, NONE, NONE, NONE, STRICTER, NONE, NONE],
    'limits(memory = "1G")': [SAMPLED, NONE, NONE, NONE, NONE, NONE, EXACT, NONE],
    "limits(seconds = 5)": [EXACT, NONE, NONE, NONE, NONE, NONE, EXACT, NONE],
}


class Grades(World):
    def test_each_rule_has_one_for_each_target(self):
        self.write("p.star", "\n".join(GRADES))
        found = {rule: [] for rule in GRADES}
        for target in TARGETS:
            place = ["--workspace", "C:/w", "--home", "C:/me"] if target == "windows" else []
            report = self.vaultc("compile", "p.star", "--target", target, *place, "--format",
                                 "text", "--", "curl").stderr
            for line, rule in enumerate(GRADES, 1):
                name = rule.partition("(")[0]
                found[rule] += re.findall(rf"^(\S+) +\S*p\.star:{line}: {name}\(", report, re.M)
        self.maxDiff = None
        self.assertEqual(found, GRADES)


unittest.main()
