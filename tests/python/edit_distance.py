def distance(a: str, b: str) -> int:
    above = list(range(len(b) + 1))
    for x in a:
        row = [above[0] + 1]
        for j in range(len(b)):
            row.append(min(row[-1] + 1, above[j + 1] + 1, above[j] + (x != b[j])))
        above = row
    return above[-1]


# distance('kitten', 'sitting') == 3
# distance('', 'abc') == 3
# distance('naïve', 'naive') == 1
