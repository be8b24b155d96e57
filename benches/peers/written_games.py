"""Three games as a contestant would search them: plain recursion, memoised, to the first win.

Prints the processor time of the search, without Python's start, and the outcome, as JSON.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import cache

SIDE = 5


@cache
def fibonacci(n: int, cap: int) -> bool:
    return any(not fibonacci(n - k, min(n - k, 2 * k)) for k in range(1, min(n, cap) + 1))


@cache
def chomp(rows: tuple[int, ...]) -> bool:
    for r, length in enumerate(rows):
        for c in range(1 if r == 0 else 0, length):
            if not chomp(rows[:r] + tuple(min(row, c) for row in rows[r:])):
                return True
    return False


@cache
def domineering(board: tuple[int, ...], side: int) -> bool:
    step = 1 if side else SIDE
    for r in range(SIDE - 1 + side):
        for c in range(SIDE - side):
            square = r * SIDE + c
            if board[square] == 0 and board[square + step] == 0:
                after = list(board)
                after[square] = after[square + step] = 1
                if not domineering(tuple(after), 1 - side):
                    return True
    return False


GAMES: dict[str, Callable[[], bool]] = {
    "fibonacci": lambda: fibonacci(987, 986),
    "chomp": lambda: chomp((10,) * 8),
    "domineering": lambda: domineering((0,) * SIDE**2, 0),
}

if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    started = time.process_time()
    wins = GAMES[sys.argv[1]]()
    seconds = time.process_time() - started
    print(json.dumps({"seconds": seconds, "outcome": "win" if wins else "lose"}))
