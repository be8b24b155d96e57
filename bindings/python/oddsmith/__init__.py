"""Exact odds and replayable rolls for hit, loot and gacha tables; games, duels and plans.

>>> import oddsmith
>>> attack = oddsmith.load("example:attack").table(buffs=["evasion"])
>>> attack.odds()["crit"].chance.exact
Fraction(1, 4)
>>> attack.roll(oddsmith.Player(seed=42)).outcome
'dodge'

Long work releases the GIL, and stops on Ctrl-C.
"""

from . import answers
from ._engine import VERSION as __version__
from ._engine import Hit, Player, Rolled, RoundTable, Stream, judge
from ._errors import (
    FileError,
    InternalError,
    InvalidError,
    LimitError,
    OddsmithError,
    OddsmithWarning,
    Place,
)
from ._numbers import Quantity
from ._questions import dice, example, examples, period, solve, turn
from ._questions import map as map  # It is left out of `*`, where it would hide Python's own.
from ._report import Report
from ._tables import Rules, Table, load, loads

__all__ = [
    "FileError",
    "Hit",
    "InternalError",
    "InvalidError",
    "LimitError",
    "OddsmithError",
    "OddsmithWarning",
    "Place",
    "Player",
    "Quantity",
    "Report",
    "Rolled",
    "RoundTable",
    "Rules",
    "Stream",
    "Table",
    "__version__",
    "answers",
    "dice",
    "example",
    "examples",
    "judge",
    "load",
    "loads",
    "period",
    "solve",
    "turn",
]
