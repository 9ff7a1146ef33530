def primes(limit: int) -> list[int]:
    """The primes up to and including the limit."""
    marks = [True] * (limit + 1)
    found = []
    for n in range(2, limit + 1):
        if not marks[n]:
            continue
        found.append(n)
        marks[n * n :: n] = [False] * len(range(n * n, limit + 1, n))
    return found


# primes(50) == [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47]
# primes(2) == [2]
# primes(0) == []
