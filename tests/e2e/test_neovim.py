"""The language server under a real client: headless Neovim, set up as docs/editor.md says."""

import json
import re
import unittest

from support.world import ROOT, World


class Neovim(World):
    def test_an_editing_session(self):
        setup = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editor.md").read_text(), re.S)[1]
        self.write("team.star", 'def team():\n    prefix_rule(["make"])\n')
        policy = self.write("rules.star", """\
            load('team.star','team')
            team()
            prefix_rule(['😀', 'é'], 'forbiden')
            def test_make():
              assert_command("make", "allow")
            """)
        self.env["PATH"] = f"{self.program.parent}:{self.env['PATH']}"
        session = (ROOT / "tests/e2e/support/neovim_session.lua").read_text()
        script = self.write("~/session.lua", session)
        init = self.write("~/init.lua", setup)
        done = self.call("nvim", "--headless", "-n", "-i", "NONE", "-u", init,
                         "rules.star", "-c", f"luafile {script}")
        seen = json.loads(done.stdout)

        self.assertEqual(seen["marked"], ["bad-value 'forbiden'"])
        self.assertEqual(seen["marked_while_typing"], ["syntax ("])
        self.assertIn("cautious", seen["completions"])
        self.assertIn("prefix_rule(pattern, ", seen["signature"])
        self.assertRegex(seen["hover"], r"(?s)Matches, for example:\n  '😀' 'é'.*macOS")
        self.assertEqual(seen["symbols"], ["team()", 'prefix_rule(["😀", "é"])', "test_make"])
        self.assertEqual(seen["message"], "test_make passed")
        self.assertEqual(seen["definition"], ["team.star", 1, 4])
        self.assertEqual(policy.read_text(), 'load("team.star", "team")\n\nteam()\n'
                         'prefix_rule(["😀", "é"], "forbidden")\n\n'
                         'def test_make():\n    assert_command("make", "allow")\n')


unittest.main()
