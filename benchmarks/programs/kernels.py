def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def total(n):
    result = 0
    for i in range(n):
        result += i
    return result


def exchange_sort(n):
    items = [i * 7919 % n for i in range(n)]
    for i in range(n):
        for j in range(i + 1, n):
            if items[j] < items[i]:
                items[i], items[j] = items[j], items[i]
    return items[n // 3]


def coin_counts(amount):
    ways = [1] + [0] * amount
    for coin in range(1, 60):
        for value in range(coin, amount + 1):
            ways[value] = (ways[value] + ways[value - coin]) % 1000003
    return ways[amount]


def sieve(n):
    is_prime = [True] * n
    count = 0
    for i in range(2, n):
        if is_prime[i]:
            count += 1
            for multiple in range(i * i, n, i):
                is_prime[multiple] = False
    return count


def matrix_product(n):
    a = [[(i + j) * 0.5 for j in range(n)] for i in range(n)]
    c = [[0.0] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            for k in range(n):
                c[i][j] += a[i][k] * a[k][j]
    return c[n // 2][n // 3]


def common_subsequence(n):
    a, b = [i * 5 % 7 for i in range(n)], [i * i % 11 for i in range(n)]
    table = [[0] * (n + 1) for _ in range(n + 1)]
    for i in range(1, n + 1):
        for j in range(1, n + 1):
            if a[i - 1] == b[j - 1]:
                table[i][j] = table[i - 1][j - 1] + 1
            else:
                table[i][j] = max(table[i - 1][j], table[i][j - 1])
    return table[n][n]
