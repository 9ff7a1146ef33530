def flight(n: int) -> tuple[int, int]:
    steps, peak = 0, n
    while n != 1:
        n = 3 * n + 1 if n % 2 else n // 2
        peak = max(peak, n)
        steps += 1
    return steps, peak


# flight(27) == (111, 9232)
# flight(1) == (0, 1)
# flight(9223372036854775807) == (862, 2289122546861674989771899392852)
