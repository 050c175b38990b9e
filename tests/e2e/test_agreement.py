"""For random trees and rules, `check`, the grades and `run` agree, on the real kernel.

`run` never permits what `check` refuses of a file that exists at launch. Any other difference
needs a rule that is graded less than exact. SEEDS=FIRST-END tries other seeds.
"""

import itertools
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.world import IS_ROOT, NOBODY, World

FIRST_SEED, END_SEED = map(int, os.environ.get("SEEDS", "0-12").split("-"))
NAMES = ["a", "b", ".env"]

# Answers each line of questions with those that succeeded, and removes what it made.
PROBE = """
import json, os, sys

def attempt(action, path):
    made = []
    try:
        if action == "make":
            for end in [at for at, letter in enumerate(path) if letter == "/"][1:]:
                if not os.path.isdir(path[:end]):
                    os.mkdir(path[:end])
                    made.append(path[:end])
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY))
            os.unlink(path)
        else:
            os.close(os.open(path, os.O_RDONLY if action == "read" else os.O_WRONLY))
        return True
    except OSError:
        return False
    finally:
        for folder in reversed(made):
            os.rmdir(folder)

for line in sys.stdin:
    print(json.dumps([each for each in json.loads(line) if attempt(*each)]), flush=True)
"""


def within(path, folder):
    return Path(path).is_relative_to(folder)


def names_down_to(depth):
    return ["/".join(names) for count in range(1, depth + 1)
            for names in itertools.product(NAMES, repeat=count)]


