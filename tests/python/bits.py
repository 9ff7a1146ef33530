def logic(a, b):
    return a & b, a | b, a ^ b, ~a


def shifts(a: int, n: int):
    return a << n, a >> n


def ones(n: int) -> int:
    count = 0
    while n:
        n &= n - 1
        count += 1
    return count


# logic(12, 10) == (8, 14, 6, -13)
# logic(-5, 18446744073709551616) == (18446744073709551616, -5, -18446744073709551621, 4)
# logic(True, False) == (False, True, True, -2)
# logic(1.0, 1) raises TypeError
# shifts(-5, 70) == (-5902958103587056517120, -1)
# shifts(1, 63) == (9223372036854775808, 0)
# shifts(1, -1) raises ValueError
# ones(255) == 8
