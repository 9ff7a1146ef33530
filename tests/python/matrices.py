def product(a, b):
    assert len(a[0]) == len(b)
    result = []
    for row in a:
        result.append([0] * len(b[0]))
        for j in range(len(b[0])):
            for k in range(len(b)):
                result[-1][j] += row[k] * b[k][j]
    return result


def operator(a, b):
    return a @ b


# product([[1, 2], [3, 4]], [[0, 1], [1, 0]]) == [[2, 1], [4, 3]]
# product([[0.5, 2]], [[4], [1]]) == [[4.0]]
# product([[1, 2]], [[1]]) raises AssertionError
# operator([[1]], [[1]]) raises TypeError
