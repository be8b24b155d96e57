"""Solves Pig with OpenSpiel's value iteration. The argument is the goal."""

import json
import sys
import time
from importlib import import_module
from types import ModuleType

# Value iteration imports a solver of linear programs, which only simultaneous moves need.
sys.modules["open_spiel.python.algorithms.lp_solver"] = ModuleType("lp_solver")
pyspiel = import_module("pyspiel")
value_iteration = import_module("open_spiel.python.algorithms.value_iteration")


def main() -> None:
    started = time.process_time()
    # The horizon only keeps the game from being cut off as a draw.
    game = pyspiel.load_game("pig", {"winscore": int(sys.argv[1]), "horizon": 10**6})
    sys.setrecursionlimit(10**6)
    values = value_iteration.value_iteration(game, -1, 1e-9, cyclic_game=True)
    seconds = time.process_time() - started
    score = (1 + values[str(game.new_initial_state())]) / 2
    print(json.dumps({"seconds": seconds, "score": score, "states": len(values)}))


if __name__ == "__main__":
    main()
