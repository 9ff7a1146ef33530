def partition(items, low, high):
    store = low
    for i in range(low, high):
        if items[i] < items[high]:
            items[i], items[store] = items[store], items[i]
            store += 1
    items[store], items[high] = items[high], items[store]
    return store


def quicksort(items, low=0, high=None):
    if high is None:
        high = len(items) - 1
    if low < high:
        pivot = partition(items, low, high)
        quicksort(items, low, pivot - 1)
        quicksort(items, pivot + 1, high)
    return items


# quicksort([4, 7, -2, 0, 7, 3]) == [-2, 0, 3, 4, 7, 7]
# quicksort([2.5, 1, 0.0, -0.0]) == [-0.0, 0.0, 1, 2.5]
# quicksort([]) == []
# quicksort((2, 1)) raises TypeError
