"""Solves the duel in which both sides only strike with Storm. The argument is the health."""

import sys

from storm_check import check


def strike(turn: int, foe: str) -> str:
    """One side's swing: 25% nothing, 45% for 40 to 60, and 30% for twice that."""
    ways = [("1/4", 0)]
    for damage in range(40, 61):
        ways += [("45/2100", damage), ("30/2100", 2 * damage)]
    updates = " + ".join(
        f"{chance} : ({foe}'=max(0, {foe}-{damage})) & (turn'={1 - turn})"
        for chance, damage in ways
    )
    return f"[] turn={turn} & a>0 & b>0 -> {updates};"


def model(health: int) -> str:
    return f"""dtmc
module duel
  a : [0..{health}] init {health};
  b : [0..{health}] init {health};
  turn : [0..1] init 0;
  {strike(0, "b")}
  {strike(1, "a")}
  [] a=0 | b=0 -> true;
endmodule
"""


if __name__ == "__main__":
    check(model(int(sys.argv[1])), "P=? [F b=0]")
