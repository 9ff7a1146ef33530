def bubble_sort(items: list) -> list:
    for end in range(len(items) - 1, 0, -1):
        swapped = False
        for i in range(end):
            if items[i] > items[i + 1]:
                items[i], items[i + 1] = items[i + 1], items[i]
                swapped = True
        if not swapped:
            break
    return items


# bubble_sort([5, 2, 9, 1, 5]) == [1, 2, 5, 5, 9]
# bubble_sort([]) == []
# bubble_sort([1.0, True, 1, 0]) == [0, 1.0, True, 1]
# bubble_sort([1, 'a']) raises TypeError
