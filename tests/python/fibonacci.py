def slow(n: int) -> int:
    return n if n < 2 else slow(n - 1) + slow(n - 2)


def fast(n: int) -> int:
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


# slow(12) == 144
# fast(0) == 0
# fast(92) == 7540113804746346429
# fast(93) == 12200160415121876738
# fast(200) == 280571172992510140037611932413038677189525
