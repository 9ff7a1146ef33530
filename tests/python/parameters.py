def clamp(x: int | float, low: int = 0, high: int = 10, *, wrap: bool = False):
    if wrap:
        return low + (x - low) % (high - low)
    return max(low, min(x, high))


def callers(x: int):
    return clamp(x), clamp(x, wrap=True), clamp(high=20, low=15, x=x)


def pair(first, second):
    return first, second


def keyword_order():
    items = [1, 2]
    return pair(second=items.pop(), first=items.pop())


# clamp(15) == 10
# clamp(-3, high=4) == 0
# clamp(5, 6, 7, wrap=True) == 6
# clamp(high=2, x=2.5) == 2
# callers(12) == (10, 2, 15)
# keyword_order() == (1, 2)
