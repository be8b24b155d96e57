"""What every answer can do: be written, drawn, shown in a notebook and made a DataFrame."""

from __future__ import annotations

import base64
import contextlib
import html
import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from ._engine import Answer
from ._errors import InvalidError, OddsmithError, made
from ._numbers import Quantity
from ._options import encoded, supplied
from ._records import Record, entries, fill, flattened

if TYPE_CHECKING:
    import pandas

SHOWN_ROWS = 20


class Report(Record):
    """An answer. Its attributes are the keys of the command's JSON, and it prints as its text.

    In a notebook it shows as a table and a plot. A pickle keeps its attributes and its text.
    """

    _answer: Answer | None = None
    _text: str = ""
    _found: bool = False
    _remarks: tuple[str, ...] = ()
    # The attribute that holds its rows.
    _listed: ClassVar[str | None] = None
    # Whether its plot takes no further search.
    _shows_plot: ClassVar[bool] = False

    @property
    def found(self) -> bool:
        """Whether the command would exit with 1: for a finding, a change or a missed target."""
        return self._found

    @property
    def remarks(self) -> tuple[str, ...]:
        """Remarks that are no part of the answer, which the command writes to standard error."""
        return self._remarks

    def _engine(self) -> Answer:
        if self._answer is None:
            raise made(InvalidError, "a pickled answer keeps only its data and text", "ask again")
        return self._answer

    def _written(self, form: str, **options: object) -> str:
        return self._engine().text(form, encoded(options))

    def text(self) -> str:
        """The answer as the command prints it."""
        return self._text or self._written("text")

    def json(self) -> str:
        """The command's JSON."""
        return self._written("json")

    def csv(self) -> str:
        """The command's CSV."""
        return self._written("csv")

    def svg(self) -> str:
        """The command's plot."""
        return self._written("svg")

    def _rows(self) -> Iterator[dict[str, object]]:
        if self._listed is None:
            return iter([dict(flattened(self))])
        return (dict(flattened(item)) for item in getattr(self, self._listed) or ())

    def to_pandas(self, *, exact: bool = False) -> pandas.DataFrame:
        """Its rows as a DataFrame of floats, or with `exact` of fractions where known."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("`to_pandas` needs pandas: pip install pandas") from error

        def cell(value: object) -> object:
            if isinstance(value, Quantity):
                return value.exact if exact and value.exact is not None else value.value
            return float(value) if isinstance(value, Fraction) and not exact else value

        rows = [{name: cell(value) for name, value in row.items()} for row in self._rows()]
        return pandas.DataFrame(rows).dropna(axis="columns", how="all")

    def __repr__(self) -> str:
        return self.text().rstrip("\n")

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_answer": None, "_text": self.text()}

    def _repr_html_(self) -> str:
        figures = {name: it for name, it in entries(self) if not isinstance(it, list | dict)}
        parts = [_table([figures])]
        if self._listed:
            parts.append(_table(list(self._rows())))
        parts += (f"<p><small>{html.escape(remark)}</small></p>" for remark in self.remarks)
        if self._shows_plot:
            with contextlib.suppress(OddsmithError):
                # As an image, a plot's styles stay out of the notebook.
                plot = base64.b64encode(self.svg().encode()).decode()
                parts.append(f'<img alt="plot" src="data:image/svg+xml;base64,{plot}">')
        return f"<div>{''.join(parts)}</div>"


def _shown(value: object) -> str:
    if isinstance(value, Quantity):
        digits = f"{value.decimal or value.value:.6g}"
        is_short = value.exact is not None and "/" in str(value) and len(str(value)) <= 11
        return f"{digits} ({value})" if is_short else digits
    if isinstance(value, list):
        return ", ".join(_shown(getattr(item, "outcome", None) or item) for item in value)
    return "" if value is None else str(value)


def _table(rows: list[dict[str, object]]) -> str:
    shown = rows[:SHOWN_ROWS]
    names = dict.fromkeys(name for row in shown for name in row if row[name] is not None)

    def line(tag: str, cells: Iterator[str]) -> str:
        # MathJax would read the text between two dollar signs, which the spans part.
        texts = (html.escape(cell).replace("$", "<span>$</span>") for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

    body = "".join(line("td", (_shown(row.get(name)) for name in names)) for row in shown)
    more = f"<p>and {len(rows) - len(shown)} more rows</p>" if len(rows) > len(shown) else ""
    return f"<table><thead>{line('th', iter(names))}</thead><tbody>{body}</tbody></table>{more}"


R = TypeVar("R", bound=Report)


def ask(kind: type[R], about: object, command: str, options: Mapping[str, Any]) -> R:
    """Asks a command's question. JSON of several lines is listed under the report's rows."""
    options = dict(options)
    files, on_progress = supplied(options.pop("files", None)), options.pop("on_progress", None)
    report = kind()
    report._answer = Answer(about, command, encoded(options), files, on_progress)
    text, report._found, remarks = report._answer.summary()
    report._remarks = tuple(remarks)
    if command == "dice" and kind._listed == "distributions":
        fill(report, {"distributions": [json.loads(line) for line in text.splitlines()]})
    else:
        fill(report, json.loads(text))
    return report
