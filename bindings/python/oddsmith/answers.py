"""The answers about tables, duels, plans and games, and their parts.

Each attribute is the key of that name in the command's JSON, which the manual explains.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal

from ._display import Row, escaped
from ._numbers import Quantity, fraction
from ._records import Record, fill, flattened
from ._report import Report


class WaitSummary(Record):
    """The rolls up to and including the first success. `max` is None without a guarantee."""

    mean: Quantity | None
    p50: int | None
    p90: int | None
    p99: int | None
    max: int | None


class OutcomeOdds(Record):
    """An outcome's long-run chance, its chance on the next roll, its mean count and its wait."""

    outcome: str
    chance: Quantity
    next: Quantity
    expected: Quantity
    wait: WaitSummary | None
    label: str | None


class PushedOff(Record):
    """A row that got less than it asked for, by its outcome or else the table that it rolls."""

    table: str
    row: str
    asked: Quantity | None
    left: Quantity


class PathStep(Record):
    """A row on a path."""

    table: str
    row: int
    outcome: str | None
    chance: Quantity
    count: Quantity
    label: str | None
    table_label: str | None


class Path(Record):
    """Rows of which each rolls the next one's table, and the last gives the outcome."""

    chance: Quantity
    expected: Quantity
    steps: list[PathStep]


class Odds(Report):
    """A table's odds. `odds["crit"]` is one outcome's, and iterating gives them all."""

    _listed = "outcomes"
    table: str
    label: str | None
    outcomes: list[OutcomeOdds]
    nothing: Quantity
    damage: Quantity
    value: Quantity
    pushed_off: list[PushedOff]
    why: str | None
    paths_total: int | None
    paths: list[Path] | None

    def __getitem__(self, outcome: str) -> OutcomeOdds:
        if "_by_name" not in vars(self):
            self._by_name = {each.outcome: each for each in self.outcomes}
        return self._by_name[outcome]

    def __contains__(self, outcome: object) -> bool:
        return any(each.outcome == outcome for each in self.outcomes)

    def __iter__(self) -> Iterator[OutcomeOdds]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.outcomes)

    def html(self, *, lang: Literal["en", "zh"] = "en") -> str:
        """The page for players."""
        return self._written("html", lang=lang)


class Percentile(Record):
    """The least total that is reached with this chance, in percent."""

    percent: float
    at: Quantity | None


def _with_percentiles(figures: Row, percentiles: list[Percentile]) -> Row:
    return figures | {f"p{each.percent}": each.at for each in percentiles}


class WaitPoint(Record):
    """The chance of just so many rolls, and `by` that of so many or fewer."""

    rolls: int
    chance: Quantity
    by: Quantity


class Wait(Report, WaitSummary):
    """The rolls that a goal or a kill takes. `ever` is the chance that it comes at all."""

    _listed, _is_curve = "rolls", True
    table: str
    label: str | None
    ever: Quantity
    within: Quantity | None
    rolls_complete: bool
    rolls: list[WaitPoint]
    percentiles: list[Percentile]

    def _figures(self) -> Row:
        return _with_percentiles(super()._figures(), self.percentiles)


class Total(Record):
    """The chance of just this total, and `by` that of this or less."""

    total: Quantity
    chance: Quantity
    by: Quantity


class DistributionFigures(Record):
    """The distribution of a total. What does not exist or was not asked for is None."""

    mean: Quantity | None
    sd: Quantity | None
    min: Quantity | None
    max: Quantity | None
    percentiles: list[Percentile]
    at_least: Quantity | None
    totals: list[Total]
    totals_complete: bool
    ever: Quantity
    range_width: Quantity | None


class Distribution(Report, DistributionFigures):
    """The distribution of a total, or of a formula with dice."""

    _listed, _is_curve = "totals", True

    def _figures(self) -> Row:
        return _with_percentiles(super()._figures(), self.percentiles)


class Distributions(Report):
    """The distributions of several formulas, which share one plot."""

    _listed = "distributions"
    distributions: list[DistributionFigures]
    _formulas: list[str]

    def _read(self, text: str) -> None:
        fill(self, {"distributions": [json.loads(line) for line in text.splitlines()]})

    def __getitem__(self, index: int) -> DistributionFigures:
        return self.distributions[index]

    def __len__(self) -> int:
        return len(self.distributions)

    def _rows(self) -> Iterator[Row]:
        for formula, each in zip(self._formulas, self.distributions, strict=True):
            figures = {name: it for name, it in flattened(each) if not isinstance(it, list)}
            yield _with_percentiles({"formula": formula, **figures}, each.percentiles)


class Cap(Record):
    """Where an outcome's chance reaches or leaves 0."""

    outcome: str
    at: Quantity
    kind: str
    zero_there: bool | None
    label: str | None


