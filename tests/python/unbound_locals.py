TOTAL = 10


def branch(flag: bool):
    if flag:
        value = 1
    return value


def last(items: list):
    for item in items:
        pass
    return item


def previous(n: int):
    found = []
    for i in range(n):
        if i > 0:
            found.append(before)
        before = i
    return found


def shadow():
    TOTAL += 1
    return TOTAL


# branch(True) == 1
# branch(False) raises UnboundLocalError
# last([1, 2]) == 2
# last([]) raises UnboundLocalError
# previous(1) == []
# previous(3) == [0, 1]
# shadow() raises UnboundLocalError
