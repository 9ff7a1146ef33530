#!/usr/bin/env python3
"""Writes random programs in the supported subset of Python, with CPython's results as comments.

Every program ends: loops are counted, and a function calls only those before it. Each variable has
a kind, which keeps most operations valid, and a few operands are of the wrong kind on purpose.
"""

from __future__ import annotations

import argparse
import ast
import random
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# An "int" may be a bool and a "float" may be an int, as in annotations. Lists and tuples hold ints.
CONSTANTS = {
    "int": ["0", "0", "1", "1", "-1", "2", "3", "7", "-5", "255", "True", "False"]
    + [str(n) for n in (2**53 + 1, 2**63 - 1, -(2**63), 2**64, -(10**30))],
    "float": ["0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "0.1", "-2.5", "1e16", "1e-07", "1e308", "0", "1", "True"],
    "bool": ["True", "False"],
    "str": ["''", "'a'", "'abc'", "'12'", "'né'", '"it\'s"'],
    "list": ["[0]", "[1, 2, 3]", "[True, 1, -4, 0]", "[5, 5]"],
    "tuple": ["(1,)", "(0, -1)", "(3, True, 2)"],
    "any": ["None", "None", "0", "1.0", "True", "''", "()", "[]", "(1, 'a')", "[0.0, None]"],
}
KINDS = ["int"] * 5 + ["float"] * 3 + ["list"] * 3 + ["bool", "str", "tuple", "any"]
ANNOTATIONS = {"int": "int", "float": "float", "bool": "bool", "str": "str", "list": "list", "tuple": "tuple"}


def forms(text: str) -> list[str]:
    return [form.strip() for line in text.strip().splitlines() for form in line.split(";")]


# `{int}` is a new expression of that kind, `{x}` one of the form's own kind that is the same
# wherever it appears, `{index}` a small index, and `{bound}` a bound of a slice.
EXPRESSIONS = {
    "int": forms("""
        {int} + {int}; {int} - {int}; {int} * {int}; {int} // ({int} or 3); {int} % ({int} or -7); {int} // {int}
        {int} & {int}; {int} | {int}; {int} ^ {int}; {int} << ({int} & 7); {int} >> ({int} % 70); {int} ** 2
        -{int}; +{int}; ~{int}; abs({int}); min({int}, {int}); max({int}, {int}, {int}); int({bool}); {bool}
        {x} + 0; 0 + {x}; {x} * 1; {x} * 0; {x} - {x}; {x} ^ {x}; {x} & {x}; {x} | 0; {x} // 1; {x} % 1; {x} << 0
        -(-{x}); ~~{x}; {x} * 2; {x} // 4; {x} % 8; {x} ** 0; {x} * {x} + {x}; ({x} + 1) + 2; {x} + {int} - {x}
        len({list}); len({str}); {list}[{index}]; {tuple}[{index}]; max({list} + [0]); ({list} or [1]).pop()
        int({float} % 100)
    """),
    "float": forms("""
        {float} + {float}; {float} - {float}; {float} * {float}; {float} / ({float} or 2.0); {int} / ({int} or 1)
        {float} // ({float} or 0.5); {float} % ({float} or -1.5); -{float}; abs({float}); float({int}); {int}
        min({float}, {float}); max({float}, {float}); ({float} % 9) ** 2; {float} / {float}
        {x} + 0; {x} + 0.0; {x} - 0.0; 0.0 - {x}; {x} * 1; {x} * 1.0; {x} * 0; {x} * 0.0; {x} - {x}; {x} / 1
        {x} * 2; {x} / 2; ({x} + 0.1) + 0.2; {x} * {x} - {x}; -(-{x})
    """),
    "bool": forms("""
        {int} < {int}; {int} == {int}; {int} >= {int}; {float} <= {float}; {float} != {float}; {float} > {int}
        {int} < {int} <= {int}; {float} == {int} != {float}; not {float} < {float}; {str} < {str}; {list} <= {list}
        {tuple} == {tuple}; {any} == {str}; {any} is None; {any} is not None; not {any}; not not {int}; bool({any})
        {int} in {list}; {float} not in {tuple}; {str} in {str}; {int} in range(5); {bool} & {bool}; {x} ^ {x}
    """),
    "str": forms(
        "{str} + {str}; {str} * ({int} % 3); {str}[{bound}:{bound}]; {str}[::-1]; {x} + ''; max({str}, {str})"
    ),
    "list": forms("""
        [{int}]; [{int}, {int}, {int}]; {list} + {list}; {list} * ({int} % 2 + 1); {list}[:]; {list}[::-1]
        {list}[{bound}:{bound}] + [{int}]; list({tuple}); list(range({int} % 4 + 1)); {x} + []; {x} * 1; list({list})
    """),
    "tuple": forms("({int},); ({int}, {int}); {tuple} + {tuple}; tuple({list}); {tuple}[::-2]; {x} * 1"),
    "any": forms("{int}; {float}; {str}; {list}; {tuple}; {bool}; ({any}, {any}); [{any}]"),
}
OF_EVERY_KIND = forms("{own} if {bool} else {own}; {own} if {any} else {own}; {own} and {own}; {own} or {own}")
AUGMENTED = {"int": ["+", "-", "*", "&", "|", "^"], "float": ["+", "-", "*"], "bool": ["&", "|", "^"]}
MUTATIONS = forms("""
    {list}.append({int}); {list}[{index}] = {int}; {list}[{index}] += {int}; {list}[{bound}:{bound}] = {tuple}
    {list}[0], {list}[-1] = {int}, {int}
""")


@dataclass
class Function:
    name: str
    parameters: dict[str, str]
    required: int
    result: str


@dataclass
class Generator:
    rng: random.Random
    functions: list[Function] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    earlier: list[tuple[str, str]] = field(default_factory=list)
    names: int = 0
    # A mistyped argument of an annotated parameter raises TypeError in Kirin but not in CPython.
    annotated: bool = False

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def named(self, kind: str) -> list[str]:
        return [name for name, its in self.variables.items() if kind in (its, "any")]

    def expression(self, kind: str, depth: int = 2) -> str:
        if not self.annotated and self.chance(0.005):
            return self.rng.choice(["None", "1.5", "()"])
        if depth <= 0 or self.chance(0.15):
            names = self.named(kind)
            return self.rng.choice(names) if names and self.chance(0.75) else f"({self.rng.choice(CONSTANTS[kind])})"
        repeats = [text for its, text in self.earlier if its == kind]
        if repeats and self.chance(0.12):
            return self.rng.choice(repeats)
        callees = [function for function in self.functions if kind in (function.result, "any")]
        if callees and self.chance(0.2):
            return self.call(self.rng.choice(callees), depth - 1)
        form = self.rng.choice(OF_EVERY_KIND if self.chance(0.12) else EXPRESSIONS[kind])
        text = f"({self.fill(form, kind, depth - 1)})"
        self.earlier.append((kind, text))
        return text

    def fill(self, form: str, kind: str, depth: int) -> str:
        shared = self.expression(kind, depth) if "{x}" in form else ""
        text, *pieces = form.split("{")
        for piece in pieces:
            hole, rest = piece.split("}")
            if hole == "x":
                text += shared
            elif hole == "index":
                text += self.rng.choice(["0", "-1", "False"] * 5 + ["1", "-2"])
            elif hole == "bound":
                text += self.rng.choice(["", "", "0", "1", "2", "-1", "9"])
            else:
                text += self.expression(kind if hole == "own" else hole, depth)
            text += rest
        return text

    def call(self, function: Function, depth: int | None) -> str:
        """A call with expressions of that depth as arguments, or with constants for None."""
        count = self.rng.randint(function.required, len(function.parameters))
        arguments: list[str] = []
        by_name = False
        for name, kind in list(function.parameters.items())[:count]:
            by_name = by_name or self.chance(0.1)
            value = self.rng.choice(CONSTANTS[kind]) if depth is None else self.expression(kind, depth)
            arguments.append(f"{name}={value}" if by_name else value)
        return f"{function.name}({', '.join(arguments)})"

    def assignment(self) -> str:
        kind = self.rng.choice(KINDS)
        # Only locals, and no loop counter, so that loops end.
        targets = [name for name, its in self.variables.items() if its == kind and name[0] in "pv"]
        value = self.expression(kind, self.rng.choice([0, 1, 2] if kind == "list" else [1, 2, 2, 3]))
        if not targets or self.chance(0.35):
            names = [self.name("v") for _ in range(self.rng.choice([1, 1, 1, 2]))]
            self.variables.update(dict.fromkeys(names, kind))
            return " = ".join([*names, value])
        target, other = self.rng.choice(targets), self.rng.choice(targets)
        if kind != "any" and self.chance(0.4):
            return f"{target} {self.rng.choice(AUGMENTED.get(kind, ['+']))}= {value}"
        return f"{target}, {other} = {value}, {target}" if self.chance(0.2) else f"{target} = {value}"

    def block(self, depth: int, result: str, *, in_loop: bool, bound: dict[str, str] | None = None) -> list[str]:
        """An indented block. What it binds is seldom used after it, where it may be unbound."""
        variables, earlier = dict(self.variables), list(self.earlier)
        self.variables.update(bound or {})
        lines = [line for _ in range(self.rng.randint(1, 3)) for line in self.statement(depth, result, in_loop=in_loop)]
        if not self.chance(0.05):
            self.variables, self.earlier = variables, earlier
        return [f"    {line}" for line in lines]

    def loop(self, depth: int, result: str, *, in_loop: bool) -> list[str]:
        counter = self.name("i")
        bound = {counter: "int"}
        if self.chance(0.3):
            header = (
                f"while {counter} < {self.rng.randint(0, 4)}{self.fill(' and {any}', 'any', 1) * self.chance(0.3)}:"
            )
            lines = [f"{counter} = 0", header, f"    {counter} += 1"]
        elif self.chance(0.15):
            bound[second := self.name("i")] = "float"
            lines = [f"for {counter}, {second} in {self.fill('({int}, {float}), [{int}, {float}]', 'int', 1)}:"]
        else:
            source = self.rng.choice(forms("range(3); range({int} % 5); range(4, -1, -2); {list}[:4]; {list}; {tuple}"))
            lines = [f"for {counter} in {self.fill(source, 'int', 1)}:"]
        lines += self.block(depth - 1, result, in_loop=True, bound=bound)
        return [*lines, "else:", *self.block(depth - 1, result, in_loop=in_loop)] if self.chance(0.2) else lines

    def statement(self, depth: int, result: str, *, in_loop: bool) -> list[str]:
        roll = self.rng.random()
        if roll < 0.15 and depth:
            return self.loop(depth, result, in_loop=in_loop)
        if roll < 0.3 and depth:
            lines: list[str] = []
            for header in ["if {bool}:"] + ["elif {any}:"] * self.chance(0.3) + ["else:"] * self.chance(0.6):
                lines += [self.fill(header, "bool", 2), *self.block(depth - 1, result, in_loop=in_loop)]
            return lines
        if 0.3 <= roll < 0.45 and self.named("list"):
            form = self.rng.choice(MUTATIONS).replace("{list}", self.rng.choice(self.named("list")))
            return [self.fill(form, "int", 1)]
        if 0.45 <= roll < 0.53:
            exits = [f"return {self.expression(result)}"] + ["break", "continue"] * 2 * in_loop
            return [f"if {self.expression('bool')}:", f"    {self.rng.choice(exits)}"]
        if 0.53 <= roll < 0.54:
            return [self.fill("assert {any} or {bool}", "bool", 1)]
        return [self.assignment()]

    def function(self, name: str, constants: dict[str, str], *, last: bool) -> list[str]:
        parameters = {self.name("p"): self.rng.choice(KINDS) for _ in range(self.rng.randint(1, 4))}
        declared = [
            f"{parameter}: {ANNOTATIONS[kind]}" if self.annotated and kind != "any" and self.chance(0.7) else parameter
            for parameter, kind in parameters.items()
        ]
        required, final = len(parameters), list(parameters.values())[-1]
        if final not in ("list", "any") and self.chance(0.3):
            declared[-1] += f" = {self.rng.choice(CONSTANTS[final])}"
            required -= 1
        result = "any" if last else self.rng.choice(KINDS)
        self.variables, self.earlier = constants | parameters, []
        count = self.rng.randint(3, 7) if last else self.rng.randint(0, 3)
        body = [line for _ in range(count) for line in self.statement(2, result, in_loop=False)]
        # The last function returns all its variables, so that a wrong one shows.
        body.append(f"return {', '.join([self.expression(result), *(self.variables if last else [])])}")
        self.functions.append(Function(name, parameters, required, result))
        return [f"def {name}({', '.join(declared)}):", *(f"    {line}" for line in body)]

    def program(self) -> str:
        constants = {self.name("K"): self.rng.choice(["int", "float", "tuple"]) for _ in range(self.rng.randint(0, 2))}
        lines = [f"{name} = {self.rng.choice(CONSTANTS[kind])}" for name, kind in constants.items()]
        for index in range(self.rng.randint(0, 3)):
            lines += self.function(f"helper{index}", constants, last=False)
        return "\n".join(lines + self.function("f", constants, last=True))


class Unsuitable(BaseException):
    """The run is too long, makes too large a value, or depends on the identity of a NaN."""


def through(function: str, value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), [value], [])


