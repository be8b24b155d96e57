"""Where rules come from, what bad input gives, and stopping long work."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import oddsmith
import pandas as pd
import pytest
from oddsmith import InvalidError, OddsmithError, Player, RoundTable, Stream, load, loads

ATTACK = load("example:attack").table()


def chances(rules: oddsmith.Rules) -> dict[str, Fraction | None]:
    return {each.outcome: each.chance.exact for each in rules.table().odds()}


def test_includes_come_from_the_disk_or_from_files(tmp_path: Path) -> None:
    files = {"loot/main.toml": 'include = ["gems.csv"]', "loot/gems.csv": "item,weight\n剑,1\nb,3"}
    (tmp_path / "loot").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    expected = {"剑": Fraction(1, 4), "b": Fraction(3, 4)}
    assert chances(load(tmp_path / "loot/main.toml")) == expected
    assert chances(load("loot/main.toml", files=files)) == expected
    assert chances(loads(files["loot/gems.csv"].encode(), name="gems.csv")) == expected
    with pytest.raises(oddsmith.FileError, match="was not supplied"):
        loads(files["loot/main.toml"], name=str(tmp_path / "loot/main.toml"))


def test_a_dict_has_the_keys_of_a_file() -> None:
    odd = 'a "b" \\ \x7f 🗡'
    rows = [
        {"outcome": odd, "chance": "up[12]", "when": None},
        {"outcome": "b", "chance": Decimal("0.25")},
        {"outcome": "c", "chance": np.float32(0.1), "count": np.int64(2)},
    ]
    rules = load({"stats": {"up": {12: Fraction(1, 3)}}, "tables": {"t": {"rows": rows}}})
    assert chances(rules) == {odd: Fraction(1, 3), "b": Fraction(1, 4), "c": Fraction(1, 10)}
    frame = pd.DataFrame({"outcome": ["a", "b"], "weight": [1, 2], "damage": [None, "d6"]})
    assert load({"tables": {"t": {"rows": frame}}}).table().odds().damage == Fraction(7, 3)


def test_a_frame_has_the_columns_of_a_sheet() -> None:
    rates = np.array([0.1, 0.2, 0.7], dtype=np.float32)
    frame = pd.DataFrame({"id": [1001, 1002, None], "chance": rates, "then": [None, None, "b"]})
    frame = pd.concat([frame.assign(table="a"), frame[:1].assign(table="b")])
    assert chances(load(frame, out_of=1)) == {"1001": Fraction(17, 100), "1002": Fraction(1, 5)}
    indexed = pd.DataFrame({"w": [1.125, 3.375]}, index=['a,"b"', "c"])
    assert chances(load(indexed, column={"weight": "w"}))['a,"b"'] == Fraction(1, 4)
    with pytest.warns(oddsmith.OddsmithWarning, match="colour") as warned:
        load(pd.DataFrame({"item": ["a"], "weight": [1], "colour": ["red"]}))
    assert warned[0].filename == __file__


def test_an_error_has_its_kind_place_and_cure() -> None:
    with pytest.raises(InvalidError) as raised:
        loads('stats.dodge = 0.1\ntables.t.rows = [{ outcome = "a", chance = "ddoge" }]')
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.cure) == ("invalid", "did you mean `dodge`?")
    assert error.place == oddsmith.Place("rules.toml", 2, 45, None, None)
    assert "rules.toml:2:45" in str(error)
    with pytest.raises(InvalidError, match='column="chance=HEADER"') as raised:
        load(pd.DataFrame({"item": ["a"], "p0": [1]}))
    with pytest.raises(oddsmith.LimitError, match="max_states"):
        load("example:duel").duel(max_states=10)
    with pytest.raises(oddsmith.LimitError, match="several batches"):
        RoundTable([1]).roll(Stream(), size=(2**40, 2**40))
    with pytest.raises(OSError, match=r"nowhere\.toml"):
        load("nowhere.toml")


def looped() -> dict[str, object]:
    rules: dict[str, object] = {}
    rules["tables"] = rules
    return rules


REFUSED: dict[str, Callable[[], object]] = {
    "not a number": lambda: ATTACK.kill(float("nan")),
    "`within` cannot be 1.5": lambda: ATTACK.kill(9, within=1.5),
    "no option `withn`": lambda: ATTACK.kill(9, withn=1),  # type: ignore[call-arg]
    "`next` cannot be": lambda: ATTACK.odds(next="no"),  # type: ignore[arg-type]
    "`set` cannot be": lambda: ATTACK.odds(set={"crit": None}),
    "no buff `x`": lambda: load("example:attack").table(buffs="x"),
    "`seed` cannot be -1": lambda: Player(seed=-1),
    "`size` cannot be -1": lambda: ATTACK.roll(Player(), size=-1),
    "no option `table`": lambda: ATTACK.odds(table="x"),  # type: ignore[call-arg]
    "weight": lambda: RoundTable([0, 0]),
    "no list": lambda: RoundTable({1: 2}),
    "row": lambda: RoundTable([1, 2]).adjust(2, 0.5),
    "save": lambda: Player.restore(load("example:attack"), "{"),
    "nested too deeply": lambda: load(looped()),
    "has no picture": lambda: oddsmith.solve("nim@1").svg(),
    "cannot read `nowhere.csv`": lambda: ATTACK.audit("nowhere.csv"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_call_is_refused(reason: str) -> None:
    with pytest.raises(OddsmithError, match=reason) as raised:
        REFUSED[reason]()
    assert raised.value.kind != "internal"


def test_pandas_is_needed_only_for_frames() -> None:
    program = "import sys; sys.modules['pandas'] = None; import oddsmith as o; "
    program += "odds = o.load('example:dota').table().odds(); odds._repr_html_(); odds.to_pandas()"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stderr.endswith("pip install pandas\n")


def test_a_deep_formula_needs_no_stack_of_the_callers() -> None:
    means: list[object] = []
    formula = "(1 + " * 120 + "d2" + ")" * 120
    threading.stack_size(1 << 16)
    thread = threading.Thread(target=lambda: means.append(oddsmith.dice(formula).mean))
    thread.start()
    threading.stack_size(0)
    thread.join()
    assert means == [Fraction(243, 2)]


ENDLESS: list[Callable[[Player], object]] = [
    lambda player: load("example:chest").table().tally(player, 10**15),
    lambda player: load("example:chest").table().roll(player, size=10**8),
    lambda _: oddsmith.period("0.007", limit=10**8, max_cells=10**18),
]


@pytest.mark.parametrize("work", ENDLESS)
def test_long_work_lets_threads_run_and_stops_on_ctrl_c(work: Callable[[Player], object]) -> None:
    player = Player(seed=1)
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer needs the GIL to send its signal.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        work(player)
    assert player.position == 0


def test_a_watcher_hears_progress_and_may_stop_the_work() -> None:
    def watcher(stage: str, done: int, total: int | None) -> None:
        raise TimeoutError(stage)

    with pytest.raises(TimeoutError, match=r"\w"):
        oddsmith.period("0.007", limit=10**8, max_cells=10**18, on_progress=watcher)
