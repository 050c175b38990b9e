"""Each folder includes only what its CMake target may use, and those uses point one way."""

import re
import unittest

from support.world import ROOT

SRC = ROOT / "src"
# In the order in which data passes through them.
STAGES = "lexer parser eval load compile recipe exec supervisor engine cli".split()
# What a target must not reach, even by way of another.
KEPT_FROM = {
    "eval": {"access"},
    "policy": {"shell", "host"},
    "judge": {"plan", "load"},
    "plan": {"policy", "host"},
    "recipe": {"policy", "host"},
    "exec": {"policy"},
    "inspector": {"policy"},
    "supervisor": {"load", "compile"},
    "checkpoint": {"access"},
    "agents": {"host"},
}


def targets():
    """Each folder's target, and what each target names after USES."""
    names, uses = {}, {}
    for file in SRC.glob("**/CMakeLists.txt"):
        name, rest = re.search(r"vaultc_folder\((\w+)([^)]*)\)", file.read_text()).groups()
        names[file.parent] = name
        uses.setdefault(name, set()).update(re.split("VENDOR|EXCLUDE", rest)[0].split()[1:])
    return names, uses


NAMES, USES = targets()


def reach(name):
    return {name}.union(*map(reach, USES.get(name, ())))


def target_of(file):
    return next((NAMES[folder] for folder in file.parents if folder in NAMES), None)


def includes_of(file):
    return re.findall(r'#include "(.*)"', file.read_text())


class Layering(unittest.TestCase):
    def test_includes_follow_the_targets(self):
        for file in SRC.glob("**/*.[ch]pp"):
            owner = target_of(file)
            self.assertIsNotNone(owner, f"{file} is in no target")
            for header in includes_of(file):
                used = target_of(SRC / header) or header.split("/")[0]
                self.assertIn(used, reach(owner), f"{file} includes {header}")
                self.assertTrue(owner == "parser" or not header.endswith(".h"),
                                f"{file} sees ANTLR")

    def test_no_stage_uses_a_later_one(self):
        self.assertLessEqual(set(STAGES).union(KEPT_FROM, *KEPT_FROM.values()), set(USES))
        for at, stage in enumerate(STAGES):
            self.assertEqual(reach(stage) & set(STAGES[at + 1:]), set(), stage)
        for name, others in KEPT_FROM.items():
            self.assertEqual(reach(name) & others, set(), name)

    def test_the_command_line_leaves_judging_and_compiling_to_the_engine(self):
        deciding = (r"(shell|programs|compile|gateway|backends/recipe)/"
                    r"|judge/(?!verdict)|lint/secrets")
        for file in SRC.glob("cli/**/*.[ch]pp"):
            found = [header for header in includes_of(file) if re.match(deciding, header)]
            self.assertEqual(found, [], file)

    def test_the_architecture_names_each_folder(self):
        page = (ROOT / "docs/architecture.md").read_text()
        for parent, lead in (SRC, "src/"), (SRC / "engine", ""):
            for folder in filter(lambda path: path.is_dir(), parent.iterdir()):
                self.assertTrue(f"`{lead}{folder.name}/`" in page, folder)


unittest.main()
