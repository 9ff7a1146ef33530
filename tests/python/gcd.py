def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a


def lcm(a: int, b: int) -> int:
    return abs(a * b) // gcd(a, b)


def bezout(a, b):
    if b == 0:
        return a, (1, 0)
    g, (x, y) = bezout(b, a % b)
    return g, (y, x - a // b * y)


# gcd(48, 18) == 6
# gcd(-48, 18) == 6
# gcd(True, 0) == True
# lcm(4, 6) == 12
# lcm(0, 0) raises ZeroDivisionError
# bezout(240, 46) == (2, (-9, 47))
