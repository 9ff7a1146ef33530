def distances(graph: list[list[int]], start: int):
    found = [None] * len(graph)
    found[start] = 0
    queue = [start]
    # The loop sees what it appends.
    for node in queue:
        for neighbor in graph[node]:
            if found[neighbor] is None:
                found[neighbor] = found[node] + 1
                queue.append(neighbor)
    return found


# distances([[1, 2], [3], [3], [], [0]], 0) == [0, 1, 1, 2, None]
# distances([[]], 0) == [0]
# distances([[5]], 0) raises IndexError
