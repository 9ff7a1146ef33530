def factorial(n):
    return 1 if n <= 1 else n * factorial(n - 1)


def choose(n, k):
    return factorial(n) // (factorial(k) * factorial(n - k))


def ratio(n):
    return factorial(n) / factorial(n - 2)


def as_float(n):
    return float(factorial(n))


# factorial(0) == 1
# factorial(21) == 51090942171709440000
# choose(70, 35) == 112186277816662845432
# ratio(200) == 39800.0
# as_float(25) == 1.5511210043330986e+25
# as_float(171) raises OverflowError
