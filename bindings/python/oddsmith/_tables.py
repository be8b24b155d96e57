"""Files, their tables, and the questions about them."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, overload

from . import answers
from ._engine import Player, Roller, Source
from ._errors import FileError, made, warn
from ._numbers import Numeric
from ._options import Asking, Files, Pairs, Path, Reading, as_bytes, encoded, supplied
from ._report import ask
from ._sources import as_csv, as_toml, is_frame

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


class Figures:
    """The questions that a table answers, and a whole file too, for its duel or its plan."""

    def _about(self) -> object:
        return self

    def dist(
        self,
        of: str,
        *,
        rolls: Numeric | None = None,
        until: str | None = None,
        at_least: Numeric | None = None,
        percentiles: Iterable[Numeric] | None = None,
        plan: bool = False,
        **options: Unpack[Asking],
    ) -> answers.Distribution:
        """The distribution of a total, such as "value" or "got(gold)".

        It is taken after so many `rolls`, or when the goal `until` is reached, or with `plan` under
        the best policy of the file's plan.
        """
        given = dict(of=of, rolls=rolls, until=until, at_least=at_least, percentiles=percentiles)
        return ask(answers.Distribution, self._about(), "dist", {**given, "plan": plan, **options})

    def sweep(
        self,
        stat: str,
        from_: Numeric,
        to: Numeric,
        *,
        steps: int | None = None,
        of: str | Iterable[str] | None = None,
        until: str | None = None,
        hp: Numeric | None = None,
        next: bool = False,
        **options: Unpack[Asking],
    ) -> answers.Sweep:
        """The odds as a stat moves, or `of` a figure such as "chance(crit)", "p90" or "score"."""
        given = dict(stat=stat, from_=from_, to=to, steps=steps, of=of, until=until, hp=hp)
        return ask(answers.Sweep, self._about(), "sweep", {**given, "next": next, **options})

    def tune(
        self,
        stat: str,
        from_: Numeric,
        to: Numeric,
        step: Numeric,
        for_: str,
        *,
        until: str | None = None,
        hp: Numeric | None = None,
        next: bool = False,
        **options: Unpack[Asking],
    ) -> answers.Tuning:
        """The value of a stat, on a grid of `step`, that gives a figure: "chance(crit) = 25%"."""
        given = dict(stat=stat, from_=from_, to=to, step=step, for_=for_, until=until, hp=hp)
        return ask(answers.Tuning, self._about(), "tune", {**given, "next": next, **options})


class Table(Roller, Figures):
    """One table in a scenario, to roll and to ask about. `Rules.table` gives one."""

    _rules: Rules
    _options: str

    @property
    def outcomes(self) -> list[str]:
        """The names of all the file's outcomes, which a batch of rolls holds indices into."""
        return self._rules.outcomes

    def odds(
        self,
        *,
        why: str | None = None,
        paths: int | None = None,
        next: bool = False,
        **options: Unpack[Asking],
    ) -> answers.Odds:
        """Each outcome's chance, mean count and wait.

        `why` adds the likeliest `paths` to an outcome. `next` gives only the coming roll.
        """
        return ask(answers.Odds, self, "odds", dict(why=why, paths=paths, next=next, **options))

    def wait(
        self,
        until: str,
        *,
        within: Numeric | None = None,
        percentiles: Iterable[Numeric] | None = None,
        **options: Unpack[Asking],
    ) -> answers.Wait:
        """How many rolls a goal takes, such as "got(featured) >= 7"."""
        given = dict(until=until, within=within, percentiles=percentiles)
        return ask(answers.Wait, self, "wait", {**given, **options})

    def kill(
        self,
        hp: Numeric,
        *,
        within: Numeric | None = None,
        percentiles: Iterable[Numeric] | None = None,
        **options: Unpack[Asking],
    ) -> answers.Wait:
        """How many swings it takes to deal `hp` damage."""
        given = dict(hp=hp, within=within, percentiles=percentiles)
        return ask(answers.Wait, self, "kill", {**given, **options})

    def audit(
        self,
        log: Path | bytes | pandas.DataFrame,
        *,
        alpha: Numeric | None = None,
        rolls: Numeric | None = None,
        sheet: str | None = None,
        column: Mapping[str, str] | None = None,
        header_row: int | None = None,
        first_row: int | None = None,
        encoding: str | None = None,
        **options: Unpack[Asking],
    ) -> answers.Audit:
        """Whether a log of real rolls fits. `alpha` is the share of honest logs that may not."""
        name = os.fspath(log) if isinstance(log, str | os.PathLike) else None
        if name is not None:
            try:
                with open(name, "rb") as file:
                    log = file.read()
            except OSError as error:
                reason = f"cannot read `{name}`: {error.strerror}"
                raise made(FileError, reason, "check the path") from None
        if not (isinstance(log, bytes) or is_frame(log)):
            raise TypeError(f"a log is a path, bytes or a DataFrame, not {type(log).__name__}")
        about = (self, log if isinstance(log, bytes) else as_csv(log).encode())
        given = dict(name=name, alpha=alpha, rolls=rolls, sheet=sheet, encoding=encoding)
        reading = dict(column=column, header_row=header_row, first_row=first_row)
        return ask(answers.Audit, about, "audit", {**given, **reading, **options})

    @overload
    def rolls(
        self,
        times: Numeric = 1,
        *,
        seed: int | None = None,
        stream: int | None = None,
        tally: Literal[False] = False,
        **options: Unpack[Asking],
    ) -> answers.Rolls: ...
    @overload
    def rolls(
        self,
        times: Numeric = 1,
        *,
        seed: int | None = None,
        stream: int | None = None,
        tally: Literal[True],
        **options: Unpack[Asking],
    ) -> answers.Tally: ...
    def rolls(
        self,
        times: Numeric = 1,
        *,
        seed: int | None = None,
        stream: int | None = None,
        tally: bool = False,
        **options: Unpack[Asking],
    ) -> answers.Rolls | answers.Tally:
        """The command `roll`: a report of rolls from a seed, or from a player, who is only read."""
        given = dict(times=times, seed=seed, stream=stream, tally=tally, **options)
        given["random_seed"] = secrets.randbits(64)
        if tally:
            return ask(answers.Tally, self, "roll", given)
        return ask(answers.Rolls, self, "roll", given)

    def __reduce__(self) -> tuple[object, ...]:
        return _table, (self._rules, self._options)

    def __repr__(self) -> str:
        return f"<oddsmith.Table {self.name!r}>"


