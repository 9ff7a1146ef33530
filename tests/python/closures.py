# counted(10) == (11, 16, 2, 17)
# late(3) == ([2, 2, 2], [0, 1, 2], [2, 2, 2])
# subsets([1, 2, 3]) == [[], [3], [2], [2, 3], [1], [1, 3], [1, 2], [1, 2, 3]]
# composed(5) == (30, True, 'function')
# composed('a') == ('aaaaaa', True, 'function')
# misuse(0) raises TypeError
# misuse(1) raises TypeError
# misuse(2) raises TypeError
# rebound(1) == 2
# square(4) == 16
def counter(start):
    def step(by=1):
        nonlocal start
        start += by
        return start
    return step


def counted(n):
    first, second = counter(n), counter(0)
    return first(), first(by=5), second(2), first()


def late(n):
    made = []
    for i in range(n):
        made.append(lambda: i)
    early = [lambda j=j: j for j in range(n)]
    shared = [lambda: k for k in range(n)]
    return [f() for f in made], [f() for f in early], [f() for f in shared]


def subsets(items):
    found = []

    def visit(at, chosen, *, limit=len(items)):
        if at == limit:
            return found.append(chosen)
        visit(at + 1, chosen)
        visit(at + 1, chosen=chosen + [items[at]])
    visit(0, [])
    return found


def double(x, factor=2):
    return x * factor


def compose(f, g):
    return lambda x: f(g(x))


def composed(x):
    return compose(double, compose(lambda y: y + x, double))(x), double is double, type(double).__name__


def misuse(how):
    f = [double, 3, lambda: 0][how]
    return f(1, 2, 3) if how == 0 else f(1)


def rebound(x):
    def read():
        return x
    x += 1
    return read()


square = lambda x: x * x
