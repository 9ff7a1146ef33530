def nested(value):
    a, (b, c) = value
    return c, b, a


def in_order(items: list[int]):
    i = 0
    i, items[i] = 2, 7
    items[i - 1] = i = 1
    return i, items


def chained():
    a = b = [1]
    a.append(2)
    (x, y) = pair = b
    return x + y, pair


# nested((1, (2, 3))) == (3, 2, 1)
# nested([0, 'ab']) == ('b', 'a', 0)
# nested((1, (2,))) raises ValueError
# nested((1, 2, 3)) raises ValueError
# nested((1, 2)) raises TypeError
# in_order([0, 0, 0]) == (1, [0, 1, 7])
# chained() == (3, [1, 2])
