def get(items, index):
    return items[index]


def take(items: list, index: int):
    return items.pop(index), items


def put(items, index):
    items[index] = None
    return items


# get([1, 2, 3], -1) == 3
# get('héllo', 1) == 'é'
# get((4, 5), True) == 5
# get([1], 1) raises IndexError
# get('', -1) raises IndexError
# get([1], 0.0) raises TypeError
# get(None, 0) raises TypeError
# take([1, 2, 3], -2) == (2, [1, 3])
# take([], 0) raises IndexError
# put([1], 0) == [None]
# put([1], -2) raises IndexError
# put('a', 0) raises TypeError
