def best(goods, capacity):
    table = [0] * (capacity + 1)
    for weight, worth in goods:
        for room in range(capacity, weight - 1, -1):
            table[room] = max(table[room], table[room - weight] + worth)
    return table[-1]


# best([(3, 4), (4, 5), (2, 3)], 6) == 8
# best([], 4) == 0
# best([(1, 0.5), (2, 2)], 3) == 2.5
# best([(1, 2, 3)], 1) raises ValueError
