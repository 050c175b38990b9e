"""Integers of any size behave as Python's do."""

import random
import unittest

from support.world import World

EDGES = [0, 1, 2, 2**31, 2**63 - 1, 2**63, 2**64 - 1, 2**64, 2**128 - 1, 2**128, 2**192]


def number(chance):
    size = chance.choice([*EDGES, *(chance.getrandbits(bits) for bits in (8, 64, 65, 130, 4000))])
    return chance.choice([size, -size])


def expressions(chance):
    a, b = number(chance), number(chance)
    yield from (f"({a}) {op} ({b})" for op in ["+", "-", "*", "&", "|", "^", "<", "=="])
    yield from (f"({a}) {op} ({b})" for op in ["//", "%"] if b)
    yield from (f"({a}) {op} {chance.choice([0, 1, 63, 64, 65, 200])}" for op in ["<<", ">>"])
    yield from (f"'%{style}' % ({a})" for style in "doxX")
    yield from [f"~({a})", f"int('{a:x}', 16)", f"int('{a:b}', 2)", f"int(float({a % 2**999}))"]


class Integers(World):
    def test_against_python(self):
        chance = random.Random(1)
        lines = [f"same({text}, {eval(text)!r})"
                 for _ in range(300) for text in expressions(chance)]
        policy = self.write("policy.star", "def same(a, b):\n    if a != b: fail(a, b)\n"
                            + "\n".join(lines) + '\nprefix_rule(["done"])\n')
        self.assertIn("allow", self.vaultc("check", policy, "--", "done").stdout)


unittest.main()
