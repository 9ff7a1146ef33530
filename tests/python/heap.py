def sift(heap, root):
    while 2 * root + 1 < len(heap):
        child = 2 * root + 1
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[root] <= heap[child]:
            return
        heap[root], heap[child] = heap[child], heap[root]
        root = child


def smallest(heap, count):
    for root in range(len(heap) // 2, -1, -1):
        sift(heap, root)
    found = []
    for _ in range(count):
        heap[0], heap[-1] = heap[-1], heap[0]
        found.append(heap.pop())
        sift(heap, 0)
    return found


# smallest([9, 4, 7, 1, 8, 2], 3) == [1, 2, 4]
# smallest([5], 1) == [5]
# smallest([], 0) == []
# smallest([2, 1], 3) raises IndexError
