#!/usr/bin/env python3
"""Writes seeded Python files that call the built-ins on odd values, with CPython's answers in their comments."""

import argparse
import math
import random
import re
from pathlib import Path

VALUES = {
    "i": ["0", "1", "-1", "2", "3", "7", "-5", "10", "True", "25", "255", "-1234567"],
    "I": ["0", "5", "-15", "1250", "2**70", "-(10**25)", "10**400", "False", "97", "999999"],
    "f": ["0.0", "-0.0", "0.5", "2.5", "-1.5", "2.675", "1e-7", "1234567.891", "1e16", "1e308", "float('inf')"],
    "s": ["''", "'a'", "'abca'", "'é'", "' 0x1F '", "'-0b1_0'", "'017'", "'zz'"],
    "l": ["[]", "[3, 1, 2, 1]", "[1.0, True, 1, 0]", "(2, -7, 5)", "range(4)", "'bca'", "[(1, 'b'), (1, 'a')]"],
    "k": ["None", "abs", "str", "lambda x: -x", "lambda x: x & 1", "lambda x: (x,)"],
}
VALUES["n"] = [*VALUES["I"], *VALUES["f"], "float('nan')"]
VALUES["l"] += ["[2.0, float('nan'), 1.0, 3.0, 0.5]", "[(7 * j) % 23 for j in range(70)]"]
VALUES["a"] = [*VALUES["n"][:-1:3], *VALUES["s"][:3], *VALUES["l"][:5], "None"]
UNARY = "sqrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh fabs floor ceil trunc radians"
FORMS = [
    *(f"math.{name}($n)" for name in [*UNARY.split(), "degrees", "isnan", "isinf", "isfinite"]),
    *(f"math.{name}($n, $n)" for name in ["log", "pow", "atan2", "fmod", "copysign", "hypot", "isclose"]),
    *(f"math.{name}($i, $i)" for name in ["gcd", "lcm", "comb", "perm"]),
    *(f"{name}($a)" for name in ["round", "bin", "oct", "hex", "str", "repr", "ord", "chr", "type", "math.isqrt"]),
    *(f"{name}($l)" for name in ["sum", "sorted", "all", "any", "math.fsum", "math.prod", "list(reversed($l)) + list"]),
    *["round($n, $i)", "round($f, $i)", "divmod($n, $n)", "pow($i, $i, $i)", "math.factorial($i)", "int($s, $i)"],
    *["int($s, 0)", "int($s, 16)", "isinstance($a, (int, str))", "isinstance($a, float | list | None)"],
    *["type($a) in (bool, tuple)", "sorted($l, key=$k, reverse=$i)", "min($l, key=$k)", "max($l, default=$a, key=$k)"],
    *["max($i, $i, $i, key=$k)", "list(enumerate($l, $i))", "list(zip($l, $l))", "tuple(map(str, $l))", "sum($l, $a)"],
    *["[(x, y) for x in $l if x for y in $l if x != y]", "any(x > 1 for x in $l)", "list(filter($k, $l))"],
    *["all(x < y for x in $l for y in $l)", "($l).index($a)", "($l).count($a)", "[*$l, $a, *$l]", "($a).bit_length()"],
    *(
        f"(t := list($l), t.{call})"
        for call in ["insert($i, $a)", "remove($i)", "sort(key=$k)", "extend($l)", "reverse()"]
    ),
    *["format($n, $F)", "format($i, $F)", "format($f, $F)", "format($s, $F)", 'f"{$a!r:>{$i % 9}}|{$n=}"'] * 6,
]
SPEC = [["", "", "<", "*^", "0=", ">"], ["", "", "+", " "], ["", "0"], ["", "1", "9", "12"], ["", "", "", ",", "_"]]
SPEC += [["", "", ".0", ".1", ".3", ".17"], ["", "", *"bdeEfgGoxX%"]]


def expression(rng: random.Random) -> str:
    def fill(hole: re.Match[str]) -> str:
        if hole[1] == "F":
            return repr("".join(map(rng.choice, SPEC)))
        return f"({rng.choice(VALUES[hole[1]])})"

    return re.sub(r"\$(\w)", fill, rng.choice(FORMS))


def outcome(source: str) -> str:
    try:
        return f"== {eval(source, {'math': math})!r}"
    except (ArithmeticError, AttributeError, LookupError, MemoryError, TypeError, ValueError) as error:
        return f"raises {type(error).__name__}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20, help="files, of ten functions each")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    for number in range(options.count):
        sources = [expression(rng) for _ in range(10)]
        lines = [
            f"# f{index}() {outcome(each)}\ndef f{index}():\n    return {each}\n" for index, each in enumerate(sources)
        ]
        (options.folder / f"builtins_{number}.py").write_text("import math\n" + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
