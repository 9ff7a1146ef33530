def factors(n: int):
    assert n > 0, "only positive numbers have factors"
    found = []
    p = 2
    while p * p <= n:
        power = 0
        while n % p == 0:
            n //= p
            power += 1
        if power:
            found.append((p, power))
        p += 1
    return found + [(n, 1)] if n > 1 else found


# factors(360) == [(2, 3), (3, 2), (5, 1)]
# factors(9973) == [(9973, 1)]
# factors(1) == []
# factors(18446744073709551616) == [(2, 64)]
# factors(0) raises AssertionError
