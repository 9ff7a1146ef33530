def first(items, n):
    a = items[0]
    b = 1 / n
    return a + b


def message(n: int):
    assert n, 1 // n
    return n


def mix(a, b):
    return a * b


# first([], 0) raises IndexError
# first([1], 0) raises ZeroDivisionError
# first(['a'], 1) raises TypeError
# first([1], 1) == 2.0
# message(1) == 1
# message(0) raises ZeroDivisionError
# mix('a', 2) == 'aa'
# mix('a', 'b') raises TypeError
# mix([0], -1) == []
# mix(None, 1) raises TypeError
