s = set([3, 1, 2, 3])
same(list(s), [3, 1, 2])
same([s | set([4]), s & set([1, 9]), s - set([1]), s ^ set([1, 9])], [set([1, 2, 3, 4]), set([1]), set([2, 3]), set([2, 3, 9])])
same([s.issubset([1, 2, 3, 4]), s.issuperset([1]), s.isdisjoint([7]), 2 in s], [True] * 4)
alias = s
s -= set([3])
s.add(5)
s.discard(99)
same([alias.pop(), repr(alias), repr(set())], [1, "set([2, 5])", "set()"])

d = {"a": 1} | {"b": 2, "a": 3}
d |= {"c": 4}
same(d.items(), [("a", 3), ("b", 2), ("c", 4)])
many = {i: i for i in range(1000)}
same([many.popitem()[0] for _ in range(1000)], list(range(1000)))

point = struct(x = 1, y = [2])
same([point.x, dir(point), repr(point), point == struct(y = [2], x = 1)], [1, ["x", "y"], "struct(x = 1, y = [2])", True])

data = b"a\xff" + bytes([0]) + bytes("é")
same([len(data), data[1], data[:1], list(b"ab".elems()), 97 in data, b"\xff" in data], [5, 255, b"a", [97, 98], True, True])
same([repr(b"a\xff"), str(b"a\xff")], ['b"a\\xff"', "a\ufffd"])

cycle = [1]
cycle.append(cycle)
same(repr(cycle), "[1, [...]]")
same(sorted(["bb", "a", "cc"], key = len, reverse = True), ["bb", "cc", "a"])
same([max(1, -3, key = abs), range(10)[::-3], 10 in range(0, 1 << 62, 5)], [-3, range(9, -1, -3), True])

items = [1, 2]
items.insert(-1, 3)
items.extend((4, 3))
items.remove(3)
same([items.pop(), items.pop(0), items.index(4), items], [3, 1, 1, [2, 4]])
items.clear()
table = dict([("a", 1)], b = 2)
table.update({"c": 3}, d = 4)
same([table.pop("a"), table.pop("a", 0), table.setdefault("e", 5), table.get("z"), table.keys(), table.values(), items], [1, 0, 5, None, ["b", "c", "d", "e"], [2, 3, 4, 5], []])
same([set([1, 2]).union([3]), set([1, 2]).intersection([2]), set([1, 2]).difference([2]), set([1]).symmetric_difference([1, 2])], [set([1, 2, 3]), set([2]), set([1]), set([2])])
same([enumerate(["a"], 1), zip([1, 2], ("a",)), reversed([1, 2]), any([0, 1]), all([1, 0]), min([(1, 2), (1, 1)])], [[(1, "a")], [(1, "a")], [2, 1], True, False, (1, 1)])
same([getattr(point, "z", 0), hasattr("", "join"), {(1, struct(a = 1)): 2}[1, struct(a = 1)], [1] < [1, 0], False < True], [0, True, 2, True, True])
