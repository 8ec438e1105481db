"""Side-by-side timing, shared by the benchmarks."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Mapping

Work = Callable[[], object]


def race(
    runners: Mapping[str, Work], seconds: float = 1.0, rounds: int = 3, pause: float = 0
) -> dict[str, float]:
    """Return each runner's best time. They take turns, so that a busy spell hits them all."""
    best = dict.fromkeys(runners, float("inf"))
    for _ in range(rounds):
        for name, work in runners.items():
            time.sleep(pause)
            deadline = time.perf_counter() + seconds / rounds
            while True:
                start = time.perf_counter()
                work()
                end = time.perf_counter()
                best[name] = min(best[name], end - start)
                if end > deadline:
                    break
    return best


def peak_bytes(work: Work) -> int:
    """Return the most memory that Python and NumPy held at once during `work`."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def duration(seconds: float) -> str:
    """Format a time with three digits and a fitting unit."""
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    names = list(header)
    print(f"\n## {title}\n\n| {' | '.join(names)} |\n|{' --- |' * len(names)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