class OutcomeChances(Record):
    """An outcome's long-run chance, its chance on the next roll and its mean count."""

    outcome: str
    chance: Quantity
    next: Quantity
    expected: Quantity
    label: str | None


class SweepPoint(Record):
    """The odds at one value of the stat, or the `figures` asked for, of which `figure` is first."""

    at: Quantity
    outcomes: list[OutcomeChances] | None
    nothing: Quantity | None
    damage: Quantity | None
    value: Quantity | None
    figure: Quantity | None
    figures: list[Quantity | None] | None


class Sweep(Report):
    """The odds, or a figure, as a stat moves. A DataFrame has a column for each chance."""

    _listed = "points"
    table: str | None
    label: str | None
    stat: str
    caps: list[Cap] | None
    caps_complete: bool | None
    doubt: str | None
    of: list[str] | None
    points: list[SweepPoint]

    def _rows(self) -> Iterator[Row]:
        for point in self.points:
            row: Row = {"at": point.at}
            row.update(zip(self.of or (), point.figures or (), strict=True))
            row.update((f"chance({it.outcome})", it.chance) for it in point.outcomes or ())
            if point.outcomes is not None:
                row.update(nothing=point.nothing, damage=point.damage, value=point.value)
            yield row


class TunedPoint(Record):
    """The figure at one value of the stat."""

    at: Quantity
    figure: Quantity


class Tuning(Report):
    """The value whose figure is nearest the target, and the two that the target lies between."""

    _listed = "around"
    stat: str
    at: Quantity | None
    figure: Quantity | None
    around: list[TunedPoint]


class RolledOutcome(Record):
    """One outcome of a listed roll."""

    outcome: str
    count: int
    damage: Quantity
    label: str | None


class ListedRoll(Record):
    """One roll of a list, with the variables after it."""

    roll: int
    outcomes: list[RolledOutcome]
    damage: Quantity
    value: Quantity
    state: dict[str, int] | None


class Rolls(Report):
    """A list of rolls."""

    _listed = "rolls"
    table: str
    label: str | None
    seed: int
    stream: int
    first_draw: int
    rolls: list[ListedRoll]

    def _rows(self) -> Iterator[Row]:
        for roll in self.rolls:
            outcomes = ", ".join(each.outcome for each in roll.outcomes)
            state = {f"state_{name}": value for name, value in (roll.state or {}).items()}
            yield (
                dict(roll=roll.roll, outcomes=outcomes, damage=roll.damage, value=roll.value)
                | state
            )


class Tally(Report):
    """How often each outcome came in so many rolls, and the variables after them."""

    _listed = "counts"
    table: str
    label: str | None
    seed: int
    stream: int
    first_draw: int
    rolls: int
    counts: dict[str, int]
    state: dict[str, int] | None
    labels: dict[str, str] | None

    def _figures(self) -> Row:
        return {"table": self.table, "seed": self.seed, "stream": self.stream, "rolls": self.rolls}

    def _columns(self) -> list[str]:
        return ["outcome", "count"]

    def _rows(self) -> Iterator[Row]:
        return ({"outcome": outcome, "count": count} for outcome, count in self.counts.items())


class Finding(Record):
    """A mistake or a surprise. `accept` says how to accept it."""

    name: str
    table: str | None
    outcome: str | None
    buff: str | None
    message: str
    hint: str
    accept: str
    place: str | None
    file: str | None
    line: int | None
    column: int | None


class Check(Report):
    """A file's findings, and how many more were `allowed`."""

    _listed = "findings"
    findings: list[Finding]
    allowed: int
    notes: list[str]


class Change(Record):
    """A figure that differs between two versions."""

    table: str
    buff: str | None
    outcome: str | None
    measure: str
    old: Quantity | None
    new: Quantity | None
    label: str | None
    table_label: str | None


class Reset(Record):
    """Memory that players' saves lose with the new version."""

    table: str
    outcome: str
    cards: int | None
    message: str


class Diff(Report):
    """What changes between two versions of a file."""

    _listed = "changes"
    changes: list[Change]
    resets: list[Reset]
    notes: list[str]


class Audited(Record):
    """An outcome's count in a log, the count that was expected, and whether it is `off`."""

    outcome: str | None
    observed: int
    expected: float
    off: bool
    label: str | None


class Audit(Report):
    """Whether a log of rolls fits a table."""

    _listed = "outcomes"
    table: str
    label: str | None
    verdict: str
    rolls: int
    chi_square: float
    degrees_of_freedom: int
    p_value: float
    alpha: float
    impossible: int
    outcomes: list[Audited]
    nothing: Audited | None
    reasons: list[str]


class Export(Report):
    """One self-contained TOML file."""

    toml: str

    def _repr_html_(self) -> str:
        return f"<pre>{escaped(self.toml)}</pre>"


class ActionScore(Record):
    """The score after taking an action first, and playing best from then on."""

    action: str
    score: Quantity | None
    best: bool


