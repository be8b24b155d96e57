"""The sum of the highest dice of a pool, by icepool.

Prints the processor time that it took, without Python's start, and the exact mean as JSON.
"""

import json
import sys
import time

import icepool


def main() -> None:
    """Takes the count, the sides and how many are kept."""
    count, sides, kept = map(int, sys.argv[1:4])
    started = time.process_time()
    mean = icepool.d(sides).highest(count, kept).mean()
    print(json.dumps({"seconds": time.process_time() - started, "mean": str(mean)}))


if __name__ == "__main__":
    main()
