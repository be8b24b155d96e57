"""Dicts and DataFrames, written as the files that they stand for."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from numbers import Integral, Number
from typing import Any

from ._errors import InvalidError, made
from ._numbers import Quantity
from ._options import is_bool

DEEPEST = 32


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "itertuples")


def _quoted(text: object) -> str:
    # TOML's strings are JSON's, except that they may not hold DEL.
    return json.dumps(str(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def _value(value: Any, path: str, depth: int = 0) -> str:  # noqa: ANN401
    if depth > DEEPEST:
        raise made(InvalidError, f"`{path}` is nested too deeply", "see if it holds itself")
    if is_bool(value):
        return str(value).lower()
    if isinstance(value, Integral) and abs(int(value)) < 2**63:
        return str(int(value))
    if isinstance(value, str | Number | Quantity):
        return _quoted(value)
    if is_frame(value):
        names = [str(name) for name in value.columns]
        value = [
            {name: cell for name, cell in zip(names, row, strict=True) if cell != ""}
            for row in _cells(value)
        ]
    if hasattr(value, "items"):
        given = ((key, each) for key, each in value.items() if each is not None)
        pairs = (f"{_quoted(key)} = {_value(it, f'{path}.{key}', depth + 1)}" for key, it in given)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        # An item a line, so that an error quotes only its own row.
        items = (_value(item, f"{path}[{at}]", depth + 1) for at, item in enumerate(value))
        return "[\n" + "".join(f"  {item},\n" for item in items) + "]"
    reason = f"`{path}` is {type(value).__name__}"
    raise made(InvalidError, reason, "give a number, text, a list or a dict")


def as_toml(rules: Mapping[str, object]) -> str:
    given = ((key, value) for key, value in rules.items() if value is not None)
    return "".join(f"{_quoted(key)} = {_value(value, key)}\n" for key, value in given)


def _cells(frame: Any) -> Iterable[list[str]]:  # noqa: ANN401
    def cell(value: object, is_missing: bool) -> str:
        text = "" if is_missing else str(value)
        if isinstance(value, str):
            return text
        # One missing cell makes floats of a column of ids, and 1.125 might be read as 1,125.
        return text + "0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text.removesuffix(".0")

    # Whole rows would widen a 32-bit float, and so give it other digits.
    columns = [frame.iloc[:, at] for at in range(len(frame.columns))]
    texts = [map(cell, column.array, column.isna()) for column in columns]
    return map(list, zip(*texts, strict=True))


def as_csv(frame: Any) -> str:  # noqa: ANN401
    """An index counts as a column if it has a name, or holds text."""
    if any(frame.index.names) or frame.index.inferred_type == "string":
        frame = frame.reset_index(names=[name or "name" for name in frame.index.names])
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(frame.columns)
    writer.writerows(_cells(frame))
    return out.getvalue()
