def find_pair(items: list[int], total: int):
    for a in items:
        for b in items:
            if a + b == total:
                break
        else:
            continue
        break
    else:
        return None
    return a, b


def odd_total(n: int) -> int:
    total = 0
    while n > 0:
        n -= 1
        if n % 2 == 0:
            continue
        total += n
    else:
        total = -total
    return total


def invariant(rounds: int, divisor: int) -> int:
    total = 0
    for _ in range(rounds):
        total += 100 // divisor
    return total


# find_pair([1, 4, 6, 9], 10) == (1, 9)
# find_pair([1, 2], 9) == None
# odd_total(10) == -25
# invariant(0, 0) == 0
# invariant(3, 5) == 60
# invariant(3, 0) raises ZeroDivisionError
