"""Numbers on their way in and out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import SupportsFloat, TypeAlias


def fraction(text: str) -> Fraction:
    # `int` refuses text of over 4,300 digits, and `Decimal` does not.
    above, _, below = text.partition("/")
    return Fraction(int(Decimal(above)), int(Decimal(below or 1)))


@dataclass(frozen=True, eq=False)
class Quantity:
    """An exact fraction, or true bounds. `float` gives its value, and it formats as that.

    It is equal to a number if it is exact and that is its fraction, or if the number is a float and
    that is its value. It is ordered by its fraction if it has one, and else by its value.

    Attributes:
        value: The nearest float.
        exact: The fraction, or None where there are only bounds.
        low: A true lower bound.
        high: A true upper bound, or infinity if none is known.
        decimal: Its digits, where a float cannot hold it, and else None.
    """

    value: float
    exact: Fraction | None
    low: float
    high: float
    decimal: Decimal | None = None

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def __str__(self) -> str:
        if self.exact is None:
            return str(self.decimal or self.value)
        above, below = (str(Decimal(part)) for part in self.exact.as_integer_ratio())
        return above if below == "1" else f"{above}/{below}"

    def __repr__(self) -> str:
        if self.exact is None:
            return f"Quantity({self.decimal or self.value}, from {self.low} to {self.high})"
        exact = str(self)
        if len(exact) > 40:
            return f"Quantity({self.decimal or self.value}, exact)"
        return f"Quantity({exact})" if "/" not in exact else f"Quantity({exact} = {self.value:.6g})"

    def _against(self, other: object) -> tuple[Fraction | float, Fraction | float]:
        if isinstance(other, Quantity):
            other = other.value if other.exact is None else other.exact
        if not isinstance(other, int | float | Fraction | Decimal):
            raise TypeError(f"a quantity cannot be compared with {type(other).__name__}")
        own = self.value if self.exact is None or isinstance(other, float) else self.exact
        return own, Fraction(other) if isinstance(other, Decimal) else other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Quantity):
            return (self.exact, self.low, self.high) == (other.exact, other.low, other.high)
        if not isinstance(other, int | float | Fraction | Decimal):
            return NotImplemented
        own, theirs = self._against(other)
        return own == theirs and (self.exact is not None or isinstance(other, float))

    def __hash__(self) -> int:
        return hash(self.value if self.exact is None else self.exact)

    def __lt__(self, other: object) -> bool:
        own, theirs = self._against(other)
        return own < theirs

    def __le__(self, other: object) -> bool:
        own, theirs = self._against(other)
        return own <= theirs

    def __gt__(self, other: object) -> bool:
        own, theirs = self._against(other)
        return own > theirs

    def __ge__(self, other: object) -> bool:
        own, theirs = self._against(other)
        return own >= theirs

    def __bool__(self) -> bool:
        return self.exact != 0


def quantity(json: dict[str, object]) -> Quantity:
    """The quantity that the command's JSON writes so."""
    value, exact, digits = float(str(json["value"])), json.get("exact"), json.get("decimal")
    decimal = Decimal(str(digits)) if digits else None
    if exact is None:
        high = math.inf if json["high"] is None else float(str(json["high"]))
        return Quantity(value, None, float(str(json["low"])), high, decimal)
    ratio = fraction(str(exact))
    low = value if value <= ratio else math.nextafter(value, -math.inf)
    high = value if value >= ratio else math.nextafter(value, math.inf)
    return Quantity(value, ratio, low, high, decimal)


Numeric: TypeAlias = int | float | Fraction | Decimal | str | SupportsFloat
"""A number, or text such as "35%" or "1/128". A float means the decimal that it prints as."""
