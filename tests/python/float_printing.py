def scaled(x: float, exponent: int) -> float:
    return x * 10.0**exponent


def tenths(n: int) -> float:
    total = 0.0
    for _ in range(n):
        total += 0.1
    return total


# scaled(1.0, 15) == 1000000000000000.0
# scaled(1.0, 16) == 1e+16
# scaled(1.5, -4) == 0.00015000000000000001
# scaled(1.5, -5) == 1.5000000000000002e-05
# scaled(-0.0, 3) == -0.0
# scaled(1e308, 1) == inf
# scaled(1.0, 309) raises OverflowError
# tenths(3) == 0.30000000000000004
