def numbers(x):
    return int(x), float(x), bool(x)


def real(text: str) -> float:
    return float(text)


def sequences(x):
    return list(x), tuple(x), bool(x)


def least(items):
    return min(items)


# numbers(' -1_000 ') == (-1000, -1000.0, True)
# numbers(True) == (1, 1.0, True)
# numbers(-3.99) == (-3, -3.99, True)
# numbers('1.5') raises ValueError
# numbers(None) raises TypeError
# real('1e-3') == 0.001
# real('-inf') == -inf
# real('one') raises ValueError
# sequences('ab') == (['a', 'b'], ('a', 'b'), True)
# sequences(()) == ([], (), False)
# sequences(1) raises TypeError
# least([]) raises ValueError
