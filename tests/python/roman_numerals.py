TENS = ((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL"))
NUMERALS = TENS + ((10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))
LIMIT = 4 * TENS[0][0]


def roman(n: int) -> str:
    assert 0 < n < LIMIT
    text = ""
    for worth, letters in NUMERALS:
        text += letters * (n // worth)
        n %= worth
    return text


# roman(1994) == 'MCMXCIV'
# roman(3999) == 'MMMCMXCIX'
# roman(4) == 'IV'
# roman(0) raises AssertionError