class Worth(Record):
    """The score `without` an action, and what that loses."""

    side: str | None
    action: str
    without: Quantity | None
    worth: Quantity | None


class CurvePoint(Record):
    """The score from one starting value."""

    at: float
    score: Quantity | None
    actions: list[ActionScore]


class Curve(Record):
    """The score as a variable's start moves, which `along` asks for."""

    variable: str
    points: list[CurvePoint]


class BestPlay(Report):
    """What duels and plans share."""

    _listed = "actions"
    score: Quantity
    states: int
    actions: list[ActionScore]
    worth: list[Worth] | None
    curve: Curve | None

    def policy(self) -> str:
        """The best action in each state, as CSV."""
        return self._written("policy")


class Duel(BestPlay):
    """Best play in a duel. The chances are the first side's."""

    sides: list[str]
    win: Quantity
    draw: Quantity
    lose: Quantity


class PolicyRule(Record):
    """When to take an action. `when` is None for all other states."""

    action: str
    when: str | None
    states: int


class Plan(BestPlay):
    """One player's best choices, with a few rules that sum them up."""

    goal: str
    total: str
    until: str
    rules: list[PolicyRule]
    rules_exact: bool


class Solution(Report):
    """Who wins a position. `moves` are the positions to move to, and `names` those moves' names."""

    _listed = "moves"
    position: str
    outcome: str
    grundy: int | None
    moves: list[str]
    more_moves: bool
    reason: str
    names: list[str]
    score: Fraction | None

    def _columns(self) -> list[str]:
        return ["name", "move"]

    def _rows(self) -> Iterator[Row]:
        return ({"name": it[0], "move": it[1]} for it in zip(self.names, self.moves, strict=True))


class Standing(Record):
    """A position, and how it ends for the player to move."""

    position: str
    outcome: str
    grundy: int | None
    score: Fraction | None


class Move(Standing):
    """A legal move, and where it leaves the opponent. `to` takes the place of a sum's `part`."""

    name: str
    part: int
    to: list[list[int]]
    gain: Fraction


class Made(Record):
    """The move that was made, and what it gained."""

    name: str
    gain: Fraction


class PartVariable(Record):
    """A variable of a game from a file."""

    name: str
    is_list: bool
    values: list[int]


class PartStat(Record):
    """A stat of a game from a file."""

    name: str
    value: Fraction


class Part(Record):
    """One game of a sum. Its `kind` is "piece", "heaps" or "file"."""

    game: str
    kind: str
    at: list[int]
    variables: list[PartVariable]
    stats: list[PartStat]


class Turn(Report, Standing):
    """A position with its legal moves. The solver's is `reply`, or None when the game is over."""

    _listed = "options"
    reason: str
    made: Made | None
    parts: list[Part]
    options: list[Move]
    more_options: bool
    reply: Move | None


class Guess(Record):
    """A formula that fits a map, and how many positions it was `checked` on."""

    rule: str
    proved: bool
    checked: int
    reason: str | None


class Range(Record):
    """The values of a column on which rules were checked."""

    column: str
    from_: int
    to: int


class GameMap(Report):
    """A map's `cells`; with `tally`, their counts; and with `guess`, the rules that fit them."""

    _listed, _is_curve = "cells", True
    game: str | None
    cells: list[dict[str, Any]] | None
    win: int | None
    lose: int | None
    draw: int | None
    grundy: dict[int, int] | None
    guesses: list[Guess] | None
    draws: list[Guess] | None
    ranges: list[Range] | None

    def png(self) -> bytes:
        """The map as a PNG file."""
        return self._engine().png()

    def _read(self, text: str) -> None:
        super()._read(text)
        # A variable may have either name, and is then a number already.
        for name, read in (("grundy", int), ("score", fraction)):
            if self.cells and isinstance(self.cells[0].get(name), str):
                for cell in self.cells:
                    cell[name] = read(cell[name])

    def _figures(self) -> Row:
        return {"game": self.game, "win": self.win, "lose": self.lose, "draw": self.draw}

    def _columns(self) -> list[str]:
        return ["outcome"] if self.guesses is None else [name for name, _ in flattened(None, Guess)]

    def _rows(self) -> Iterator[Row]:
        if self.grundy is not None:
            return ({"grundy": value, "count": count} for value, count in self.grundy.items())
        if self.win is not None:
            return iter([{"win": self.win, "lose": self.lose, "draw": self.draw}])
        return (dict(flattened(item)) for item in self.cells or self.guesses or ())


class Period(Report):
    """Whether a heap game's Grundy values are proved to repeat, from where and how often."""

    game: str
    proved: bool
    preperiod: int | None
    period: int | None
    searched: int
    reason: str


class Example(Record):
    """A built-in file."""

    name: str
    about: str


class Examples(Report):
    """The built-in files, which `load` takes as "example:NAME"."""

    _listed = "examples"
    examples: list[Example]
