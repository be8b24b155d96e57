"""The swings that the example attack table takes to deal some damage, by icepool.

Prints the seconds that the question took, without Python's start, and its answers as JSON.
"""

import json
import sys
import time
from collections.abc import Callable
from fractions import Fraction

import icepool

Answer = tuple[Fraction, Fraction]
WITHIN = 20


def swing() -> icepool.Die[int]:
    """The damage of one swing."""
    roll: icepool.Die[int] = icepool.Die(range(40, 61))
    return icepool.Die([0, roll * 2, roll], times=[25, 30, 45])


def by_sums(hp: int) -> Answer:
    """Adds one swing at a time until 99.99% of the runs have ended.

    This is icepool's fastest way. Its mean leaves out the last 0.01%.
    """
    damage = swing()
    dealt: icepool.Die[int] = icepool.Die([0])
    mean, within, alive, swings = Fraction(0), Fraction(1), Fraction(1), 0
    while alive > Fraction(1, 10_000):
        mean += alive
        dealt = (dealt + damage).clip(None, hp)
        alive = dealt.probability("<", hp)
        swings += 1
        if swings == WITHIN:
            within = 1 - alive
    return mean, within


def by_time_to_sum(hp: int) -> Answer:
    """The methods that icepool has for this question, which give the exact mean too."""
    damage = swing()
    swings = damage.time_to_sum(hp, max_time=2 * WITHIN)
    return damage.mean_time_to_sum(hp), swings.probability("<=", WITHIN)


def main() -> None:
    """Runs the method that is named, for so many hit points."""
    methods: dict[str, Callable[[int], Answer]] = {"sums": by_sums, "time_to_sum": by_time_to_sum}
    started = time.perf_counter()
    mean, within = methods[sys.argv[1]](int(sys.argv[2]))
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "mean": float(mean), "within": str(within)}))


if __name__ == "__main__":
    main()
