"""Runs the examples in the README and docs/.

A `python` block that starts with `# NAME.star` is saved under that name. In a `console` block, each
`$` line must print the lines after it, where `...` stands for any text.
"""

import re
import unittest

from support.world import BUILT, FINDINGS, ROOT, SECRET
from tls_mocks import TlsWorld

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

BLOCK = re.compile(r"```(python|console)\n(.*?)```", re.S)
EXAMPLE = re.compile(r"^\$ (.*)\n((?:[^$].*\n)*)", re.M)
LINT_ROW = re.compile(r"^\| `([a-z-]+)` \| `(.*?)`(?: with `(.*?)`)? \|", re.M)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose, re.M)]


class Docs(TlsWorld):
    def log_in_to_github(self):
        """The mock plays it, and takes a push only with this token."""
        self.host_repository("team/app.git")
        self.shell("git remote add origin https://github.com/team/app.git")
        self.write("~/.config/gh/hosts.yml", f"""\
            github.com:
                user: ada
                oauth_token: {SECRET}
            """)
        self.write("~/.config/gh/config.yml", 'version: "1"\n')

    def run_examples(self, page):
        """Gives how many it ran."""
        self.setUp()
        self.env["PATH"] = f"{BUILT.parent}:{self.env['PATH']}"
        if page.name == "tutorial.md":
            self.log_in_to_github()
        count = 0
        for kind, body in BLOCK.findall(page.read_text()):
            if kind == "python":
                self.write(re.match(r"# (\S+)", body)[1], body)
                continue
            self.assertRegex(body, r"^\$ ", f"{page.name}: a console block starts with a command")
            for command, wanted in EXAMPLE.findall(body):
                printed = self.call("bash", "-c", f"exec 2>&1; {command}", status=None).stdout
                pattern = ".*".join(map(re.escape, wanted.split("...")))
                self.assertRegex(printed, rf"(?s)^{pattern}\Z", f"{page.name}: {command}")
                count += 1
        return count

    def test_examples(self):
        counts = {page.name: self.run_examples(page) for page in PAGES}
        # A prompt in a block of another kind, or in an indented one, would never be run.
        prompts = {page.name: len(re.findall(r"^\s*\$ ", page.read_text(), re.M)) for page in PAGES}
        self.assertEqual(counts, prompts)
        for name in "README.md", "tutorial.md":
            self.assertGreater(counts[name], 0, name)

    def test_links_lead_somewhere(self):
        links = [(page, *link) for page in PAGES
                 for link in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text())]
        self.assertTrue(links)
        for page, file, anchor in links:
            target = page.parent / file if file else page
            self.assertTrue(target.exists(), f"{page.name}: {file}")
            if anchor:
                self.assertIn(anchor, anchors(target), f"{page.name}: {file}")

    def test_each_lint_code_is_listed_with_an_example_that_produces_it(self):
        rows = LINT_ROW.findall((ROOT / "docs/lint.md").read_text())
        self.assertTrue(rows)
        for code, example, flags in rows:
            report = self.json("lint", self.write("p.star", example), *flags.split(),
                               status=FINDINGS)
            self.assertEqual([finding["code"] for finding in report["findings"]], [code])
        sources = "".join(file.read_text() for file in ROOT.glob("src/lint/*.cpp"))
        reported = re.findall(r'inspection_?\.report\([^";]*ErrorCode::(\w+)', sources)
        self.assertEqual(set(reported), {code.replace("-", "_") for code, _, _ in rows})


unittest.main()
