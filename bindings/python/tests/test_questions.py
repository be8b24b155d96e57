"""Each question gives what the command gives, as Python's own kinds of value."""

import doctest
import inspect
import json
import math
import pickle
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import nbformat
import numpy as np
import oddsmith
import pytest
from conftest import ROOT, Command
from nbclient import NotebookClient
from oddsmith import Report, Table, _options, load
from oddsmith._records import Record, entries


def table(name: str, **scenario: Any) -> Table:  # noqa: ANN401
    return load(f"example:{name}").table(**scenario)


CASES: dict[str, Callable[[], Report]] = {
    "odds example:attack --set crit=35% --buff evasion": lambda: table(
        "attack", set={"crit": "35%"}, buffs=["evasion"]
    ).odds(),
    "odds example:weights --adjust x2=0.5 --adjust x1=1/4": lambda: table(
        "weights", adjust={"x2": 0.5, "x1": Fraction(1, 4)}
    ).odds(),
    "odds example:runescape --why shield_half --paths 1": lambda: table("runescape").odds(
        why="shield_half", paths=1
    ),
    "odds example:star_force --next --at star=17": lambda: table("star_force").odds(
        next=True, at={"star": 17}
    ),
    "wait example:genshin --since five_star=63 --until 'got(featured) >= 1' --within 9": lambda: (
        table("genshin", since={"five_star": 63}).wait("got(featured) >= 1", within=9)
    ),
    "kill example:attack --hp 200 --percentiles 1,99.9": lambda: table("attack").kill(
        hp=200, percentiles=[1, 99.9]
    ),
    "dist example:attack --of damage --rolls 2 --at-least 100": lambda: table("attack").dist(
        "damage", rolls=2, at_least=100
    ),
    "dice 4d6kh3": lambda: oddsmith.dice("4d6kh3"),
    "dice 2d6 (n)d4 --set n=3": lambda: oddsmith.dice("2d6", "(n)d4", set={"n": 3}),
    "sweep example:fishing --stat luck --from 0 --to 10 --steps 2": lambda: table("fishing").sweep(
        "luck", 0, 10, steps=2
    ),
    "sweep example:attack --stat crit --from 0 --to 50% --of mean --hp 99": lambda: table(
        "attack"
    ).sweep("crit", 0, "50%", of="mean", hp=99),
    "tune example:attack --stat crit --from 0 --to 1 --step 1% --for damage=60": lambda: table(
        "attack"
    ).tune("crit", 0, 1, "1%", "damage=60"),
    "roll example:star_force --times 3 --seed 7": lambda: table("star_force").rolls(3, seed=7),
    "roll example:chest --times 99 --seed 7 --tally": lambda: table("chest").rolls(
        99, seed=7, tally=True
    ),
    "roll example:star_force --times 9 --seed 7 --tally": lambda: table("star_force").rolls(
        9, seed=7, tally=True
    ),
    "dist example:pig_alone --of rolls --plan --set goal=6": lambda: load("example:pig_alone").dist(
        "rolls", plan=True, set={"goal": 6}
    ),
    "check example:genshin --pin five_star=0": lambda: load("example:genshin").check(
        pin={"five_star": 0}
    ),
    "diff example:attack example:dota": lambda: load("example:attack").diff(load("example:dota")),
    "diff example:tetris example:genshin": lambda: load("example:tetris").diff(
        load("example:genshin")
    ),
    "duel example:piglet --worth": lambda: load("example:piglet").duel(worth=True),
    "plan example:star_force --worth": lambda: load("example:star_force").plan(worth=True),
    "solve nim@3,4,5 kayles@8 --moves 2": lambda: oddsmith.solve("nim@3,4,5", "kayles@8", moves=2),
    "solve example:ends": lambda: oddsmith.solve("example:ends"),
    "solve knight@4,2 --board 8x8 --stuck loss": lambda: oddsmith.solve(
        "knight@4,2", board=(8, 8), stuck="loss"
    ),
    "map queen --size 4x3 --grundy": lambda: oddsmith.map("queen", size=(4, 3), grundy=True),
    "map example:fibonacci --over n=2..9 --only lose": lambda: oddsmith.map(
        "example:fibonacci", over={"n": range(2, 10)}, only="lose"
    ),
    "map nim --size 5 --tally": lambda: oddsmith.map("nim", size=5, tally=True),
    "map kayles --size 30 --tally --grundy": lambda: oddsmith.map(
        "kayles", size=30, tally=True, grundy=True
    ),
    "map take:1,3 --guess": lambda: oddsmith.map("take:1,3", guess=True),
    "period 0.007 --limit 99": lambda: oddsmith.period("0.007", limit=99),
    "period kayles": lambda: oddsmith.period("kayles"),
    "example": oddsmith.examples,
}


