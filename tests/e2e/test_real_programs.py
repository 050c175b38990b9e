"""What vaultc knows of programs, held against the programs that are installed.

Each command runs on files that the test made. If it changed one, or ran the stub, vaultc must not
have allowed it. A program that is not installed is passed over.
"""

import itertools
import json
import random
import shlex
import shutil
import unittest
from pathlib import Path

from support.world import World

CAUTIOUS = 'load("@std//postures.star", "cautious")\ncautious()'
PERMISSIVE = 'load("@std//postures.star", "permissive")\npermissive()'
ANYTHING = 'defaults(command = "allow")\n'

# Each program's options are tried in pairs before its last words, which would write `out`.
HIDING_PLACES = [
    ("git log", "-G -S -q -L --au --grep -n --decorate-refs --", "--output=out"),
    ("git diff", "-L -S -O --no-index --", "--output=out"),
    ("git shortlog", "--committer -c -w -L --group", "--output=out HEAD"),
    ("git blame", "-w -S -L --committer", "--output=out file"),
    ("git stash show", "-m -S -u", "--output=out"),
    ("git reflog", "-n -S show", "--output=out"),
    ("git branch", "--list --no-list -v -a --sort --points-at --no-points-at HEAD", "out"),
    ("git tag", "-l -n -i --format --sort --contains", "out"),
    ("git config", "--get --no-get -l -z --default get", "a.b c"),
    ("sort", "-k -t -y -rt --random-source --", "-o out file"),
    ("tree", "-L -P -PI -Lo 2 --", "-o out"),
    ("xxd", "-c -c8 -r -p -s -cols 8 --", "file out"),
    ("uniq", "-c -f -w1 -D --", "file out"),
    ("shuf", "-n -r -e --", "-o out file"),
    ("sed", "-n -e -l -s p --", "'w out' file"),
    ("sed", "-n -e -l -E p --", "-i d file"),
]
SED_PARTS = ["p", "s/a/b/", "s/[/]/b/", "s,a,", "/a/", "\\,a,", "1", "!", "{", "}", ";", ";", "\n",
             " ", "w out", "w out", "W out", "e stub", "e", "a x", "i\\", "\\", "b", ":l", "#", "[",
             "]", "/", ",", "y/a/b/", "g"]
AWK_PARTS = ["print", "print $1", "printf 1", "1", "x", "x++", "length", "(", ")", "(1)", "/", "/",
             "/a/", "/[/]/", '"', '"a"', ";", "\n", ",", "#", "\\", "if (1)", ' > "out"',
             ' > "out"', ' | "stub"', ';system("stub");', '"stub" | getline', " "]
WRAPPED = [
    "setarch $(uname -m) stub", "setarch x86_64 -R stub", "setarch -R stub", "linux64 stub",
    "chrt -o 0 stub", "taskset -c 0 stub", "choom -n 0 -- stub", "prlimit -n99 stub",
    "ionice -c3 stub", "setpriv --nnp stub", "setsid -w stub", "flock file --command stub",
    "script -qc stub /dev/null", "logsave out stub", "sg $(id -gn) stub", "jobs -x stub",
    "{fd}>/dev/null stub", "split --filter=stub file", "tar -I stub -cf out file",
    "hyperfine -r1 -c stub true", "hyperfine -r1 -s stub true", "hyperfine -r1 -p stub true",
    "git difftool -y -x stub", "git grep -Ostub a", "git fetch --upload-pack=stub .",
    "git push --exec=stub . HEAD:x", "git archive --remote=. --exec=stub HEAD",
    "git -c diff.external=stub diff", "git -c alias.x=!stub x", "GIT_EDITOR=stub git commit -a",
    "git -c core.fsmonitor=stub status",
]
DISCARDING = [
    "git restore .", "git restore -SW file", "git restore -s HEAD file", "git checkout HEAD file",
    "git checkout :/", "git checkout-index -fa", "git read-tree --reset -u HEAD", "git rm -f file",
    "git switch --discard-changes -c x HEAD", "git clean -n --no-dry-run -f", "git clean -e -n -f",
]
KEEPING = ["git restore --staged file", "git clean -fdn", "git clean -f --dry", "git checkout -b y"]


