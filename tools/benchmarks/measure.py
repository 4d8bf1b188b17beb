"""Time rivals fairly, and print the results as Markdown."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Sequence

# Everything runs on one thread, so processor time is wall time less the waits that other programs cause.
# On Windows it ticks too coarsely.
clock = time.perf_counter if sys.platform == "win32" else time.process_time


def best_times(*tasks: Callable[[], object], budget: float = 3.0, rounds: int = 3) -> list[float]:
    """Run the tasks in turn, for at least `rounds` rounds and `budget` seconds. Return their best times."""
    best = [math.inf] * len(tasks)
    deadline = clock() + budget
    while rounds > 0 or clock() < deadline:
        rounds -= 1
        for i, task in enumerate(tasks):
            start = clock()
            task()
            best[i] = min(best[i], clock() - start)
    return best


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.1f} ms"


def against(ratio: float, *, least: float = 0.0, most: float = math.inf) -> str:
    """Format a ratio, and say so if it misses its target."""
    text = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.1f}"
    return text if least <= ratio <= most else f"**{ratio:.2f} (missed)**"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {title}\n")
    for row in (header, ["---"] * len(header)):
        print(f"| {' | '.join(row)} |")
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()
