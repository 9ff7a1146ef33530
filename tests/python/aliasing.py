def extend(a):
    b = a
    b += a
    b *= 2
    return a, b + a[:1]


def rows(n: int):
    grid = [[0] * n] * n
    grid[0][0] = 1
    return grid


def copies(a: list):
    same, sliced, listed = a, a[:], list(a)
    a.append(3)
    return same, sliced, listed, same is a, listed is not a


def reread(a: list[int]):
    b = a
    before = a[0] + len(a)
    b[0] = 10
    b.pop()
    return before, a[0] + len(a)


def fresh():
    a = []
    b = []
    a.append(1)
    return a, b


# extend([1]) == ([1, 1, 1, 1], [1, 1, 1, 1, 1])
# extend((1,)) == ((1,), (1, 1, 1, 1, 1))
# rows(2) == [[1, 0], [1, 0]]
# copies([1, 2]) == ([1, 2, 3], [1, 2], [1, 2], True, True)
# reread([1, 2]) == (3, 11)
# fresh() == ([1], [])
