"""Finding the table in a grid of cells. Text files and workbooks share all of this."""

import numpy as np

from port.arrays import Indices
from port.errors import InputError
from port.tables import words
from port.tables.axis import is_axis
from port.tables.fields import WHITESPACE
from port.tables.footer import drop_footnotes, drop_summaries, first_gap
from port.tables.grid import Grid, take
from port.tables.header import find_names, find_start, read_names
from port.tables.ranges import format_ranges, parse_rows
from port.tables.table import Table

_SAMPLE_ROWS = 500


@np.errstate(all="ignore")  # evidence that overflows or is NaN counts for nothing
def find_table(grid: Grid, source: str, *, header: int | None, rows: str | None) -> Table:
    """Return the table in `grid`. `header` and `rows` are as for `read_table`."""
    chosen = None if rows is None else parse_rows(rows, len(grid.numbers), source)
    is_filled = grid.filled_rows()
    is_content = is_filled.copy()
    is_content[_comments(grid)] = False
    data = np.flatnonzero(is_content)
    data = data[np.searchsorted(data, header or 0) :]
    numeric = _numeric_columns(grid, data)
    if not len(numeric):
        where = f" below row {header}" if header else ""
        raise InputError(f"{source} holds no numbers{where}; give a table with one sample a row")

    data = data[find_start(grid, data, numeric) :]
    names_row = header - 1 if header else None
    if header is None:
        names_row = find_names(grid, np.flatnonzero(is_filled[: data[0]]), data[0], numeric)
        is_chosen = chosen is not None and chosen[0] == data[0]
        if not is_chosen and is_axis(grid, data, numeric, source, has_names=names_row is not None):
            names_row, data = data[0], data[1 + find_start(grid, data[1:], numeric) :]
    if chosen is None:
        data = drop_summaries(grid, drop_footnotes(grid, data, numeric), numeric, source)
    elif not len(data := drop_footnotes(grid, np.intersect1d(data, chosen), numeric)):
        raise InputError(f"{source} has no data in rows {rows}; check --rows")

    names = [] if names_row is None else read_names(grid, names_row, data[0], numeric, source)
    _require_aligned(grid, data, range(numeric[-1] + 1, len(names) + 1), source)
    names += [""] * (grid.numbers.shape[1] - len(names))
    used = np.flatnonzero(grid.filled_columns(data) | np.array(list(map(bool, names))))
    left, right = int(used[0]), int(used[-1]) + 1

    is_content[data] = False
    notes = []
    if skipped := [row for row in np.flatnonzero(is_content).tolist() if row != names_row]:
        notes.append(f"Rows left out: {format_ranges(skipped)}")
    if chosen is None and (gap := first_gap(data)) is not None:
        notes.append(f"Rows set apart, but read as data: {format_ranges(data[gap:])}")
    return Table(source, grid, data, left, tuple(names[left:right]), tuple(notes))


def _comments(grid: Grid) -> list[int]:
    marked = grid.texts.only(grid.texts.vocabulary.contain(b"%#")[grid.texts.codes])
    return list(marked.only(marked.columns == 0).matching(words.COMMENT))


def _numeric_columns(grid: Grid, rows: Indices) -> Indices:
    """Return the columns that hold numbers in most of the rows that have any."""
    counts = np.isfinite(grid.numbers[rows[:: 1 + len(rows) // _SAMPLE_ROWS]]).sum(axis=0)
    return np.flatnonzero(counts > counts.max(initial=0) / 2)


def _require_aligned(grid: Grid, rows: Indices, named_lengths: range, source: str) -> None:
    """Raise if a row has a field too many or too few, which shifts those after it."""
    lengths = take(grid.lengths, rows, 0)
    usual = int(np.argmax(np.bincount(lengths)))
    if not (odd := rows[lengths != usual]).size:
        return
    if grid.separator != WHITESPACE:
        # Trailing separators, and remarks in a last column that has a name, may come and go.
        extent = grid.extents(rows[[np.argmax(lengths == usual)]])
        odd = odd[~np.isin(grid.lengths[odd], named_lengths) & (grid.extents(odd) != extent)]
    if odd.size:
        raise InputError(
            f"{source}, row {odd[0] + 1} has {grid.lengths[odd[0]]} fields where most rows have "
            f"{usual}; mend it, or leave it out with --rows"
        )
