def order(a, b):
    return a == b, a != b, a < b, a <= b, a > b, a >= b


def member(item, items):
    return item in items, item not in items


# order((1, 2), (1, 2, 0)) == (False, True, True, True, False, False)
# order([1, 2.0], [1.0, 2]) == (True, False, False, True, False, True)
# order('Z', 'a') == (False, True, True, True, False, False)
# order((1,), [1]) raises TypeError
# member(1.0, [0, 1]) == (True, False)
# member('ell', 'hello') == (True, False)
# member(1, 'a1') raises TypeError
# member(1, 1) raises TypeError
