"""Times the Python package's rolls beside NumPy's and the standard library's."""

import random
import timeit
import zlib
from collections.abc import Callable
from itertools import accumulate

import numpy as np
import oddsmith

MILLION = 1_000_000


def race(calls: int, *contenders: Callable[[], object]) -> list[float]:
    """The least time of each call over rounds in which the contenders take turns."""
    rounds = [[timeit.timeit(each, number=calls) for each in contenders] for _ in range(30)]
    return [min(times) / calls for times in zip(*rounds, strict=True)]


def compare(title: str, weights: list[int]) -> int:
    rows = [{"outcome": f"x{row}", "weight": weight} for row, weight in enumerate(weights)]
    table = oddsmith.load({"tables": {"t": {"rows": rows}}}).table()
    bare, stream, player = oddsmith.RoundTable(weights), oddsmith.Stream(1), oddsmith.Player(1)
    generator, p = np.random.default_rng(1), np.array(weights) / sum(weights)
    names, sums = [row["outcome"] for row in rows], list(accumulate(weights))
    batches = race(
        1,
        lambda: generator.choice(len(weights), size=MILLION, p=p),
        lambda: bare.roll(stream, size=MILLION),
        lambda: table.roll(player, size=MILLION),
    )
    singles = race(
        10_000,
        lambda: random.choices(names, cum_weights=sums)[0],
        lambda: bare.roll(stream),
        lambda: table.roll(player).outcome,
    )
    for job, (peer, *ours), unit, scale in (
        ("a million", batches, "ms", 1e3),
        ("one", singles, "ns", 1e9),
    ):
        cells = "".join(f" {it * scale:.3g} {unit} | {peer / it:.1f}x |" for it in ours)
        print(f"| {title} | {job} | {peer * scale:.4g} {unit} |{cells}")
    return zlib.crc32(bare.roll(oddsmith.Stream(1), size=MILLION).tobytes())


print("\n### Rolls from Python\n")
print("| Rows | Rolls | The peer | `RoundTable` | over the peer | `Table` | over the peer |")
print("|---|---|---|---|---|---|---|")
checksum = compare("4", [20, 5, 30, 45]) ^ compare("1000", list(range(1, 1001)))
print(f"\nChecksum of the results: `{checksum:08x}`")