class Agreement(World):
    def setUp(self):
        super().setUp()
        self.shared = self.enterContext(tempfile.TemporaryDirectory(dir="/tmp"))
        self.own(self.shared)
        self.zones = [f"{self.work}/z", f"{self.home}/outside/z", f"{self.shared}/z"]

    def own(self, path):
        if self.user:
            os.lchown(path, self.user, self.user)

    def random_path(self, dice):
        names = dice.choices(NAMES, k=dice.choice([0, 1, 1, 1, 2, 2]))
        return "/".join([dice.choice(self.zones), *names])

    def grow(self, dice, folder, depth=0):
        os.mkdir(folder)
        self.own(folder)
        for name in NAMES:
            path = f"{folder}/{name}"
            kind = dice.choice(["file", "file", "link", "none"] + ["folder"] * (4 - 2 * depth))
            if kind == "folder":
                self.grow(dice, path, depth + 1)
            elif kind == "file":
                self.add_file(path)
            elif kind == "link":
                target = self.random_path(dice)
                os.symlink(dice.choice([target, os.path.relpath(target, folder), name]), path)

    def add_file(self, path):
        Path(path).touch()
        self.own(path)

    def random_rules(self, dice):
        """Gives the policy's lines, and the path that each is about."""
        lines = [dice.choice(["", "", "", "defaults(read_outside = False)",
                              'defaults(sandbox = "read-only")'])]
        roots = ["/"]
        globs = ["", "", "", "", "", "/**/.env", "/*", "/*/a"]
        for _ in range(dice.randint(1, 4)):
            root = self.random_path(dice)
            unless = [f"{root}/{dice.choice(names_down_to(2) + ['*/a'])}"][:dice.choice([0, 0, 1])]
            access = dice.choice([None, "read", "write", "write"])
            decision = dice.choice(["allow", "allow", "forbidden", "forbidden", "prompt"])
            pattern = root + dice.choice(globs)
            lines.append(f"path_rule({pattern!r}, {access!r}, {decision!r}, unless = {unless!r})")
            roots.append(root)
        return lines, roots

    def checked(self, lines, questions):
        """The questions that `check` allows; `test` asks it many at once."""
        access = {"read": "read", "write": "write", "make": "write"}
        tests = [f"def test_{at}(): assert_path({path!r}, {access[action]!r}, 'allow')"
                 for at, (action, path) in enumerate(questions)]
        policy = self.write("~/questions.star", "\n".join(lines + tests))
        results = self.json("test", policy, status=None)["tests"]
        self.assertEqual(len(results), len(questions))
        return {questions[int(each["name"][len("test_"):])] for each in results if each["passed"]}

    def questions_about(self, files):
        return [(action, path) for path in files for action in ("read", "write")]

    def in_private_folder(self, path):
        """Whether the path goes through /tmp, where the sandbox may show other files."""
        steps = [Path(path), *Path(path).parents]
        links = [step for step in steps if step.is_symlink()]
        targets = [os.path.join(os.path.realpath(link.parent), os.readlink(link)) for link in links]
        return within(os.path.normpath(path), self.shared) or any(
            self.in_private_folder(os.path.normpath(target)) for target in targets)

    def try_seed(self, seed):
        dice = random.Random(seed)
        for zone in self.zones:
            shutil.rmtree(zone, ignore_errors=True)
            self.grow(dice, zone)
        lines, roots = self.random_rules(dice)
        paths = [f"{zone}/{name}" for zone in self.zones for name in names_down_to(3)]
        at_launch = self.questions_about(filter(os.path.isfile, paths))
        free = [path for path in paths
                if os.path.isdir(os.path.dirname(path)) and not os.path.lexists(path)]
        folders = [*self.zones, *filter(os.path.isdir, paths), *free]
        to_make = [("make", f"{folder}/new") for folder in folders]
        policy = self.write("~/policy.star", "\n".join([*lines, 'defaults(command = "allow")']))
        probe = ["/usr/bin/python3", "-ISc", PROBE]

        # Everything asked can be done with no sandbox.
        unconfined = self.call(*probe, stdin=json.dumps(at_launch + to_make)).stdout
        self.assertEqual(len(json.loads(unconfined)), len(at_launch + to_make))
        allowed = self.checked(lines, at_launch + to_make + self.questions_about(free))

        with tempfile.TemporaryFile("w+") as errors, subprocess.Popen(
                [self.program, "run", policy, "--explain", "--", *probe], stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, stderr=errors, text=True, start_new_session=True,
                **self.process_options()) as sandbox:
            def succeeding(questions):
                print(json.dumps(questions), file=sandbox.stdin, flush=True)
                answer = sandbox.stdout.readline()
                if not answer:
                    errors.seek(0)
                    self.fail("\n".join(lines) + "\n" + errors.read()[-600:])
                return set(map(tuple, json.loads(answer)))

            done = succeeding(at_launch + to_make)
            later = [path for path in free if not os.path.lexists(path)]
            for path in later:
                self.add_file(path)
            done |= succeeding(self.questions_about(later))
            sandbox.communicate(timeout=60)
            errors.seek(0)
            grades = re.findall(r"^ *(exact|stricter|at-launch) .*policy\.star:(\d+)",
                                errors.read(), re.MULTILINE)

        grade_of = {int(line) - 1: grade for grade, line in grades}
        self.assertGreaterEqual(grade_of.keys(), set(range(1, len(lines))))
        for question in at_launch + to_make + self.questions_about(later):
            if (question in done) != (question in allowed):
                excuse = self.excuse(question, question in done, question in at_launch,
                                     [(lines[at], roots[at], grade_of[at]) for at in grade_of])
                self.assertTrue(excuse, f"run {'did' if question in done else 'refused'} "
                                f"{question}, really {os.path.realpath(question[1])}\n"
                                + "\n".join(lines) + f"\n{grade_of}")

    def excuse(self, question, is_weaker, existed, rules):
        """Whether `run` may differ from `check` here."""
        path = question[1]
        real = os.path.realpath(path)
        if self.in_private_folder(path) and (not is_weaker or real != path and not existed):
            return True  # the host's files and links are not there
        if is_weaker and existed:
            return False
        for line, root, grade in rules:
            is_near = within(real, os.path.realpath(root)) or within(path, root)
            if is_weaker:
                if is_near and grade == "at-launch":
                    return True
            elif grade != "exact" and (is_near or "*" in line):  # a match may link anywhere
                return True
        return False

    def test_random_trees_and_rules(self):
        for seed in range(FIRST_SEED, END_SEED):
            with self.subTest(seed=seed):
                self.try_seed(seed + (NOBODY if self.user else 0))


@unittest.skipUnless(IS_ROOT, "the test above already ran as an ordinary user")
class AgreementAsOrdinaryUser(Agreement):
    user = NOBODY


unittest.main()
