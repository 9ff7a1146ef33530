def divide(a, b):
    return a / b, a // b, a % b


def discard(n: int) -> int:
    unused = 1 // n
    return n


# divide(7, 2) == (3.5, 3, 1)
# divide(-7, 2) == (-3.5, -4, 1)
# divide(7, -2) == (-3.5, -4, -1)
# divide(0, -3) == (-0.0, 0, 0)
# divide(-7.5, 2) == (-3.75, -4.0, 0.5)
# divide(1, 0.1) == (10.0, 9.0, 0.09999999999999995)
# divide(-9223372036854775808, -1) == (9.223372036854776e+18, 9223372036854775808, 0)
# divide(1, 0) raises ZeroDivisionError
# divide(1.0, -0.0) raises ZeroDivisionError
# discard(0) raises ZeroDivisionError
# discard(2) == 2
