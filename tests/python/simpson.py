def horner(coefficients, x):
    total = 0
    for c in coefficients[::-1]:
        total = total * x + c
    return total


def integrate(coefficients, a: float, b: float, steps: int = 100) -> float:
    h = (b - a) / steps
    total = horner(coefficients, a) + horner(coefficients, b)
    for i in range(1, steps):
        total += (4 if i % 2 else 2) * horner(coefficients, a + i * h)
    return total * h / 3


# integrate((0, 0, 3), 0, 2) == 7.999999999999999
# integrate((1.5, -2, 0, 1), -1.0, 1.0, 10) == 3.0
# integrate((1,), 0, 1, 0) raises ZeroDivisionError
# horner((1, 2, 3), 10) == 321
