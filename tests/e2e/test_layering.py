"""Each folder includes only what its CMake target may use, and what those may use."""

import re
import unittest

from support.world import ROOT


class Layering(unittest.TestCase):
    def test_includes_follow_the_targets(self):
        names, uses = {}, {}
        for file in ROOT.glob("src/**/CMakeLists.txt"):
            name, rest = re.search(r"vaultc_folder\((\w+)([^)]*)\)", file.read_text()).groups()
            names[file.parent] = name
            uses.setdefault(name, set()).update(re.split("VENDOR|EXCLUDE", rest)[0].split()[1:])

        def reach(name):
            return {name}.union(*map(reach, uses.get(name, ())))

        for file in ROOT.glob("src/**/*.[ch]pp"):
            owner = next(names[folder] for folder in file.parents if folder in names)
            for header in re.findall(r'#include "(.*)"', file.read_text()):
                used = next((names[folder] for folder in (ROOT / "src" / header).parents if folder in names), header.split("/")[0])
                self.assertIn(used, reach(owner), f"{file} includes {header}")
                self.assertTrue(owner == "parser" or not header.endswith(".h"), f"{file} sees ANTLR")


unittest.main()
