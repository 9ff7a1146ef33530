#!/usr/bin/env python3
"""Checks that the directories of each crate import in one direction only, and that passes use only the public API."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first. Each folder is given with the types from above it that it may name, because an extension hook does.
LAYERS = {
    "kirin-core": {
        "entity": "",
        "source": "",
        "data": "",
        "types": "Attr Attribute CustomAttr Parser",
        "attr": "Parser Printer",
        "statement": "Parser Printer StmtRef SymbolTable",
        "meaning": "",
        "dialect": "Parser Printer RegionStyle StmtRef",
        "ir": "",
        "memory": "",
        "text/parse": "",
        "text/print": "",
        "text": "",
        "interp": "",
        "internal": "",
    },
    "kirin-fold": dict.fromkeys(["graph", "analysis", "rule", "driver", "manager", "passes", "check"], ""),
}


def paths_in(file: Path) -> Iterator[list[str]]:
    """The paths from the crate's root that the code of a file names, with lists written out."""
    code = re.sub(r"//.*|#\[doc.*|pub\(in [\w:]*\)", "", file.read_text())
    for head, listed in re.findall(r"(?<!\$)\bcrate((?:::\w+)*)(?:::\{([^}]*)\})?", code):
        for last in listed.split(","):
            if path := re.findall(r"\w+", f"{head} {last}"):
                yield path


def imports(source: Path) -> Iterator[tuple[Path, str, str]]:
    """Each file with a path that it names: the path's folders, through the root's re-exports, and its last name."""
    root = (source / "lib.rs").read_text()
    modules = set(re.findall(r"^(?:pub )?mod (\w+);", root, re.MULTILINE))
    homes = {module: module for module in modules}
    for module, names in re.findall(r"^(?:pub )?use (\w+)::([^;]*);", root, re.MULTILINE):
        if module in modules:
            homes = dict.fromkeys(re.findall(r"\w+", names), module) | homes
    for file in sorted(source.rglob("*.rs")):
        for first, *rest in paths_in(file):
            if first in homes:
                yield file.relative_to(source), "/".join([homes[first], *rest]), [first, *rest][-1]


def breaches_of_order(source: Path, layers: dict[str, str]) -> Iterator[str]:
    order = list(layers)

    def layer(path: str) -> str | None:
        return next((folder for folder in order if f"{path}/".startswith(f"{folder}/")), None)

    for folder in source.iterdir():
        if folder.is_dir() and folder.name not in layers:
            yield f"{folder.name}/ has no place among the layers"
    for file, path, name in imports(source):
        own, other = layer(file.as_posix()), layer(path)
        if own and other and order.index(other) > order.index(own) and name not in layers[own].split():
            yield f"{file} uses {name} of {other}/, which lies above it"


def cycles(source: Path) -> Iterator[str]:
    graph: dict[str, set[str]] = {}
    for file, path, _ in imports(source):
        own = file.parts[0].removesuffix(".rs")
        graph.setdefault(own, set()).update({path.split("/")[0]} - {own})
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield " uses ".join(reversed(error.args[1]))


def private_uses_in_passes() -> Iterator[str]:
    """The paths in `passes/` that a user could not write. For methods, the example `passes_outside` has the compiler check."""
    source = Path("kirin-fold/src")
    exports = re.findall(r"^pub use ([^;]*);", (source / "lib.rs").read_text(), re.MULTILINE)
    public = {name for export in exports for name in re.findall(r"(\w+)\s*(?:[,}]|$)", export)}
    for file in sorted((source / "passes").rglob("*.rs")):
        for hidden in re.findall(r"\b__\w+", file.read_text()):
            yield f"{file} uses {hidden}"
        for first, *_ in paths_in(file):
            if first not in public:
                yield f"{file} uses {first}, which kirin-fold does not export"


def main() -> int:
    status = 0
    for problem in private_uses_in_passes():
        print(problem, file=sys.stderr)
        status = 1
    for source in sorted(Path().glob("kirin-*/src")):
        layers = LAYERS.get(source.parent.name)
        for problem in breaches_of_order(source, layers) if layers else cycles(source):
            print(f"{source}: {problem}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
