"""Solves a plan with Storm. The arguments are `pig` and the goal, or `star_force` and the tries."""

import sys

from storm_check import check

UP = {12: 400, 13: 350}
BOOM = {15: 21, 16: 21, 17: 21, 18: 28, 19: 28, 20: 70, 21: 70}


def pig(goal: int) -> tuple[str, str]:
    """The fewest turns after the first. A roll loses a sixth of a turn on average."""
    faces = " + ".join(f"1/6 : (pot'=min({goal} - banked, pot + {n}))" for n in range(2, 7))
    model = f"""mdp
module pig
  banked : [0..{goal}] init 0;
  pot : [0..{goal}] init 0;
  [roll] banked + pot < {goal} -> 1/6 : (pot'=0) + {faces};
  [hold] banked + pot < {goal} -> (banked'=banked + pot) & (pot'=0);
  [] banked + pot >= {goal} -> true;
endmodule
rewards
  [roll] true : 1/6;
  [hold] true : 1;
endrewards
"""
    return model, f"Rmin=? [F banked + pot >= {goal}]"


def tap(star: int, boom: int) -> str:
    """One try that is not sure, with its chances in thousandths."""
    up = UP.get(star, 300)
    falls = star > 15 and star != 20
    failure = "(star'=star - 1) & (drops'=drops + 1)" if falls else "(drops'=0)"
    ways = [
        (up, "(star'=star + 1) & (drops'=0)"),
        (boom, "(star'=12) & (drops'=0)"),
        (1000 - up - boom, failure),
    ]
    updates = " + ".join(f"{n}/1000 : {way} & (rolls'=rolls + 1)" for n, way in ways if n)
    return f"[] star={star} & drops<2 & rolls<TRIES -> {updates};"


def star_force(tries: int) -> tuple[str, str]:
    """The fewest destroyed items, in at most so many tries."""
    taps = [(star, BOOM.get(star, 0)) for star in range(12, 22)] + [(15, 0), (16, 0)]
    commands = "\n  ".join(
        tap(star, boom).replace("[]", f"[tap{star}_{boom}]") for star, boom in taps
    )
    rewards = "\n  ".join(f"[tap{star}_{boom}] true : {boom}/1000;" for star, boom in taps)
    model = f"""mdp
const int TRIES = {tries};
module item
  star : [12..22] init 12;
  drops : [0..2] init 0;
  rolls : [0..TRIES] init 0;
  {commands}
  [] star<22 & drops=2 & rolls<TRIES -> (star'=star + 1) & (drops'=0) & (rolls'=rolls + 1);
  [] star=22 | rolls=TRIES -> true;
endmodule
rewards
  {rewards}
endrewards
"""
    return model, "Rmin=? [F star=22 | rolls=TRIES]"


if __name__ == "__main__":
    check(*{"pig": pig, "star_force": star_force}[sys.argv[1]](int(sys.argv[2])))
