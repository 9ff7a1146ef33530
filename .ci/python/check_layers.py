#!/usr/bin/env python3
"""Checks that the top-level modules of each crate import one another in one direction only."""

import graphlib
import re
import sys
from pathlib import Path

# These count as one module; docs/architecture.md says why.
MODEL = {
    "kirin-core": "attr builtin constraint custom_type data dialect group ir meaning statement symbols text traits types"
}


def imports(source: Path) -> dict[str, set[str]]:
    """For each top-level module, the others that it names, directly or through the crate's re-exports."""
    root = (source / "lib.rs").read_text()
    homes = {module: module for module in re.findall(r"^(?:pub )?mod (\w+);", root, re.MULTILINE)}
    modules = set(homes)
    for module, names in re.findall(r"^(?:pub )?use (\w+)::([^;]*);", root, re.MULTILINE):
        if module in modules:
            homes = dict.fromkeys(re.findall(r"\w+", names), module) | homes
    model = MODEL.get(source.parent.name, "").split()
    homes = {name: "the model" if module in model else module for name, module in homes.items()}

    graph: dict[str, set[str]] = {}
    for file in sorted(source.rglob("*.rs")):
        if own := homes.get(file.relative_to(source).parts[0].removesuffix(".rs")):
            paths = re.findall(r"\bcrate::(\w+|\{[^}]*\})", re.sub(r"//.*", "", file.read_text()))
            named = {homes[name] for name in re.findall(r"\w+", " ".join(paths)) if name in homes}
            graph.setdefault(own, set()).update(named - {own})
    return graph


def main() -> int:
    status = 0
    for source in sorted(Path().glob("kirin-*/src")):
        try:
            graphlib.TopologicalSorter(imports(source)).prepare()
        except graphlib.CycleError as error:
            print(f"{source}: {' uses '.join(reversed(error.args[1]))}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
