def depth(n: int) -> int:
    return 0 if n == 0 else 1 + depth(n - 1)


def even(n: int) -> bool:
    return n == 0 or odd(n - 1)


def odd(n: int) -> bool:
    return n != 0 and even(n - 1)


def ackermann(m, n):
    if m == 0:
        return n + 1
    return ackermann(m - 1, ackermann(m, n - 1) if n else 1)


# depth(500) == 500
# depth(-1) raises RecursionError
# even(101) == False
# ackermann(2, 3) == 9
