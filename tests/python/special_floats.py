def compare(x: float):
    y = x * 10 - x * 10
    return y, y == y, y != y, y < 0, not y >= 0, bool(y)


def truncate(x: float) -> int:
    return int(x * 10)


def truncate_difference(x: float) -> int:
    return int(x * 10 - x * 10)


# compare(1.0) == (0.0, True, False, False, False, False)
# compare(1e308) == (nan, False, True, False, True, True)
# truncate(-2.7) == -27
# truncate(1e20) == 1000000000000000000000
# truncate(1e308) raises OverflowError
# truncate_difference(1e308) raises ValueError
