def power(base: int, exponent: int, modulus: int = 1000000007) -> int:
    result = 1
    while exponent > 0:
        if exponent & 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent >>= 1
    return result


# power(2, 100) == 976371285
# power(3, 1000000000000000000000, 97) == 61
# power(-2, 5, modulus=-7) == -4
# power(2, 3, 0) raises ZeroDivisionError
