def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def total(n):
    result = 0
    for i in range(n):
        result += i
    return result
