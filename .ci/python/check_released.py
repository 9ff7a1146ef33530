#!/usr/bin/env python3
"""Checks that every line of the released listings still stands, under its heading, in today's.

check_released.py api/released api
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DEPRECATED = re.compile(r'#\[deprecated(?:"(?:\\.|[^"\\])*"|[^]"])*\]')
DECLARATION = re.compile(r"((?:#\[.*?\] ?)*pub (trait|enum|struct) [^{]*)\{(.*)\}")
DERIVE = re.compile(r"(#\[derive\(.*\)\]) \{.*:(.*)\}")
CHOICES = re.compile(r"(.*)\[possible values: (.*)\]")
PRIVATE = "/* private fields */"
# Released lines that a later one covers, as no comparison of text can tell.
WIDENED = {
    "--cse Merge equal pure statements": "--cse Merge equal pure statements, and loads of known values",
    "macro_rules! matcher { ($name:ident<$lifetime:lifetime> { $($head:ident $(($($fields:tt)*))?: $matcher:ty => "
    "$result:expr),+ $(,)? }) => { ... }; }": "matcher!() { /* proc-macro */ }",
    "impl<'a, S, M: OperandMatcher<'a>> Matcher<'a, S> for Rest<M>": (
        "impl<'a, S, M: Matcher<'a, S>> Matcher<'a, S> for Rest<M>"
    ),
}


@dataclass(frozen=True)
class Line:
    """A line as its head and the members that it lists."""

    head: str
    members: frozenset[str] = frozenset()
    # Those members that a user's code must name, so that one more would break it.
    binding: frozenset[str] = frozenset()

    def keeps(self, released: Line) -> bool:
        return self.head == released.head and self.members >= released.members and self.binding <= released.binding


def split(body: str, separator: str) -> frozenset[str]:
    """The parts of `body` between those separators that no bracket encloses."""
    parts, depth = [""], 0
    for token in re.findall(r"->|.", body):
        depth += (token in "([{<") - (token in ")]}>")
        if token == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return frozenset(part.strip() for part in parts if part.strip())


def trait(head: str, body: str) -> Line:
    body = re.sub(r"// (?:Required|Provided) methods?", "", body)
    members = split(body.replace("{ ... }", "{ ... };"), ";")
    required = (member for member in members if not re.search(r"\{ \.\.\. \}$|^const .* = ", member))
    return Line(head, frozenset(member.removesuffix("{ ... }").rstrip(" ,") for member in members), frozenset(required))


def parse(line: str) -> Line:
    line = WIDENED.get(line, line).replace(f"({PRIVATE});", f" {{ {PRIVATE} }}")
    if listed := DERIVE.fullmatch(line) or CHOICES.fullmatch(line):
        return Line(listed[1], frozenset(listed[2].replace(",", " ").split()))
    if not (declaration := DECLARATION.fullmatch(line)):
        return Line(line)
    head, kind, body = declaration.groups()
    if kind == "trait":
        return trait(head, body)
    members = split(body, ",")
    # Other crates can neither build such a struct nor match all of it, so even a private field may be added.
    if "#[non_exhaustive]" in head:
        return Line(head, members)
    return Line(head, members, members & {PRIVATE} or members)


def items(listing: str) -> dict[str, list[str]]:
    """The indented lines under each heading, without padding or marks of deprecation."""
    found: dict[str, list[str]] = defaultdict(list)
    lines: list[str] = []
    # Beside a long flag, clap puts the help on a line of its own.
    for line in re.sub(r"\n {10,}", " ", listing).splitlines():
        text = " ".join(DEPRECATED.sub("", line).split())
        if line.startswith(" "):
            lines.append(text)
        elif text:
            lines = found[text]
    return found


def losses(released: str, current: str) -> Iterator[str]:
    today = items(current)
    for heading, lines in items(released).items():
        if heading not in today:
            yield f"{heading} is gone"
            continue
        standing = [parse(line) for line in today[heading]]
        for line in lines:
            if not any(candidate.keeps(parse(line)) for candidate in standing):
                yield f"under {heading}, this is gone or changed: {line}"


def main(released: str, current: str) -> None:
    listings = sorted(Path(released).glob("*.txt"))
    if not listings:
        sys.exit(f"{released} holds no listing")
    lost = [
        f"{listing}: {loss}"
        for listing in listings
        for loss in losses(listing.read_text(), Path(current, listing.name).read_text())
    ]
    if lost:
        sys.exit("\n".join(lost))


if __name__ == "__main__":
    main(*sys.argv[1:])
