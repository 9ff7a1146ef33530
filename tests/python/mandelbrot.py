def escape(re: float, im: float, limit: int = 50) -> int | None:
    x = y = 0.0
    n = 0
    while n < limit:
        x, y = x * x - y * y + re, 2.0 * x * y + im
        if x * x + y * y > 4.0:
            break
        n += 1
    else:
        return None
    return n


# escape(0.0, 0.0) == None
# escape(0.3, 0.5, 200) == None
# escape(-0.75, 0.1) == 32
# escape(2, 2) == 0
