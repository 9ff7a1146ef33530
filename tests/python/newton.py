def root(x: float, *, tolerance: float = 1e-12) -> float:
    guess = x
    while True:
        better = (guess + x / guess) / 2
        if abs(better - guess) <= tolerance * better:
            return better
        guess = better


def integer_root(n: int) -> int:
    x = n
    while x * x > n:
        x = (x + n // x) // 2
    return x


# root(2.0) == 1.414213562373095
# root(144) == 12.0
# root(1e30, tolerance=0.001) == 1000000030024524.2
# root(0.0) raises ZeroDivisionError
# integer_root(100000000000000000000000000000000000000001) == 316227766016837933199