def mistyped(value: object, hint: Any = Any, name: str = "") -> Iterator[str]:  # noqa: ANN401
    """The attributes that are not what their classes declare."""
    kinds = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    # JSON does not tell 50.0 from 50.
    kinds += (int,) if float in kinds else ()
    kind = next((it for it in kinds if it is Any or isinstance(value, get_origin(it) or it)), None)
    if kind is None:
        yield name
    elif isinstance(value, list | dict):
        for item in list(value.values() if isinstance(value, dict) else value)[:3]:
            yield from mistyped(item, (get_args(kind) or [Any])[-1], name)
    elif isinstance(value, Record):
        hints = get_type_hints(type(value))
        for key, each in entries(value):
            yield from mistyped(each, hints.get(key, NoneType), f"{type(value).__name__}.{key}")


@pytest.mark.parametrize("line", CASES)
def test_an_answer_is_the_commands(line: str, command: Command) -> None:
    answer = CASES[line]()
    assert "<td>" in answer._repr_html_()
    assert answer.json() == command(f"{line} --format json")
    assert answer.csv() == command(f"{line} --format csv")
    assert answer.text().splitlines()[:1] == command(line).splitlines()[:1]
    assert list(mistyped(answer)) == []
    assert not answer.to_pandas().empty
    copy = pickle.loads(pickle.dumps(answer))
    assert (copy, str(copy)) == (answer, str(answer))


def test_every_command_has_a_call_and_every_flag_a_keyword(command: Command) -> None:
    shared = [_options.Asking, _options.Playing, _options.Reading]
    everywhere = {"table", *(name for options in shared for name in options.__annotations__)}
    # These are the answer's methods.
    everywhere |= {"format", "lang", "plot", "policy", "output", "help"}
    renamed = {"buff": "buffs", "state": "player", "from": "from_", "for": "for_"}
    names = re.findall(r"^  ([a-z]+)  ", command("--help").partition("Commands:")[2], re.MULTILINE)
    assert len(names) > 15
    for name in set(names) - {"help", "completions", "man"}:
        call = {"roll": "rolls", "play": "turn"}.get(name, name)
        owner = next(it for it in (Table, oddsmith.Rules, oddsmith) if hasattr(it, call))
        flags = re.findall(r"^ +(?:-\w, )?--(?:log-)?([\w-]+)", command(f"help {name}"), re.M)
        keywords = {renamed.get(flag, flag.replace("-", "_")) for flag in flags} - {"second"}
        assert keywords - everywhere <= inspect.signature(getattr(owner, call)).parameters.keys()


def test_a_questions_scenario_adds_to_its_tables() -> None:
    whole = table("attack", set={"crit": "5%", "dodge": "1%"}, buffs=["evasion"]).odds()
    attack = table("attack", set={"crit": "9%", "dodge": "1%"}, buffs=["evasion"])
    assert attack.odds(set={"crit": "5%"}, buffs=["evasion"]) == whole != attack.odds()
    assert "note: " in repr(table("genshin").odds(pin={"five_star": "1%"}))


def test_a_game_is_played_turn_by_turn() -> None:
    turn = oddsmith.turn("nim@1,3", made="1,2")
    assert turn.reply is not None
    assert (turn.outcome, turn.reply.to, len(turn.to_pandas())) == ("win", [[1, 1]], 3)
    scored = oddsmith.turn("example:ends")
    assert scored.score == oddsmith.solve("example:ends").score == Fraction(3)
    assert list(mistyped([turn, scored])) == []


def test_curves_have_their_types() -> None:
    duel = load("example:piglet").duel(along="me.pot")
    plan = load("example:pig_alone").plan(along="pot", set={"goal": 6})
    assert duel.curve is not None
    assert plan.curve is not None
    assert list(mistyped([duel, plan])) == []


def test_a_plot_leaves_its_answer_as_it_was() -> None:
    for answer in (oddsmith.map("queen", size=5), load("example:piglet").duel()):
        before = answer.text(), answer.json()
        assert '<img alt="plot"' in answer._repr_html_()
        assert answer.svg().startswith("<svg")
        assert (answer.text(), answer.json()) == before


def test_plots_pages_and_policies_are_the_commands(command: Command) -> None:
    command("kill example:attack --hp 200 --plot a.svg --title Ogre --unit blows")
    assert table("attack").kill(200, title="Ogre", unit="blows").svg() == Path("a.svg").read_text()
    command("duel example:piglet --plot b.svg --policy b.csv")
    duel = load("example:piglet").duel()
    assert (duel.svg(), duel.policy()) == (Path("b.svg").read_text(), Path("b.csv").read_text())
    command("map queen --size 9 --plot c.png")
    assert oddsmith.map("queen", size=9).png() == Path("c.png").read_bytes()
    page = command("odds example:genshin --format html --lang zh")
    assert table("genshin").odds().html(lang="zh") == page
    assert load("example:chest").export().toml == command("export example:chest")
    assert oddsmith.example("dota") == command("example dota")
    assert oddsmith.judge("2  3 5 5  4 5 5") == "D\nB\n"


