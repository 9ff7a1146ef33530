def cut(items, start, stop, step=None):
    return items[start:stop:step]


def splice(items: list, new):
    items[1:3] = new
    items[:0] = items
    return items


def alternate(items: list, new):
    items[::2] = new
    return items


# cut('abcdef', 1, -1) == 'bcde'
# cut([1, 2, 3, 4], None, None, -1) == [4, 3, 2, 1]
# cut((1, 2, 3), -9, 9, 2) == (1, 3)
# cut('abc', 0, 3, 0) raises ValueError
# cut('abc', 1.0, 2) raises TypeError
# splice([1, 2, 3, 4], 'ab') == [1, 'a', 'b', 4, 1, 'a', 'b', 4]
# splice([1, 2], []) == [1, 1]
# alternate([1, 2, 3], (8, 9)) == [8, 2, 9]
# alternate([1, 2, 3], (8,)) raises ValueError