def _table(rules: Rules, options: str) -> Table:
    table = Table(rules._source, options)
    table._rules, table._options = rules, options
    return table


class Rules(Figures):
    """A file that has been read and checked, with all that it includes. `load` gives one.

    Its pickle holds its export, and so do those of its tables.
    """

    _source: Source

    def _about(self) -> object:
        return self._source

    @property
    def notes(self) -> list[str]:
        """How sheets were read: what was skipped, ignored or inferred. Each is a warning too."""
        return self._source.notes()

    @property
    def tables(self) -> list[str]:
        """The tables' names, in file order."""
        return self._source.names("tables")

    @property
    def stats(self) -> list[str]:
        """The stats' names, and then those of the lists' items, such as "up[12]"."""
        return self._source.names("stats")

    @property
    def buffs(self) -> list[str]:
        """The buffs' names."""
        return self._source.names("buffs")

    @property
    def variables(self) -> list[str]:
        """The names of the state's variables."""
        return self._source.names("variables")

    @property
    def outcomes(self) -> list[str]:
        """Every outcome's name, once."""
        return self._source.names("outcomes")

    def table(
        self,
        name: str | None = None,
        *,
        set: Pairs | None = None,
        buffs: Iterable[str] | None = None,
        pin: Pairs | None = None,
        adjust: Pairs | None = None,
        at: Pairs | None = None,
        since: Pairs | None = None,
        player: Player | str | None = None,
    ) -> Table:
        """A table, or the file's first, with new bases for stats, buffs on, and final chances.

        `at`, `since` and a `player` or a save give the memory that its questions start from.
        """
        scenario = dict(table=name, set=set, buffs=buffs, pin=pin, adjust=adjust)
        return _table(self, encoded({**scenario, "at": at, "since": since, "player": player}))

    def check(
        self,
        *,
        allow: Iterable[str] | None = None,
        table: str | None = None,
        **options: Unpack[Asking],
    ) -> answers.Check:
        """Mistakes and surprises, except the findings whose names are in `allow`."""
        return ask(answers.Check, self._source, "check", dict(allow=allow, table=table, **options))

    def diff(
        self, new: Rules, *, table: str | None = None, **options: Unpack[Asking]
    ) -> answers.Diff:
        """What changes from these rules to `new` ones."""
        if not isinstance(new, Rules):
            raise TypeError(f"`diff` takes the rules that `load` gives, not {type(new).__name__}")
        return ask(answers.Diff, (self._source, new._source), "diff", dict(table=table, **options))

    def export(self) -> answers.Export:
        """One self-contained TOML file, with sheets and includes folded in."""
        return ask(answers.Export, self._source, "export", {})

    def duel(
        self,
        *,
        worth: bool = False,
        exact: bool = False,
        along: str | None = None,
        **options: Unpack[Asking],
    ) -> answers.Duel:
        """Best play in the file's duel.

        `worth` adds what each action is worth, `exact` gives fractions even if they take minutes,
        and `along` is the starting value that the plot varies.
        """
        given = dict(worth=worth, exact=exact, along=along, **options)
        return ask(answers.Duel, self._source, "duel", given)

    def plan(
        self,
        *,
        worth: bool = False,
        exact: bool = False,
        along: str | None = None,
        **options: Unpack[Asking],
    ) -> answers.Plan:
        """The best choices in the file's plan. The options are those of `duel`."""
        given = dict(worth=worth, exact=exact, along=along, **options)
        return ask(answers.Plan, self._source, "plan", given)

    def __reduce__(self) -> tuple[object, ...]:
        return loads, (self.export().toml,)

    def __repr__(self) -> str:
        tables = self.tables
        shown = ", ".join(map(repr, tables[:5])) + (", ..." if len(tables) > 5 else "")
        return f"<oddsmith.Rules with the tables [{shown}]>"


