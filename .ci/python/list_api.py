#!/usr/bin/env python3
"""Lists the public API of a crate, a signature a line, from the pages that `cargo doc` wrote.

list_api.py target/doc/kirin_core > api/kirin_core.txt
"""

from __future__ import annotations

import html
import re
import sys
from pathlib import Path

SIGNATURE = re.compile(r'<pre class="rust item-decl">(.*?)</pre>|<h([34]) class="code-header">(.*?)</h\2>', re.DOTALL)
# What follows these headings is not declared by the item itself.
INHERITED = re.compile(r'<h2 id="(?:synthetic-implementations|blanket-implementations|implementors)"')
DERIVED = re.compile(r"\b(?:Clone|Copy|Debug|Eq|Hash|Ord|PartialEq|PartialOrd|StructuralPartialEq) for ")
TRAITS = '<h2 id="trait-implementations"'


def plain(markup: str) -> str:
    markup = re.sub(r'<summary class="hideme">.*?</summary>|<a [^>]*class="tooltip".*?</a>', "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup.replace("<div", " <div"))).split())


def signatures(page: str) -> list[str]:
    own, _, traits = INHERITED.split(page)[0].partition(TRAITS)
    own = re.sub(r'<h2 id="deref-methods.*', "", own, flags=re.DOTALL)
    declared = [plain(declaration or member) for declaration, _, member in SIGNATURE.findall(own)]
    implemented = [plain(member) for _, level, member in SIGNATURE.findall(traits) if level == "3"]
    implemented = [line for line in implemented if not DERIVED.search(line)]
    # rustdoc's order differs from run to run.
    return declared[:1] + sorted(declared[1:]) + sorted(implemented)


def main(directory: str) -> None:
    root = Path(directory)
    for index in root.glob("prelude/index.html"):
        exports = re.findall(r"<code>(pub use .*?)</code>", index.read_text())
        print(f"{root.name}::prelude", *(f"    {plain(export)}" for export in exports), sep="\n")
    for page in sorted(root.rglob("*.*.html")):
        if lines := signatures(page.read_text()):
            print("::".join([*page.parent.relative_to(root.parent).parts, page.name.split(".")[1]]))
            print(*(f"    {line}" for line in lines), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
