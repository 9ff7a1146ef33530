def power(a, b):
    return a**b, -(a**b), (-a) ** 2


# power(2, 64) == (18446744073709551616, -18446744073709551616, 4)
# power(2, -2) == (0.25, -0.25, 4)
# power(0, 0) == (1, -1, 0)
# power(-2, 3.0) == (-8.0, 8.0, 4)
# power(True, True) == (1, -1, 1)
# power(9, 0.5) == (3.0, -3.0, 81)
# power(0, -1) raises ZeroDivisionError
# power(2.0, 1024) raises OverflowError
