def ways(amount: int, coins: tuple[int, ...] = (1, 5, 10, 25)) -> int:
    table = [0] * (amount + 1)
    table[0] = 1
    for coin in coins:
        for total in range(coin, amount + 1):
            table[total] += table[total - coin]
    return table[amount]


# ways(100) == 242
# ways(0) == 1
# ways(7, coins=(2, 4)) == 0
# ways(-1) raises IndexError
