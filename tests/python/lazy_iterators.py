# growing([8, 3]) == ([8, 3, 4, 1, 2, 1], 6)
# shrinking([1, 2, 3, 4, 5]) == [5]
# stops_early([1, 0]) == (True, False)
# stops_early([9, 0]) raises ZeroDivisionError
# unique([1, 2, 1, 3, 2]) == [1, 2, 3]
# scoped(4) == ([[], [0], [0, 2], [0, 3, 6]], 4, [2, 9], 9)
# scoped(0) raises UnboundLocalError
# paired([1, 2, 3], [-1, 5, -6, 9]) == ('done', 46)
# paired([2, 99], [1, 1]) == 0
# odd([2, 3, 6, 5]) == 5
# odd([]) == None
# ranked(['bb', 'a', 'ccc', 'ab']) == (['ccc', 'bb', 'ab', 'a'], ['a', 'bb', 'ab', 'ccc'], 'a', None)
def growing(items):
    for index, item in enumerate(items, 1):
        if item > 1:
            items.append(item // 2)
    return items, index


def shrinking(items):
    seen = []
    for item in reversed(items):
        seen.append(item)
        del items[-2:]
    return seen


def stops_early(items):
    return any(10 // item > 2 for item in items), all(item for item in items)


def unique(items):
    kept = []
    kept.extend(item for item in items if item not in kept)
    return kept


def scoped(x):
    table = [[x * y for x in range(y)] for y in range(x)]
    return table, x, [last for row in table if (last := sum(row))], last


def paired(a, b):
    total = 0
    for i, (x, y) in enumerate(zip(a, map(abs, b))):
        if x == y:
            continue
        if x > 50:
            break
        total += i * x * y
    else:
        return 'done', total
    return total


def odd(items):
    for item in filter(lambda n: n % 2, items):
        if item > 3:
            return item


def ranked(words, key=None):
    words.sort(key=key, reverse=True)
    return words, sorted(words, key=len), min(words, key=lambda word: word[-1]), max([], default=None)
