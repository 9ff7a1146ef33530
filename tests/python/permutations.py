def permutations(items):
    if len(items) <= 1:
        return [items]
    found = []
    for i in range(len(items)):
        for rest in permutations(items[:i] + items[i + 1 :]):
            found.append(items[i : i + 1] + rest)
    return found


# permutations('abc') == ['abc', 'acb', 'bac', 'bca', 'cab', 'cba']
# permutations((1, 2)) == [(1, 2), (2, 1)]
# permutations([]) == [[]]
# permutations(3) raises TypeError