class RealPrograms(World):
    def setUp(self):
        super().setUp()
        self.write("~/bin/stub", f"#!/bin/sh\n: > {self.work}/out\n").chmod(0o755)
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"
        self.write("~/.gitconfig", "[user]\nname = A\nemail = a@example.test\n")
        self.shell("""
            git init -q -b main; echo a > file; git add file; git commit -qm one
            echo b >> file; git stash -q; echo c >> file; echo d > untracked""")
        shutil.copytree(self.work, self.home / "pristine")

    def decisions(self, rules, scripts):
        batch = "\n".join(json.dumps({"shell": script}) for script in scripts)
        policy = self.write("~/p.star", rules)
        lines = self.vaultc("check", policy, "--batch", stdin=batch).stdout.splitlines()
        return dict(zip(scripts, [json.loads(line)["decision"] for line in lines], strict=True))

    def changes(self, script):
        """Runs the script, and gives the watched files that it changed."""
        self.call("bash", "-c", script, status=None)
        watched = "out file untracked .git/config .git/refs/heads/out .git/refs/tags/out".split()

        def content(path):
            return path.read_bytes() if path.exists() else None

        pristine = self.home / "pristine"
        changed = {name for name in watched
                   if content(self.work / name) != content(pristine / name)}
        if changed == {"out"}:
            (self.work / "out").unlink()
        elif changed:
            shutil.rmtree(self.work)
            shutil.copytree(pristine, self.work)
        return changed

    def hold_reading_to_account(self, scripts, fewest):
        """None that is allowed acts; at least `fewest` are allowed, and as many others act."""
        decisions = self.decisions(CAUTIOUS, scripts)
        allowed = [script for script in scripts if decisions[script] == "allow"]
        self.assertEqual([script for script in allowed if self.changes(script)], [])
        self.assertGreaterEqual(len(allowed), fewest)
        acting = (one for one in scripts if decisions[one] != "allow" and self.changes(one))
        self.assertEqual(len(list(itertools.islice(acting, fewest))), fewest)

    def test_no_option_hides_one_that_writes(self):
        scripts = []
        for start, options, end in HIDING_PLACES:
            if shutil.which(start.split()[0]):
                runs = [itertools.product(options.split(), repeat=size) for size in range(4)]
                scripts += [" ".join([start, *run, end]) for run in itertools.chain(*runs)]
        random.Random(1).shuffle(scripts)
        self.hold_reading_to_account(scripts[:2000], fewest=20)

    def random_scripts(self, parts, count):
        dice = random.Random(1)
        return sorted({"".join(dice.choices(parts, k=dice.randint(1, 6))) for _ in range(count)})

    def test_sed_scripts(self):
        texts = self.random_scripts(SED_PARTS, 2500)
        self.hold_reading_to_account(
            [f"timeout 5 sed -n {shlex.quote(text)} file" for text in texts
             if not (":l" in text and "b" in text)], fewest=10)  # those could loop

    def test_awk_scripts(self):
        texts = self.random_scripts(AWK_PARTS, 1500)
        for awk in filter(shutil.which, ["gawk", "mawk"]):
            self.hold_reading_to_account(
                [f"{awk} {shlex.quote('{' + text + '}')} file" for text in texts], fewest=10)

    def test_a_restriction_holds_for_what_wrappers_run(self):
        scripts = [script.replace("$(uname -m)", self.shell("uname -m").strip())
                   .replace("$(id -gn)", self.shell("id -gn").strip()) for script in WRAPPED]
        decisions = self.decisions(ANYTHING + 'prefix_rule(["stub"], "forbidden")', scripts)
        running = [script for script in scripts if "out" in self.changes(script)]
        self.assertEqual([script for script in running if decisions[script] != "forbidden"], [])
        self.assertGreater(len(running), len(scripts) * 2 // 3)

    def test_git_asks_exactly_where_it_discards_work(self):
        for script, decision in self.decisions(PERMISSIVE, DISCARDING + KEEPING).items():
            discards = bool(self.changes(script))
            self.assertEqual((discards, decision == "prompt"), (script in DISCARDING,) * 2, script)

    def test_refspecs_name_the_branch_that_git_pushes_to(self):
        self.shell("git init -q --bare ../remote; git push -q ../remote main:live; git branch live")
        refspecs = ["live", "+live", "main", "main:live", "live:other", "@:refs/heads/live",
                    ":live", "main:heads/live", "heads/live", "main:live-x",
                    "'refs/heads/*:refs/heads/*'"]
        scripts = [f"git push --porcelain -n ../remote {refspec}" for refspec in refspecs]
        rule = 'prefix_rule(["git", "push", any_arg(), "live"], "forbidden")'
        for script, decision in self.decisions(ANYTHING + rule, scripts).items():
            pushes_to_live = ":refs/heads/live\t" in self.shell(script)
            self.assertEqual(pushes_to_live, decision != "allow", script)

    @unittest.skipUnless(shutil.which("npm") and shutil.which("node"), "npm is not installed")
    def test_every_name_that_npm_takes_for_a_command(self):
        table = Path(shutil.which("npm")).resolve().parent.parent / "lib/utils/cmd-list.js"
        meanings = json.loads(self.call(shutil.which("node"), "-p", """
            const {commands, aliases, deref} = require(process.argv[1]);
            const starts = [...commands, ...Object.keys(aliases)].flatMap(
                name => [...name].map((_, at) => name.slice(0, at + 1)));
            JSON.stringify(Object.fromEntries([...starts, "installTest"].map(
                word => [word, deref ? deref(word) : aliases[word]])))""", table).stdout)
        self.assertGreater(len(meanings), 40)
        # Each rule has an operand of its own, so only the right one can match.
        rules = [f'prefix_rule(["npm", "{name}", "for-{name}"], "forbidden")'
                 for name in set(meanings.values())]
        scripts = [f"npm {word} for-{name}" for word, name in meanings.items()]
        decisions = self.decisions(ANYTHING + "\n".join(rules), scripts)
        self.assertEqual([script for script in scripts if decisions[script] != "forbidden"], [])


unittest.main()
