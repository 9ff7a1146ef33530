def around(n: int):
    return n + 1, n - 1, -n, abs(n), n * n, n + 1 - 1 == n


def exact(n: int):
    return n == float(n), n > float(n), n + 0.0


def digit_sum(base: int, exponent: int) -> int:
    n, total = base**exponent, 0
    while n:
        total += n % 10
        n //= 10
    return total


# around(9223372036854775807) == (9223372036854775808, 9223372036854775806, -9223372036854775807, 9223372036854775807, 85070591730234615847396907784232501249, True)
# around(-9223372036854775808) == (-9223372036854775807, -9223372036854775809, 9223372036854775808, 9223372036854775808, 85070591730234615865843651857942052864, True)
# exact(9007199254740993) == (False, True, 9007199254740992.0)
# exact(4) == (True, False, 4.0)
# digit_sum(2, 300) == 424
