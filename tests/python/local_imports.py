e = 3
from math import *


def starred():
    return e


def in_sequence(x):
    from math import floor as rounded

    down = rounded(x)
    from math import ceil as rounded

    return down, rounded(x)


def in_branches(is_down):
    if is_down:
        from math import floor as rounded

        return rounded(2.5)
    from math import ceil as rounded

    return rounded(2.5)


def perhaps(is_imported):
    if is_imported:
        import math
    return math.isqrt(17)


def too_late():
    early = pi
    from math import tau as pi

    return early, pi


def in_loop(count):
    for _ in range(count):
        from math import sqrt as root
    return list(map(root, [4, 9]))


def captured(is_early):
    root = lambda x: math.sqrt(x)
    if is_early:
        return root(4)
    import math

    return root(9)


def hidden():
    from math import e

    return [e for e in (1, 2)], (lambda e: e)(3), e


# starred() == 2.718281828459045
# in_sequence(2.5) == (2, 3)
# in_branches(True) == 2
# in_branches(False) == 3
# perhaps(True) == 4
# perhaps(False) raises UnboundLocalError
# too_late() raises UnboundLocalError
# in_loop(0) raises UnboundLocalError
# in_loop(2) == [2.0, 3.0]
# captured(False) == 3.0
# hidden() == ([1, 2], 3, 2.718281828459045)
