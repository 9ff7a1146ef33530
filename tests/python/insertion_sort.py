def insertion_sort(items, *, reverse=False):
    for i in range(1, len(items)):
        key = items[i]
        j = i - 1
        while j >= 0 and (items[j] < key if reverse else items[j] > key):
            items[j + 1] = items[j]
            j -= 1
        items[j + 1] = key
    return items


# insertion_sort([3, -1, 2, -1]) == [-1, -1, 2, 3]
# insertion_sort(['pear', 'Fig', 'apple']) == ['Fig', 'apple', 'pear']
# insertion_sort([(2, 'a'), (1, 'z'), (2,)]) == [(1, 'z'), (2,), (2, 'a')]
# insertion_sort([1, 3, 2], reverse=True) == [3, 2, 1]
