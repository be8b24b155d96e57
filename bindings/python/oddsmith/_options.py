"""The options that many calls share. Each is the command's flag of the same name."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

from ._engine import Player
from ._numbers import Numeric

Pairs: TypeAlias = Mapping[str, Numeric] | Iterable[tuple[str, Numeric] | str] | str
"""Names with values: a dict, or in order as pairs or as "NAME=VALUE"."""

Files: TypeAlias = Mapping[str, str | bytes]
"""Files' contents by name, with "/" between folders."""

Path: TypeAlias = str | os.PathLike[str]


class Limits(TypedDict, total=False):
    """The limits on a question's work. `on_progress(stage, done, total)` may raise to stop it."""

    max_states: Numeric
    max_work: Numeric
    max_bytes: Numeric
    max_cells: Numeric
    on_progress: Callable[[str, int, int | None], object]


class Plotting(Limits, total=False):
    """The limits, a plot's title, and what it calls rolls, such as "pulls"."""

    title: str
    unit: str


class Asking(Plotting, total=False):
    """The same, and a scenario and a memory, which are added to a table's own."""

    set: Pairs
    buffs: Iterable[str]
    pin: Pairs
    adjust: Pairs
    at: Pairs
    since: Pairs
    player: Player | str


class Reading(TypedDict, total=False):
    """How to read a sheet."""

    sheet: str
    column: Mapping[str, str] | Iterable[str] | str
    header_row: int
    first_row: int
    mode: Literal["push-off", "weights", "chain", "independent", "bag"]
    out_of: Numeric
    encoding: str
    layout: Literal["long", "wide", "packed", "matrix", "matrix-by-column"]


class Playing(Plotting, total=False):
    """The limits, a game's rules, and where its file comes from if not from the disk."""

    board: int | tuple[int, int]
    stuck: Literal["draw", "loss"]
    misere: bool
    set: Pairs
    files: Files


def is_bool(value: Any) -> bool:  # noqa: ANN401
    """Python's or NumPy's."""
    is_numpys = hasattr(value, "dtype") and value.dtype == bool and value.ndim == 0
    return isinstance(value, bool) or is_numpys


def _plain(value: Any) -> object:  # noqa: ANN401
    """Numbers become text, and dicts lists of pairs, which keep their order."""
    if is_bool(value):
        return bool(value)
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Player):
        return value.save()
    if hasattr(value, "items"):
        value = value.items()
    return [_plain(item) for item in value] if isinstance(value, Iterable) else str(value)


def encoded(options: Mapping[str, object]) -> str:
    return json.dumps({name: _plain(value) for name, value in options.items()})


def as_bytes(contents: str | bytes) -> bytes:
    if not isinstance(contents, str | bytes | bytearray | memoryview):
        raise TypeError(f"a file's contents are text or bytes, not {type(contents).__name__}")
    return contents.encode() if isinstance(contents, str) else bytes(contents)


def supplied(files: Files | None) -> dict[str, bytes] | None:
    return None if files is None else {name: as_bytes(each) for name, each in files.items()}
