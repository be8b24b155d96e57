"""Exceptions and warnings."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, ClassVar


@dataclass(frozen=True)
class Place:
    """Where something is written: a line and column of a text, or a cell of a sheet, from 1."""

    file: str | None
    line: int
    column: int
    sheet: str | None
    cell: str | None


class OddsmithError(Exception):
    """Every error about oddsmith's input. It prints as the command's message does.

    Attributes:
        kind: "invalid", "limit", "io" or "internal", as its class says too.
        reason: The cause alone.
        cure: What to do about it.
        place: Where the fault is written, if it is anywhere.
        others: Further faults of the same file.
    """

    kind: ClassVar[str]
    reason: str = ""
    cure: str | None = None
    place: Place | None = None
    others: tuple[OddsmithError, ...] = ()


class InvalidError(OddsmithError, ValueError):
    """A file, a formula or an argument is wrong."""

    kind = "invalid"


class LimitError(OddsmithError):
    """The work would pass a limit. The cure says how to raise it or to ask for less."""

    kind = "limit"


class FileError(OddsmithError, OSError):
    """A file cannot be read."""

    kind = "io"


class InternalError(OddsmithError):
    """A fault in oddsmith itself."""

    kind = "internal"


class OddsmithWarning(UserWarning):
    """Something in a sheet or a save was skipped, ignored or inferred."""


def made(kind: type[OddsmithError], reason: str, cure: str) -> OddsmithError:
    error = kind(f"{reason}; {cure}")
    error.reason, error.cure = reason, cure
    return error


def internal(reason: str) -> OddsmithError:
    return made(InternalError, f"oddsmith failed: {reason}", "please report it, with the input")


def from_json(text: str) -> OddsmithError:
    return _described(json.loads(text))


def _described(fault: dict[str, Any]) -> OddsmithError:
    kinds = {kind.kind: kind for kind in (InvalidError, LimitError, FileError)}
    error = kinds.get(fault["kind"], InternalError)(fault["message"])
    error.reason, error.cure = fault["reason"], fault["cure"]
    if fault["place"]:
        error.place = Place(*(fault["place"][field.name] for field in fields(Place)))
    error.others = tuple(map(_described, fault["others"]))
    return error


def warn(notes: Iterable[str], depth: int) -> None:
    """Warns at the line that is `depth` calls above this one."""
    for note in notes:
        warnings.warn(note, OddsmithWarning, stacklevel=depth + 1)
