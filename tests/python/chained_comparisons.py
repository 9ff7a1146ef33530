def between(a, b, c):
    return a < b <= c, a == b == c


def note(log, value):
    log.append(value)
    return value


def once(x: int):
    log = []
    return note(log, 0) < note(log, x) < note(log, 10), log


# between(1, 2, 3) == (True, False)
# between(1, 1.0, True) == (False, True)
# between(3, 2, None) == (False, False)
# between(1, 2, None) raises TypeError
# once(5) == (True, [0, 5, 10])
# once(-5) == (False, [0, -5])
