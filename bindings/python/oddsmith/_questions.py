"""The questions that need no file of tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, overload

from . import answers
from ._engine import Answer
from ._errors import InvalidError, made
from ._numbers import Numeric
from ._options import Limits, Pairs, Playing, Plotting, encoded
from ._report import ask

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def dice(  # type: ignore[overload-overlap]
    formulas: str,
    /,
    *,
    at_least: Numeric | None = None,
    percentiles: Iterable[Numeric] | None = None,
    set: Pairs | None = None,
    **options: Unpack[Plotting],
) -> answers.Distribution: ...
@overload
def dice(
    formulas: str | Iterable[str],
    /,
    *more: str,
    at_least: Numeric | None = None,
    percentiles: Iterable[Numeric] | None = None,
    set: Pairs | None = None,
    **options: Unpack[Plotting],
) -> answers.Distributions: ...
def dice(
    formulas: str | Iterable[str],
    /,
    *more: str,
    at_least: Numeric | None = None,
    percentiles: Iterable[Numeric] | None = None,
    set: Pairs | None = None,
    **options: Unpack[Plotting],
) -> answers.Distribution | answers.Distributions:
    """The distribution of a formula such as "4d6kh3", or of several side by side."""
    listed = [formulas, *more] if isinstance(formulas, str) else [*formulas, *more]
    given = dict(formulas=listed, at_least=at_least, percentiles=percentiles, set=set, **options)
    if isinstance(formulas, str) and not more:
        return ask(answers.Distribution, None, "dice", given)
    several = ask(answers.Distributions, None, "dice", given)
    several._formulas = listed
    return several


def solve(
    *position: str, moves: int | None = None, grundy: bool = False, **options: Unpack[Playing]
) -> answers.Solution:
    """Who wins a position, such as "queen@5,8" or "fib.toml@89", and by which moves.

    Several positions are a sum. `moves` is the most to list, and `grundy` finds the Grundy value
    even if that takes a long search.
    """
    given = dict(position=position, moves=moves, grundy=grundy, **options)
    return ask(answers.Solution, None, "solve", given)


def turn(
    *position: str, made: str | None = None, options: int | None = None, **rules: Unpack[Playing]
) -> answers.Turn:
    """One step of the command `play`: a position's legal moves, and the solver's.

    `made` is a move to make first, as `play` reads one, and `options` the most moves to list.
    """
    return ask(
        answers.Turn, None, "turn", dict(position=position, made=made, options=options, **rules)
    )


def _ends(name: str, values: tuple[int, int] | range | str) -> tuple[int, int] | str:
    if not isinstance(values, range):
        return values
    if values.step != 1:
        raise made(InvalidError, f"the range of `{name}` has a step", "give one without")
    return values.start, values.stop - 1


def map(
    game: str,
    *,
    size: int | tuple[int, int] | None = None,
    over: Mapping[str, tuple[int, int] | range | str] | None = None,
    grundy: bool = False,
    only: Literal["win", "lose", "draw"] | None = None,
    tally: bool = False,
    guess: bool = False,
    **options: Unpack[Playing],
) -> answers.GameMap:
    """Every position of a board or a heap game, or of a file's game `over` ranges of variables.

    A pair, or text such as "2..400", includes both its ends. `tally` counts the positions, and
    `guess` proposes rules.
    """
    if isinstance(over, Mapping):
        over = {name: _ends(name, each) for name, each in over.items()}
    given = dict(game=game, size=size, over=over, grundy=grundy, only=only, tally=tally)
    return ask(answers.GameMap, None, "map", {**given, "guess": guess, **options})


def period(game: str, *, limit: Numeric | None = None, **options: Unpack[Limits]) -> answers.Period:
    """Proves that a heap game's Grundy values repeat, searching heaps up to `limit`."""
    return ask(answers.Period, None, "period", dict(game=game, limit=limit, **options))


def examples() -> answers.Examples:
    """The built-in files."""
    return ask(answers.Examples, None, "example", {})


def example(name: str) -> str:
    """The text of a built-in file."""
    return Answer(None, "example", encoded({"name": name}), None, None).text("text", "{}")
