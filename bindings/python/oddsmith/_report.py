"""What every answer can do: be written, drawn, shown in a notebook and made a DataFrame."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, get_args

from ._display import Row, escaped, image, section, table
from ._engine import Answer
from ._errors import InvalidError, OddsmithError, made
from ._numbers import Quantity
from ._options import encoded, supplied
from ._records import Record, entries, fill, flattened, hints

if TYPE_CHECKING:
    import pandas


class Report(Record):
    """An answer. Its attributes are the keys of the command's JSON, and it prints as its text.

    In a notebook it shows as tables and a plot. A pickle keeps its attributes and its text.
    """

    _answer: Answer | None = None
    _text: str = ""
    _flagged: bool = False
    _remarks: tuple[str, ...] = ()
    # The remarks that its text does not make.
    _notes: tuple[str, ...] = ()
    # The attribute that holds its rows.
    _listed: ClassVar[str] = ""
    # Whether its rows are the points of its plot, which says more at a glance.
    _is_curve: ClassVar[bool] = False

    @property
    def flagged(self) -> bool:
        """Whether the command would exit with 1: for a finding, a change or a missed target."""
        return self._flagged

    @property
    def remarks(self) -> tuple[str, ...]:
        """Remarks that are no part of the answer, which the command writes to standard error."""
        return self._remarks

    def _read(self, text: str) -> None:
        fill(self, json.loads(text))

    def _engine(self) -> Answer:
        if self._answer is None:
            raise made(InvalidError, "a copied answer keeps only its data and text", "ask again")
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

    def _figures(self) -> Row:
        """All but its lists."""
        return {name: it for name, it in flattened(self) if not isinstance(it, list)}

    def _rows(self) -> Iterator[Row]:
        if not self._listed:
            return iter([self._figures()])
        return (dict(flattened(item)) for item in getattr(self, self._listed) or ())

    def _columns(self) -> list[str]:
        """Those of a DataFrame without rows."""
        item = get_args(hints(type(self))[self._listed])[0]
        return [name for name, _ in flattened(None, item) if name]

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
        frame = pandas.DataFrame(rows, columns=None if rows else self._columns())
        labels = [name for name in ("label", "table_label") if name in frame]
        return frame.drop(columns=[name for name in labels if frame[name].isna().all()])

    def __str__(self) -> str:
        return self.text().rstrip("\n")

    def __repr__(self) -> str:
        return "\n".join([str(self), *(f"note: {note}" for note in self._notes)])

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_answer": None, "_text": self.text()}

    def _repr_html_(self) -> str:
        rows = table(self._rows()) if self._listed else ""
        parts = [table([self._figures()]), "" if self._is_curve else rows]
        parts += (f"<p><small>{escaped(remark)}</small></p>" for remark in self.remarks)
        # Not every answer has a plot.
        with contextlib.suppress(OddsmithError):
            parts.append(image(self._written("sketch")))
        if self._is_curve:
            parts.append(section(self._listed, rows, is_open=False))
        for name, items in entries(self):
            if isinstance(items, list) and name not in (self._listed, "percentiles", "names", "of"):
                cells = (
                    dict(flattened(it)) if isinstance(it, Record) else {"": it} for it in items
                )
                parts.append(section(name, table(cells), is_open=name != "sides"))
        return f"<div>{''.join(parts)}</div>"


R = TypeVar("R", bound=Report)


def ask(kind: type[R], about: object, command: str, options: Mapping[str, Any]) -> R:
    """Asks a command's question."""
    options = dict(options)
    files, on_progress = supplied(options.pop("files", None)), options.pop("on_progress", None)
    report = kind()
    report._answer = Answer(about, command, encoded(options), files, on_progress)
    notes, text, report._flagged, remarks = report._answer.summary()
    report._notes, report._remarks = tuple(notes), tuple(remarks)
    report._read(text)
    return report
