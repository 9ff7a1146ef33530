#!/usr/bin/env python3
"""Runs loop programs, and compares their results with Kumi's.

    check_kumi.py 'kirin-opt --saturate' DIRECTORY...

Each directory holds `program.loopir`, `input.json` and `expected.json`. The program is run as it
is read, and again from the text that the command prints for it.
"""

from __future__ import annotations

import json
import math
import shlex
import subprocess
import sys
from pathlib import Path


def agrees(found: object, expected: object) -> bool:
    if isinstance(found, dict) and isinstance(expected, dict):
        return found.keys() == expected.keys() and all(agrees(found[key], expected[key]) for key in found)
    if isinstance(found, list) and isinstance(expected, list):
        return len(found) == len(expected) and all(map(agrees, found, expected))
    if isinstance(found, bool) or isinstance(expected, bool):
        return found is expected
    if isinstance(found, int | float) and isinstance(expected, int | float):
        return math.isclose(found, expected, rel_tol=1e-9)
    return found == expected


def output(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def main(command: str, *directories: str) -> int:
    words, failed = shlex.split(command), 0
    for directory in map(Path, directories):
        read, run = (
            [*words, str(directory / "program.loopir")],
            ["--input", str(directory / "input.json")],
        )
        expected = json.loads((directory / "expected.json").read_text())
        results = [
            json.loads(output([*read, *run])),
            json.loads(output([words[0], *run], output(read))),
        ]
        wrong = [name for name in expected if not all(agrees(found.get(name), expected[name]) for found in results)]
        if wrong:
            print(f"{directory}: wrong: {', '.join(wrong)}")
            failed += 1
    print(f"{len(directories) - failed} passed, {failed} failed")
    return int(failed > 0 or not directories)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
