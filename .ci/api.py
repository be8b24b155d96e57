"""Lists the public API from the pages that `cargo doc` wrote, one item a line.

python3 .ci/api.py target/doc/oddsmith > tests/public-api.txt
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

HEADER = re.compile(r'<(h3|h4) class="code-header">(.*?)</\1>|<h2 id="([\w-]+)"', re.DOTALL)
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
# The compiler's other automatic traits come and go with its version.
UNPROMISED = re.compile(r"\b(Freeze|\w*Unpin|\w*UnwindSafe|StructuralPartialEq) for")


def plain(markup: str) -> str:
    """The text of some markup, on one line."""
    markup = re.sub(r"<summary.*?</summary>", "", markup).replace("<div", " <div")
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
    return text.replace("( ", "(").replace(", )", ")").rstrip(", ")


def items(page: Path, root: Path) -> Iterator[str]:
    """A type's declaration, its own methods, and the traits that it has."""
    markup = page.read_text(encoding="utf-8").split('id="blanket-implementations"')[0]
    name = "::".join([*page.parent.relative_to(root).parts, page.name.split(".")[1]])
    yield from (f"{name}: {plain(found)}" for found in DECLARATION.findall(markup)[:1])
    section = ""
    for level, header, heading in HEADER.findall(markup):
        section = (
            heading if heading.endswith(("implementations", "implementors", "-impls")) else section
        )
        is_own = section == "implementations"
        is_trait = section in ("trait-implementations", "synthetic-implementations")
        is_wanted = (level == "h4" and is_own) or (level == "h3" and is_trait)
        if is_wanted and not UNPROMISED.search(plain(header)):
            yield f"{name}: {plain(header)}"


def main() -> None:
    """Prints the items of every page, in order."""
    root = Path(sys.argv[1])
    # The pages under private modules only redirect, so they list nothing.
    pages = root.rglob("*.*.html")
    print("\n".join(sorted({item for page in pages for item in items(page, root)})))


if __name__ == "__main__":
    main()
