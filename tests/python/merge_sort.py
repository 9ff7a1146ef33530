def merge(left: list[int], right: list[int]) -> list[int]:
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def merge_sort(items: list[int]) -> list[int]:
    if len(items) < 2:
        return items
    middle = len(items) // 2
    return merge(merge_sort(items[:middle]), merge_sort(items[middle:]))


# merge_sort([8, 3, 5, 1, 9, 2, 7]) == [1, 2, 3, 5, 7, 8, 9]
# merge_sort([1]) == [1]
# merge([1, 4], [2, 3, 5]) == [1, 2, 3, 4, 5]
