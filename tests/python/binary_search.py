def search(items: tuple[int, ...], wanted: int) -> int | None:
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) >> 1
        if items[middle] == wanted:
            return middle
        elif items[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1


# search((1, 3, 5, 7, 9), 7) == 3
# search((1, 3, 5), 4) == None
# search((), 1) == None
# search((1, 3), 1) == 0
