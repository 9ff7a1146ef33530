def constants():
    return 1, 1.0, True, 0, 0.0, -0.0, False, (1,), (1.0,), True + True


def choose(flag: bool):
    if flag:
        one, zero = 1, 0.0
    else:
        one, zero = 1.0, -0.0
    return one, zero, one == True


def extremes(a, b):
    return min(a, b), min(b, a), max(a, b), max([b, a])


# constants() == (1, 1.0, True, 0, 0.0, -0.0, False, (1,), (1.0,), 2)
# choose(True) == (1, 0.0, True)
# choose(False) == (1.0, -0.0, True)
# extremes(1, 1.0) == (1, 1.0, 1, 1.0)
# extremes(True, 1) == (True, 1, True, 1)
# extremes(0.0, -0.0) == (0.0, -0.0, 0.0, -0.0)