def test_a_log_is_audited_from_a_file_or_a_frame(command: Command) -> None:
    attack = table("attack")
    Path("log.csv").write_text("outcome,times\ndodge,500\nhit,500\n")
    audit = attack.audit(Path("log.csv"))
    assert audit.json() == command("audit example:attack log.csv --format json")
    assert audit.flagged
    assert list(mistyped(audit)) == []
    honest = attack.rolls(500, seed=1).to_pandas()[["outcomes"]]
    assert attack.audit(honest, column={"outcome": "outcomes"}).verdict == "fits"


@pytest.mark.parametrize(
    "crit", ["35%", 0.35, Fraction(7, 20), Decimal("3.5E-1"), np.float32(0.35), np.float64(0.35)]
)
def test_every_kind_of_number_is_read_exactly(crit: float) -> None:
    assert table("attack", set={"crit": crit}).odds()["crit"].chance.exact == Fraction(7, 20)
    assert oddsmith.RoundTable([crit, "65%"]).chances[0] == Fraction(7, 20)


def test_a_quantity_has_true_bounds() -> None:
    third = load({"tables": {"t": {"rows": [{"outcome": "a", "chance": "1/3"}]}}}).table().odds()
    chance = third["a"].chance
    assert Fraction(chance.low) < Fraction(1, 3) < Fraction(chance.high)
    assert (float(chance), f"{chance:.1%}", str(chance)) == (1 / 3, "33.3%", "1/3")
    assert chance == Fraction(1, 3)
    assert np.float32(0.3) < chance < third.nothing < np.int64(1)
    assert (int(chance), round(third.nothing), round(chance, 2)) == (0, 1, 0.33)
    bounded = table("box").wait("got(grand) >= 1").rolls[99].by
    assert bounded.low <= Fraction(1, 3) <= bounded.high


def test_long_numbers_come_out_whole() -> None:
    rare = load({"tables": {"t": {"rows": [{"outcome": "a", "chance": "1e-5000"}]}}}).table()
    chance = rare.odds(next=True)["a"].chance
    assert chance.decimal == Decimal("1e-5000")
    assert chance.exact in (None, Fraction(1, 10**5000))
    assert oddsmith.solve("nim@1e30,1").grundy == 10**30 + 1
    wait = load({"tables": {"t": {"rows": [{"outcome": "a", "chance": 1e-20}]}}}).table().odds()
    assert wait["a"].wait is not None
    assert isinstance(wait["a"].wait.p50, int)
    assert wait["a"].wait.p50 == pytest.approx(math.log(2) * 1e20)


def test_frames_hold_floats_or_fractions() -> None:
    odds = table("attack").odds()
    assert list(odds.to_pandas()["wait_p90"]) == [11, 45, 7, 4]
    assert odds.to_pandas()["chance"].dtype == float
    assert sum(odds.to_pandas(exact=True)["chance"]) == 1
    assert odds.to_pandas()["wait_max"].isna().all()
    assert list(table("attack").odds(pin={"hit": 1}).to_pandas()) == list(odds.to_pandas())
    assert list(load("example:weights").check().to_pandas()["name"]) == []
    assert list(oddsmith.dice("d6", "2d6").to_pandas().set_index("formula")["p50"]) == [3, 7]
    assert list(oddsmith.map("nim", size=3, grundy=True).to_pandas()["grundy"]) == [0, 1, 2]
    swept = table("attack").sweep("crit", 0, 1, steps=2).to_pandas()
    assert list(swept["chance(crit)"]) == [0, 0.5, 0.75]


def test_names_stay_text_in_a_notebook() -> None:
    name = "<img src=x onerror=alert(1)>"
    odds = load({"tables": {name: {"rows": [{"outcome": name, "weight": 1}]}}}).table().odds()
    assert "<img src=x" not in odds._repr_html_()
    assert "&lt;img src=x" in odds._repr_html_()
    assert '<img alt="plot"' in odds._repr_html_()


def test_everything_public_has_a_docstring() -> None:
    public = [getattr(oddsmith, name) for name in [*oddsmith.__all__, "map"]]
    public += (it for it in vars(oddsmith.answers).values() if "oddsmith" in str(it))
    for each in filter(callable, public):
        assert each.__doc__, each
        for name, member in inspect.getmembers(each) if inspect.isclass(each) else ():
            is_code = callable(member) or inspect.isdatadescriptor(member)
            if is_code and not name.startswith("_") and not hasattr(OSError, name):
                assert member.__doc__, (each, name)


def test_the_manuals_examples_hold(command: Command) -> None:
    Path("combat.toml").write_text(command("example attack"))
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    text = "".join(blocks) + "\n" + str(oddsmith.__doc__)
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, tried > 20) == (0, True)


def test_the_notebook_runs_and_draws(tmp_path: Path) -> None:
    notebook = nbformat.read(ROOT / "bindings/python/example.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert json.dumps(notebook).count("data:image/svg+xml") >= 3
