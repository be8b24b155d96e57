"""Numbers on their way in and out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, SupportsFloat, TypeAlias

# The lowest limit that a program can set on the digits that `int` reads.
SAFE_DIGITS = 640


def fraction(text: str) -> Fraction:
    above, _, below = text.partition("/")
    # `int` refuses long text, and `Decimal` does not.
    if len(text) > SAFE_DIGITS:
        return Fraction(int(Decimal(above)), int(Decimal(below or 1)))
    return Fraction(int(above), int(below or 1))


@dataclass(frozen=True, eq=False)
class Quantity:
    """An exact fraction, or true bounds. `float` gives its value, and it formats as that.

    It is equal to a number if it is exact and that is its fraction, or if the number is a float and
    that is its value. It is ordered, rounded and hashed as its fraction if it has one, and else as
    its value. It has no arithmetic, which would lose its bounds: choose `exact` or `value`.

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

    def __int__(self) -> int:
        return int(self.value if self.exact is None else self.exact)

    def __round__(self, digits: int | None = None) -> float:
        number = Fraction(self.value) if self.exact is None else self.exact
        return round(number) if digits is None else float(round(number, digits))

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
        # NumPy's numbers are not Python's own.
        if isinstance(other, Real) and not isinstance(other, Fraction):
            other = int(other) if isinstance(other, Integral) else float(str(other))
        if not isinstance(other, int | float | Fraction | Decimal):
            raise TypeError(f"a quantity cannot be compared with {type(other).__name__}")
        own = self.value if self.exact is None or isinstance(other, float) else self.exact
        return own, Fraction(other) if isinstance(other, Decimal) else other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Quantity):
            return (self.exact, self.low, self.high) == (other.exact, other.low, other.high)
        if not isinstance(other, Real | Decimal):
            return NotImplemented
        own, theirs = self._against(other)
        return own == theirs and (self.exact is not None or isinstance(theirs, float))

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


def quantity(json: dict[str, Any]) -> Quantity:
    """The quantity that the command's JSON writes so."""
    value, exact, digits = float(json["value"]), json.get("exact"), json.get("decimal")
    decimal = Decimal(digits) if digits else None
    if exact is None:
        high = math.inf if json["high"] is None else float(json["high"])
        return Quantity(value, None, float(json["low"]), high, decimal)
    ratio, (above, below) = fraction(exact), value.as_integer_ratio()
    excess = above * ratio.denominator - ratio.numerator * below
    low = value if excess <= 0 else math.nextafter(value, -math.inf)
    high = value if excess >= 0 else math.nextafter(value, math.inf)
    return Quantity(value, ratio, low, high, decimal)


Numeric: TypeAlias = int | float | Fraction | Decimal | str | SupportsFloat
"""A number, or text such as "35%" or "1/128". A float means the decimal that it prints as."""
