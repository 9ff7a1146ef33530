def listed(start, stop, step):
    return list(range(start, stop, step))


def inspect(n: int):
    r = range(1, n, 2)
    return len(r), r[-1], 7 in r, 8 in r, tuple(r[:3])


# listed(0, 10, 3) == [0, 3, 6, 9]
# listed(5, 0, -2) == [5, 3, 1]
# listed(3, 3, 1) == []
# listed(9223372036854775806, 9223372036854775809, 1) == [9223372036854775806, 9223372036854775807, 9223372036854775808]
# listed(0, 1, 0) raises ValueError
# listed(0, 1.0, 1) raises TypeError
# inspect(10) == (5, 9, True, False, (1, 3, 5))
# inspect(1000000000000) == (500000000000, 999999999999, True, False, (1, 3, 5))
# inspect(0) raises IndexError
