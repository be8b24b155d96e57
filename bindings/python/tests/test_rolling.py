"""Rolls and saves are the command's, and so Rust's."""

import copy
import json
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import oddsmith
import pytest
from conftest import Command
from oddsmith import InvalidError, Player, RoundTable, Stream, load

EXAMPLES = ["attack", "genshin", "tetris", "chest", "star_force", "affixes"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_rolls_are_the_commands(name: str, command: Command) -> None:
    table, seed = load(f"example:{name}").table(), 2**64 - 1
    line = f"roll example:{name} --times 300 --seed {seed} --stream 3 --format json"
    listed, player = json.loads(command(line))["rolls"], Player(seed=seed, stream=3)
    for expected in listed:
        rolled = table.roll(player)
        hits = [(hit["outcome"], hit["count"]) for hit in expected["outcomes"]]
        assert [(hit.outcome, hit.count) for hit in rolled.hits] == hits
        assert rolled.damage == Fraction(expected["damage"]["exact"])
        assert rolled.value == Fraction(expected["value"]["exact"])

    batched, tallied = Player(seed, 3), Player(seed, 3)
    names = {table.NOTHING: None, **dict(enumerate(table.outcomes))}
    first = [roll["outcomes"][0]["outcome"] if roll["outcomes"] else None for roll in listed]
    assert [names[index] for index in table.roll(batched, size=300)] == first
    assert table.tally(tallied, 300) == json.loads(command(f"{line} --tally"))["counts"]
    assert batched.save() == tallied.save() == player.save()


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_save_moves_to_the_command_and_back(name: str, command: Command) -> None:
    rules, here, moved = load(f"example:{name}"), Player(seed=5), Player(seed=5)
    rules.table().roll(moved, size=37)
    Path("save.json").write_text(moved.save())
    command(f"roll example:{name} --times 41 --state save.json")
    moved = Player.restore(rules, Path("save.json").read_text())
    rules.table().roll(here, size=37 + 41)
    assert moved.save() == here.save()
    assert rules.table().roll(moved) == rules.table().roll(here)


@pytest.mark.parametrize("name", EXAMPLES)
def test_players_and_tables_pickle(name: str) -> None:
    table, player = load(f"example:{name}").table(), Player(seed=9)
    table.roll(player, size=50)
    twice = pickle.loads(pickle.dumps(copy.deepcopy(player)))
    assert (twice.save(), twice.position) == (player.save(), player.position)
    again = pickle.loads(pickle.dumps(table))
    assert np.array_equal(again.roll(twice, size=200), table.roll(player, size=200))


def test_no_memory_is_lost_unseen() -> None:
    banner, player = load("example:genshin").table(), Player(seed=1)
    player.set_since(banner, "five_star", 89)
    assert banner.odds(player=player)["five_star"].next == 1
    for each in (player, copy.copy(player)):
        with pytest.raises(InvalidError, match="last rolled other rules"):
            load("example:attack").table().roll(each)
        assert each.since(banner, "five_star") == 89
    with pytest.warns(oddsmith.OddsmithWarning, match="has no place"):
        assert Player.restore(load("example:attack"), player.save()).unplaced
    with pytest.raises(InvalidError, match="set those on the player"):
        load("example:genshin").table(since={"five_star": 89}).roll(player)


def test_a_batch_that_fails_changes_nothing() -> None:
    row = {"outcome": "a", "chance": 1, "value": "1 / left", "do": ["left -= 1"]}
    table = load({"state": {"left": 300_000}, "tables": {"t": {"rows": [row]}}}).table()
    player = Player(seed=1)
    with pytest.raises(InvalidError, match="zero"):
        table.roll(player, size=400_000)
    assert (player.position, player.variable(table, "left")) == (0, 300_000)


def test_arrays_share_no_memory() -> None:
    table = RoundTable([1, 2, 3])
    whole = table.roll(Stream(1), size=90_000).copy()
    view = table.roll(Stream(1), size=90_000)[5:]
    for size in (90_000, 50_000, 80_000, 100_000):
        other = table.roll(Stream(1), size=size)
        assert (other.size, np.array_equal(other[:90_000], whole[:size])) == (size, True)
        other[:] = 7
        del other
    assert np.array_equal(view, whole[5:])


def test_a_round_table_rolls_as_a_file_of_its_weights_does() -> None:
    table, stream = RoundTable(np.array([20, 5, 30, 45])), Stream(42)
    batch = table.roll(stream, size=(3, 100_000))
    assert (batch.shape, batch.dtype.name, stream.position) == ((3, 100_000), "uint32", 300_000)
    assert np.array_equal(batch.ravel(), load("example:weights").table().roll(Player(42), 300_000))
    stream.position = 7
    copied = pickle.loads(pickle.dumps((table, stream)))
    assert [copied[0].roll(copied[1]) for _ in range(9)] == list(batch[0, 7:16])
    assert table.adjust(0, "70%").chances[3] == Fraction(27, 160)
    assert table.roll(stream, size=0).size == 0
    assert Stream().seed != Stream().seed
