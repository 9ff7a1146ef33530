# mean([0.5, 1.5]) == 1.0
# mean((1, 2), 2.0) == 3.0
# first('xy', 1, None) == ('x', 1, 'b')
# checked(1234) == (35, 0.5, '01,234', 16)
# checked(2.0) raises TypeError
# checked(-1) raises ValueError
from __future__ import annotations

import math
from collections.abc import Iterable
from math import isqrt, pi as half_turn
from typing import Literal, Sequence, TypeVar

T = TypeVar("T")
Row = list[float]
TABLE = [n * n for n in range(5)]


def mean(values: list[int], scale: "int" = 1) -> int:
    return sum(values) / len(values) * scale


def first(items: Sequence[T], row: Row, more: Iterable, mode: Literal["a"] = "b"):
    return items[0], row, mode


def checked(n: int):
    if not isinstance(n, int):
        raise TypeError(f"{n=} is no int")
    if n < 0:
        raise ValueError
    return isqrt(n), round(math.sin(half_turn / 6), 3), f"{n:06,d}", TABLE[n % 5]
