def untyped(x):
    return x + 0, x * 1, x * 0, x - x, x // 1, -(-x), +x, x**1


def integer(x: int):
    return x + 0, x * 1, x | 0, x & x, x ^ x, x << 0, ~~x, not not x, x / 1


def real(x: float):
    return x + 0, x + 0.0, x - 0.0, x * 1, x * 1.0, x * 0, 0 - x, x * 2


# untyped(True) == (1, 1, 0, 0, 1, 1, 1, 1)
# untyped(-0.0) == (0.0, -0.0, -0.0, 0.0, -0.0, -0.0, -0.0, -0.0)
# untyped(-3) == (-3, -3, 0, 0, -3, -3, -3, -3)
# untyped(-2.5) == (-2.5, -2.5, -0.0, 0.0, -3.0, -2.5, -2.5, -2.5)
# untyped('a') raises TypeError
# integer(True) == (1, 1, 1, True, False, 1, 1, True, 1.0)
# integer(7) == (7, 7, 7, 7, 0, 7, 7, True, 7.0)
# real(3) == (3, 3.0, 3.0, 3, 3.0, 0, -3, 6)
# real(-0.0) == (0.0, 0.0, -0.0, -0.0, -0.0, -0.0, 0.0, -0.0)
