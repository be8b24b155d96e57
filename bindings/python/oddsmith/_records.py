"""The command's JSON as objects, whose classes say what each key holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from ._numbers import Quantity, fraction, quantity


class Record:
    """A part of an answer. Its attributes are the keys of the command's JSON.

    A key that is a word of Python's has an underscore after it, as in `from_`.
    """

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in entries(self))
        return f"{type(self).__name__}({shown})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and dict(entries(self)) == dict(entries(other))



def entries(record: Record) -> Iterator[tuple[str, Any]]:
    return ((name, value) for name, value in vars(record).items() if not name.startswith("_"))


@cache
def _hints(kind: type) -> dict[str, Any]:
    return {name: hint for name, hint in get_type_hints(kind).items() if not name.startswith("_")}


def fill(record: Record, json: dict[str, Any]) -> None:
    """Gives a record these keys, and None for each other that its class has."""
    hints = _hints(type(record))
    for key, value in json.items():
        name = f"{key}_" if key in ("from", "for") else key
        setattr(record, name, _revived(value, hints.get(name)))
    vars(record).update((name, None) for name in hints if name not in vars(record))


def _revived(value: Any, hint: Any) -> Any:  # noqa: ANN401
    if not isinstance(value, str | list | dict):
        return value
    if type(None) in get_args(hint):
        hint = get_args(hint)[0]
    inner = get_args(hint)[-1] if get_args(hint) else None
    if isinstance(value, list):
        return [_revived(item, inner) for item in value]
    if isinstance(value, str):
        # A whole number above 2^53 is written as text.
        if hint in (int, int | str) and re.fullmatch(r"-?\d+", value):
            return int(fraction(value))
        return fraction(value) if hint is Fraction else value
    if get_origin(hint) is dict:
        return {name: _revived(each, inner) for name, each in value.items()}
    is_quantity = "value" in value and ("exact" in value or "low" in value)
    if hint is Quantity or (hint is None and is_quantity):
        return quantity(value)
    record = hint() if isinstance(hint, type) and issubclass(hint, Record) else Record()
    fill(record, value)
    return record


def flattened(item: object, prefix: str = "") -> Iterator[tuple[str, object]]:
    """An item of a list as the cells of a row. A record inside it gives `wait_mean` and so on."""
    if not isinstance(item, Record | dict):
        yield prefix.rstrip("_") or "item", item
        return
    for name, value in entries(item) if isinstance(item, Record) else item.items():
        yield from flattened(value, f"{prefix}{name}_")
