def longest(a: str, b: str) -> str:
    table = []
    for _ in range(len(a) + 1):
        table.append([""] * (len(b) + 1))
    for i in range(len(a)):
        for j in range(len(b)):
            if a[i] == b[j]:
                table[i + 1][j + 1] = table[i][j] + a[i]
            else:
                up, left = table[i][j + 1], table[i + 1][j]
                table[i + 1][j + 1] = up if len(up) >= len(left) else left
    return table[-1][-1]


# longest('ABCBDAB', 'BDCABA') == 'BCBA'
# longest('abc', 'xyz') == ''
# longest('', 'a') == ''
