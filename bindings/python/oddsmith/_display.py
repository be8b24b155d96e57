"""An answer's figures, lists and plot as HTML for a notebook."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from ._numbers import Quantity

Row: TypeAlias = dict[str, object]

SHOWN_ROWS = 20
SHOWN_ITEMS = 5
LONGEST_FRACTION = 11


def escaped(text: str) -> str:
    # MathJax would read the text between two dollar signs, which the spans part.
    return html.escape(text).replace("$", "<span>$</span>")


def _shown(value: object) -> str:
    if isinstance(value, Quantity):
        exact = value.exact
        if exact is not None and exact.denominator == 1 and abs(exact) < 10**15:
            return str(exact)
        digits = f"{value.decimal or value.value:.6g}"
        is_short = exact is not None and len(str(value)) <= LONGEST_FRACTION
        return f"{digits}\N{NO-BREAK SPACE}({value})" if is_short else digits
    if isinstance(value, list):
        # A path's steps are known by their tables.
        items = ", ".join(_shown(getattr(it, "table", it)) for it in value[:SHOWN_ITEMS])
        return items + (", ..." if len(value) > SHOWN_ITEMS else "")
    if isinstance(value, Fraction | float):
        return str(value) if isinstance(value, Fraction) else f"{value:.6g}"
    return "" if value is None else str(value)


def table(rows: Iterable[Row]) -> str:
    """The first rows, without the columns that are empty in them."""
    shown = list(islice(rows, SHOWN_ROWS + 1))
    more = "<p><small>These are the first rows.</small></p>" if shown[SHOWN_ROWS:] else ""
    texts = [{name: _shown(it) for name, it in row.items()} for row in shown[:SHOWN_ROWS]]
    names = [name for name in (texts[0] if texts else ()) if any(row[name] for row in texts)]
    names = [name for name in names if not name.endswith("_complete")]
    if not names:
        return ""

    def line(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escaped(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line("td", (row[name] for name in names)) for row in texts)
    return f"<table><thead>{line('th', names)}</thead><tbody>{body}</tbody></table>{more}"


def section(title: str, contents: str, *, is_open: bool) -> str:
    start = "<details open>" if is_open else "<details>"
    return contents and f"{start}<summary>{escaped(title)}</summary>{contents}</details>"


def image(svg: str) -> str:
    # As an image, a plot's styles stay out of the notebook.
    plot = base64.b64encode(svg.encode()).decode()
    return f'<img alt="plot" style="max-width: 100%" src="data:image/svg+xml;base64,{plot}">'
