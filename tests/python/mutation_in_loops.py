def drain(items: list):
    seen = []
    for item in items:
        seen.append((item, items.pop()))
    return seen, items


def buckets(n: int):
    result = []
    for i in range(n):
        bucket = [0]
        bucket.append(i)
        result.append(bucket)
    return result


def rebind(n: int):
    rounds = 0
    for i in range(n):
        n += 1
        i *= 10
        rounds += 1
    return rounds, i, n


# drain([1, 2, 3, 4, 5]) == ([(1, 5), (2, 4), (3, 3)], [1, 2])
# drain([]) == ([], [])
# buckets(3) == [[0, 0], [0, 1], [0, 2]]
# rebind(3) == (3, 20, 6)
