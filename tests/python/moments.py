def moments(samples: list[float]):
    total = squares = 0
    for x in samples:
        total += x
    mean = total / len(samples)
    for x in samples:
        squares += (x - mean) ** 2
    return mean, (squares / len(samples)) ** 0.5, max(samples) - min(samples)


# moments([2, 4, 4, 4, 5, 5, 7, 9]) == (5.0, 2.0, 7)
# moments([0.1, 0.2, 0.3]) == (0.20000000000000004, 0.0816496580927726, 0.19999999999999998)
# moments([]) raises ZeroDivisionError