class Watcher(ast.NodeTransformer):
    """Passes the value of each expression through `watch`."""

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, ast.Name | ast.BinOp | ast.Call) and not isinstance(getattr(node, "ctx", None), ast.Store):
            return through("watch", node)
        if isinstance(node, ast.Compare):
            node.left = through("compared", node.left)
            node.comparators = [through("compared", operand) for operand in node.comparators]
        return node


def outcome(source: str, call: str) -> str:
    """The text that follows the call in its comment."""
    fuel = 20_000

    def watch(value: object) -> object:
        nonlocal fuel
        fuel -= 1
        large = isinstance(value, int) and value.bit_length() > 1200
        if fuel < 0 or large or (isinstance(value, str | list | tuple) and len(value) > 60):
            raise Unsuitable
        return value

    def compared(value: object) -> object:
        if isinstance(value, list | tuple) and "nan" in repr(value):
            raise Unsuitable
        return value

    scope: dict[str, Any] = {"watch": watch, "compared": compared}
    tree = ast.parse(source)
    Watcher().visit(tree)
    exec(compile(ast.fix_missing_locations(tree), "<program>", "exec"), scope)  # noqa: S102
    try:
        text = repr(eval(call, scope))
    except (ArithmeticError, AssertionError, AttributeError, IndexError, TypeError, UnboundLocalError, ValueError) as e:
        return f"raises {type(e).__name__}"
    if len(text) > 2000:
        raise Unsuitable
    return f"== {text}"


def generate(rng: random.Random) -> str:
    while True:
        generator = Generator(rng, annotated=rng.random() < 0.6)
        # Unparsing drops the needless parentheses.
        source = ast.unparse(ast.parse(generator.program()))
        targets = generator.functions + generator.functions[-1:] * 3
        calls = dict.fromkeys(generator.call(function, None) for function in targets)
        try:
            outcomes = {call: outcome(source, call) for call in calls}
        except Unsuitable:
            continue
        if any(call.startswith("f(") and text.startswith("==") for call, text in outcomes.items()):
            return source + "\n\n" + "".join(f"# {call} {text}\n" for call, text in outcomes.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    # CPython warns of some operations on constants that are here on purpose.
    warnings.simplefilter("ignore", SyntaxWarning)
    arguments.directory.mkdir(parents=True, exist_ok=True)
    for index in range(arguments.count):
        program = generate(random.Random(f"{arguments.seed}/{index}"))
        (arguments.directory / f"random_{arguments.seed}_{index:04}.py").write_text(program, encoding="utf-8")


if __name__ == "__main__":
    main()
