def sliced(n):
    xs = [10, 20, 30, 40]
    xs[slice(n)] = "a"
    return xs, "abcd"[slice(n, None)], range(9)[slice(None, n, -3)], slice(n)


def bounds(n):
    part, numbers = slice(1, n), range(n)
    return part.start, part.stop, part.step, numbers.start, numbers.stop, numbers.step, part == slice(1, n, None)


def escaped(text):
    return f"{text!a:>12}", ascii([text, chr(0x20AC), chr(0x1F600)])


# sliced(2) == (['a', 30, 40], 'cd', range(8, 2, -3), slice(None, 2, None))
# sliced(1.5) raises TypeError
# bounds(4) == (1, 4, None, 0, 4, 1, True)
# escaped('é') == ("      '\\xe9'", "['\\xe9', '\\u20ac', '\\U0001f600']")
