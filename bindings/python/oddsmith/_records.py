"""The command's JSON as objects, whose classes say what each key holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias, get_args, get_origin, get_type_hints

from ._numbers import Quantity, fraction, quantity

Reader: TypeAlias = Callable[[Any], Any]
_KEYWORDS = {"from": "from_", "for": "for_"}
_HINTS: dict[type, dict[str, Any]] = {}
_READERS: dict[type, dict[str, Reader | None]] = {}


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


def hints(kind: type) -> dict[str, Any]:
    """What each attribute of a record holds, unless it is None."""
    if kind not in _HINTS:
        _HINTS[kind] = {
            name: get_args(hint)[0] if type(None) in get_args(hint) else hint
            for name, hint in get_type_hints(kind).items()
            if not name.startswith("_")
        }
    return _HINTS[kind]


def is_record(hint: object) -> bool:
    return get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, Record)


def fill(record: Record, json: dict[str, Any]) -> Record:
    """Gives a record these keys, and None for each other that its class has."""
    readers, attributes = _readers(type(record)), vars(record)
    for key, value in json.items():
        name = _KEYWORDS.get(key, key)
        read = readers.get(name)
        attributes[name] = value if read is None or value is None else read(value)
    for name in readers:
        attributes.setdefault(name, None)
    return record


def _readers(kind: type) -> dict[str, Reader | None]:
    if kind not in _READERS:
        _READERS[kind] = {name: _reader(hint) for name, hint in hints(kind).items()}
    return _READERS[kind]


def _reader(hint: Any) -> Reader | None:  # noqa: ANN401
    """What turns JSON into this type, unless it is that already."""
    if type(None) in get_args(hint):
        read = _reader(get_args(hint)[0])
        return read and (lambda value: None if value is None else read(value))
    if get_origin(hint) is list:
        item = _reader(get_args(hint)[0])
        return item and (lambda values: list(map(item, values)))
    if get_origin(hint) is dict:
        key, each = map(_reader, get_args(hint))
        return each and (lambda values: {(key or str)(k): each(it) for k, it in values.items()})
    if is_record(hint):
        return lambda value: fill(hint(), value)
    readers: dict[object, Reader] = {Quantity: quantity, Fraction: fraction, int: _whole}
    return readers.get(hint)


def _whole(value: int | str) -> int:
    # One that may pass 2^53 is written as text.
    return int(fraction(value)) if isinstance(value, str) else value


def flattened(item: object, hint: Any = None, prefix: str = "") -> Iterator[tuple[str, object]]:  # noqa: ANN401
    """An item as the cells of a row. A record in it gives `wait_mean` and so on, even if None."""
    kind = type(item) if isinstance(item, Record) else hint
    if isinstance(item, dict):
        yield from ((f"{prefix}{name}", value) for name, value in item.items())
    elif is_record(kind):
        for name, inner in hints(kind).items():
            yield from flattened(getattr(item, name, None), inner, f"{prefix}{name}_")
    else:
        yield prefix.removesuffix("_"), item
