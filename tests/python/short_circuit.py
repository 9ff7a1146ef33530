def operands(a, b):
    return a and b, a or b, not a, a and b or "neither"


def guarded(n):
    return n != 0 and 12 // n


def note(log, value):
    log.append(value)
    return value


def effects(x):
    log = []
    return note(log, x) and note(log, "") or note(log, None), log


# operands(0, 'x') == (0, 'x', True, 'neither')
# operands([], None) == ([], None, True, 'neither')
# operands(2, 0.0) == (0.0, 2, False, 'neither')
# guarded(0) == False
# guarded(4) == 3
# effects(0) == (None, [0, None])
# effects(1) == (None, [1, '', None])
