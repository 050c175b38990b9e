def counter():
    total = [0]

    def add(step = 1):
        total[0] += step
        return total[0]

    return add

tick = counter()
same([tick(), tick(5), counter()()], [1, 6, 1])

def late():
    read = lambda: lambda: x
    x = 2
    return read()()

same(late(), 2)
same([f() for f in [lambda: i for i in range(3)]], [2, 2, 2])

def every(a, b = 2, *rest, c, d = 4, **more):
    return a, b, rest, c, d, more

same(every(1, 2, 3, c = 5, *[6], **{"e": 7}), (1, 2, (3, 6), 5, 4, {"e": 7}))

def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)

same(depth(49), 49)

Words = list[str]

def typed(words: Words | None, pair: tuple[int, ...] = (), *rest: int) -> dict[str, int]:
    count: int = len(words or [])
    return {"count": count}

same(typed(["a"], (1, 2), 3), {"count": 1})

for i in range(5):
    if i == 1: continue
    if i == 3: break
    last = i
same(last, 2)
