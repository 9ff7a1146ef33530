import math
from functools import reduce


def logger(log):
    def note(value):
        log.append(value)
        return value

    return note


def keywords():
    log = []
    note = logger(log)
    sorted(note([2, 1]), reverse=note(True), key=note(None))
    note([4, 3]).sort(reverse=note(0), key=note(None))
    max(note([]), default=note(5), key=note(None))
    list(enumerate(start=note(6), iterable=note("a")))
    sum(note([7]), start=note(8))
    math.prod(note([9]), start=note(10))
    reduce(lambda a, b: a, note([11]), note(12))
    return log


def later_arguments_change_the_items():
    xs = [3, 2]
    return (
        sorted(xs, reverse=xs.append(1) is None),
        min(xs, default=xs.append(0)),
        max(xs, key=xs.append(9)),
        sorted((x for x in xs), key=xs.clear()),
    )


def later_arguments_raise_first(which):
    if which == 0:
        return sorted(which, reverse=1 // which)
    if which == 1:
        return list(zip(which, [][which]))
    return sum(which, int("x"))


def keys_alternate_with_items():
    log = []
    note = logger(log)
    return max((note(x) for x in (1, 3, 2)), key=lambda x: note(-x)), log


def comparisons_alternate_with_items(last):
    return min(x if x != 0 else 1 // x for x in (1, last, 0))


def key_grows_the_list():
    xs = [4, 5]

    def key(x):
        if x < 6:
            xs.append(x + 2)
        return x

    return max(xs, key=key), xs


def first_of_equals(xs, key=None):
    return min(xs, key=key), max(xs, key=key), max(1, True, 1.0, key=key)


def nested_extrema(rows):
    return max((min((x for x in row), default=-1) for row in rows for _ in range(2)), default=None)


def sort_hides_the_list(changes):
    xs = [2, 3, 1]
    seen = []

    def key(x):
        seen.append(list(xs))
        if changes:
            xs.append(x)
        return -x

    xs.sort(key=key)
    return xs, seen


def bad_reverse():
    return sorted([0], key=lambda x: 1 // x, reverse="yes")


def filtered(which):
    test = None if which else lambda x: x != 1
    return list(filter(test, [0, 1, 2]))


# keywords() == [[2, 1], True, None, [3, 4], 0, None, [], 5, None, 6, 'a', [7], 8, [9], 10, [11], 12]
# later_arguments_change_the_items() == ([3, 2, 1], 0, 9, [])
# later_arguments_raise_first(0) raises ZeroDivisionError
# later_arguments_raise_first(1) raises IndexError
# later_arguments_raise_first(2) raises ValueError
# keys_alternate_with_items() == (1, [1, -1, 3, -3, 2, -2])
# comparisons_alternate_with_items('a') raises TypeError
# comparisons_alternate_with_items(2) raises ZeroDivisionError
# key_grows_the_list() == (7, [4, 5, 6, 7])
# first_of_equals([1, 1.0, True]) == (1, 1, 1)
# first_of_equals([]) raises ValueError
# nested_extrema([[3, 2], [], [5, 4]]) == 4
# nested_extrema([]) == None
# sort_hides_the_list(False) == ([3, 2, 1], [[], [], []])
# sort_hides_the_list(True) raises ValueError
# bad_reverse() raises TypeError
# filtered(0) == [0, 2]
# filtered(1) == [1, 2]
