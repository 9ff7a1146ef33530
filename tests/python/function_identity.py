def constant():
    return lambda: 1


def adder(n):
    return lambda x: x + n


def fresh(n):
    a, b = adder(n), adder(n)
    return a == b, a != b, a is b, a == a, a is a, (a,) == (b,), [a, b, a].count(a), b in [a], constant() == constant()


def in_loop(count):
    made = []
    for _ in range(count):
        made.append(lambda: 0)
    return [made.index(function) for function in made]


def of_file():
    first, second = adder, adder
    return first is second, first == adder, first == constant


# fresh(1) == (False, True, False, True, True, False, 2, False, False)
# in_loop(3) == [0, 1, 2]
# of_file() == (True, True, False)
