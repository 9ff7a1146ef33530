def place(n, columns):
    row = len(columns)
    if row == n:
        return 1
    total = 0
    for column in range(n):
        for earlier in range(row):
            if abs(columns[earlier] - column) in (0, row - earlier):
                break
        else:
            columns.append(column)
            total += place(n, columns)
            columns.pop()
    return total


def solutions(n: int) -> int:
    return place(n, [])


# solutions(1) == 1
# solutions(3) == 0
# solutions(5) == 10