def _rules(
    name: str, contents: bytes | None, files: Files | None, options: dict[str, Any]
) -> Rules:
    rules = Rules()
    rules._source = Source(name, contents, encoded(options), supplied(files))
    warn(rules.notes, 3)
    return rules


def load(
    source: Path | Mapping[str, Any] | pandas.DataFrame,
    *,
    table: str | None = None,
    files: Files | None = None,
    **options: Unpack[Reading],
) -> Rules:
    """Loads any file that the command reads, "example:NAME", a dict or a DataFrame.

    A dict has the keys of a TOML file, and a DataFrame the columns of a sheet. `table` says that
    only that one will be used, so that a fault in another table of a sheet does no harm. With
    `files`, the file and its includes come from there and not from the disk. A dict's includes
    come only from `files`.
    """
    given = dict(table=table, **options)
    if isinstance(source, str | os.PathLike):
        return _rules(os.fsdecode(source), None, files, given)
    if isinstance(source, Mapping):
        return _rules("dict.toml", as_toml(source).encode(), files, given)
    if is_frame(source):
        return _rules("frame.csv", as_csv(source).encode(), files, given)
    raise TypeError(f"`load` takes a path, a dict or a DataFrame, not {type(source).__name__}")


def loads(
    text: str | bytes,
    *,
    name: str = "rules.toml",
    table: str | None = None,
    files: Files | None = None,
    **options: Unpack[Reading],
) -> Rules:
    """Loads a file's contents. The ending of `name` tells their format.

    It never reads the disk: includes come from `files`.
    """
    return _rules(name, as_bytes(text), files, dict(table=table, **options))
