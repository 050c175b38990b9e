"""A slip in programs.star stops the build."""

import unittest

from support.world import BUILT, ROOT, World

GENERATOR = BUILT.parent / "stdlib/compile_programs"
FAILED = 1


@unittest.skipUnless(GENERATOR.exists(), "this vaultc is not in its build folder")
class ProgramData(World):
    def test_the_generator_names_each_slip(self):
        data = (ROOT / "stdlib/private/programs.star").read_text()
        self.call(GENERATOR, self.write("programs.star", data), "whole.inc")
        for entry, complaint in [
            ('program("made-up", optoins = "-a")', "no field optoins"),
            ('program("made-up", commands = {"go": command(dpeth = 1)})', "no field dpeth"),
            ('program("made-up", options = "-a|--all", harmless = "--all")', "first spelling"),
            ('program("curl")', "curl has two entries"),
        ]:
            slipped = self.write("programs.star", f"{data}\n{entry}\n")
            done = self.call(GENERATOR, slipped, "slipped.inc", status=FAILED)
            self.assertIn(complaint, done.stderr)
            self.assertFalse((self.work / "slipped.inc").exists())


unittest.main()
