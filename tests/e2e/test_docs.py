"""Runs the examples in the README and docs/.

A `python` block that starts with `# NAME.star` is saved under that name. In a `console` block, each
`$` line must print the lines after it, where `...` stands for any text.
"""

import re
import unittest

from support.world import BUILT, ROOT, World

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


class Docs(World):
    def test_examples(self):
        for page in PAGES:
            self.setUp()
            self.env["PATH"] = f"{BUILT.parent}:{self.env['PATH']}"
            for kind, body in re.findall(r"```(python|console)\n(.*?)```", page.read_text(), re.S):
                if kind == "python":
                    self.write(re.match(r"# (\S+)", body)[1], body)
                for command, wanted in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", body, re.M):
                    printed = self.call("bash", "-c", f"exec 2>&1; {command}", status=None).stdout
                    self.assertRegex(printed, "(?s)^" + ".*".join(map(re.escape, wanted.split("..."))) + r"\Z", f"{page.name}: {command}")

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_each_lint_code_is_listed_with_an_example_that_produces_it(self):
        rows = re.findall(r"^\| `([a-z-]+)` \| `(.*?)`(?: with `(.*?)`)? \|", (ROOT / "docs/lint.md").read_text(), re.M)
        for code, example, flags in rows:
            findings = self.json("lint", self.write("p.star", example), *flags.split(), status=1)["findings"]
            self.assertEqual([finding["code"] for finding in findings], [code])
        sources = "".join(file.read_text() for file in ROOT.glob("src/lint/*.cpp"))
        self.assertEqual(set(re.findall(r'inspection\.report\([^";]*"([a-z-]+)"', sources)), {code for code, _, _ in rows})


unittest.main()
