"""MATLAB-style lists of rows or columns, such as `2,4:6` and `1:2:end-1`."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from port.arrays import Indices
from port.errors import InputError

_SHOWN_RUNS = 12


def parse_ranges(spec: str, position: Callable[[str], int]) -> list[int]:
    """Return the indices that `spec` lists; `position` turns one name or number into its index."""
    indices: list[int] = []
    for item in re.split("[,，]", spec):
        first, *rest = (part.strip() for part in re.split("[:：]", item))
        step = rest.pop(0) if len(rest) == 2 else "1"
        if len(rest) > 1 or not re.fullmatch(r"-?[1-9]\d{0,9}", step):
            raise InputError(f"{item!r} is not a range; write first:last or first:step:last")
        start, stop = position(first), position(rest[0] if rest else first)
        span = range(start, stop + (1 if int(step) > 0 else -1), int(step))
        if not span:
            raise InputError(f"the range {item!r} is empty; put its first end first")
        indices.extend(span)
    return indices


def parse_position(token: str, count: int) -> int | None:
    """Return the number, counted from 1, that `7`, `end` or `end-2` means among `count`."""
    if match := re.fullmatch(r"end(?:\s*-\s*(\d{1,12}))?", token):
        return count - int(match[1] or 0)
    return int(token) if re.fullmatch(r"\d{1,12}", token) else None


def parse_rows(spec: str, count: int, source: object) -> Indices:
    """Return in order the indices of the rows that `spec` lists, among `count`."""

    def position(token: str) -> int:
        number = parse_position(token, count)
        if number is None or not 1 <= number <= count:
            raise InputError(f"--rows: {source} has no row {token!r}; its rows are 1:{count}")
        return number - 1

    return np.unique(parse_ranges(spec, position))


def format_ranges(indices: Sequence[int] | Indices) -> str:
    """Return indices from 0 as ranges from 1: `[0, 1, 2, 5]` gives `1:3,6`."""
    runs = np.split(np.add(indices, 1), np.flatnonzero(np.diff(indices) != 1) + 1)
    shown = [f"{run[0]}:{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs[:_SHOWN_RUNS]]
    return ",".join(shown + ["…"] * (len(runs) > _SHOWN_RUNS))
