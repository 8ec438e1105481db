"""Finding where the data begin, and which row above them names the columns."""

import re

import numpy as np

from port.arrays import Indices
from port.errors import InputError
from port.tables import words
from port.tables.fields import WHITESPACE
from port.tables.grid import Grid
from port.tables.limits import MAX_TITLE_ROWS

_MAX_HEADER_ROWS = 5  # group names, names, units and the like
_LONG_COUNT = 5
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")  # and what would steer a terminal


def find_start(grid: Grid, rows: Indices, numeric: Indices) -> int:
    """Return the position in `rows` of the first that is no title, header or row of units."""
    counts = np.isfinite(grid.numbers[np.ix_(rows[:MAX_TITLE_ROWS], numeric)]).sum(axis=1)
    start = int(np.argmax(counts > len(numeric) / 2))
    # The rows above that one may be data with bad cells, which must be reported and not skipped.
    while start and may_be_data(grid, rows[start - 1], rows[start], numeric):
        start -= 1
    return start


def may_be_data(grid: Grid, row: int, neighbour: int, numeric: Indices) -> bool:
    """Return whether `row`, next to the row of data `neighbour`, is data too, if with bad cells."""
    count, texts = np.isfinite(grid.numbers[row, numeric]).sum(), grid.texts_in(row, numeric)
    if not count:
        # Above the data, "400 nm" is a name and "-" is a unit.
        bad = words.SPOILT_NUMBER if row > neighbour else words.MISSING
        cells = [text for text in texts if bad.fullmatch(text) and not words.UNIT.fullmatch(text)]
        return len(cells) > len(numeric) / 2
    # Prose has numbers too, as in "Table 1".
    names = sum(not words.SPOILT_NUMBER.fullmatch(text) for text in texts)
    is_alike = abs(row - neighbour) == 1 and grid.lengths[row] == grid.lengths[neighbour]
    return bool(names < count or (names == count and is_alike))


def find_names(grid: Grid, above: Indices, first: int, numeric: Indices) -> int | None:
    """Return the one of the rows `above` the `first` row of data that best names the columns."""

    def can_name(row: int) -> bool:
        missing = grid.lengths[first] - grid.lengths[row]
        if grid.separator == WHITESPACE and missing != 0:
            return bool(missing == 1 and _has_row_names(grid, first))
        is_title = grid.lengths[row] == 1 < len(numeric)
        return not is_title and len(grid.texts_in(row, numeric)) >= len(numeric) / 2

    def merit(row: int) -> tuple[int, int]:
        names = {text for text in grid.texts_in(row, numeric) if not words.UNIT.fullmatch(text)}
        return len(names), row

    return max(filter(can_name, above[-_MAX_HEADER_ROWS:].tolist()), key=merit, default=None)


def read_names(grid: Grid, row: int, first: int, numeric: Indices, source: str) -> list[str]:
    """Return the names in `row`, one for each column from the first; empty where there is none."""
    cells = grid.cells(row, np.arange(grid.lengths[row]))
    names = [_BLANKS.sub(" ", cell).strip() for cell in cells]
    if names:
        names[0] = names[0].removeprefix("# ")  # as NumPy writes a header
    if len(names) == numeric[-1] and _has_row_names(grid, first):
        return ["", *names]
    if len(names) <= numeric[-1]:
        raise InputError(
            f"{source}, row {row + 1} has {len(names)} names for {numeric[-1] + 1} columns; quote "
            "any numbers that contain the separator, or give --header 0 if that row is a title"
        )
    return names


def _has_row_names(grid: Grid, first: int) -> bool:
    """Return whether rows start with a name or a count, for which R and pandas write no header."""
    column = grid.numbers[first : first + _LONG_COUNT, 0]
    return bool(np.isnan(column[0]) or (column[0] in (0, 1) and (np.diff(column) == 1).all()))
