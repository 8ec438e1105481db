"""A user's table, with enough of its file remembered to point at any cell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from port.arrays import Array, Indices
from port.errors import InputError
from port.tables import words
from port.tables.grid import SHEET, Grid, take
from port.tables.numbers import is_number

_SAMPLE_CELLS = 1000
_SHOWN_CHARACTERS = 40


@dataclass(frozen=True, eq=False)
class Table:
    """The samples in a file. Columns count from 0 at the table's left edge.

    Attributes
    ----------
    source : str
        The file, with its sheet or variable, as messages name it.
    grid : Grid
    rows : ndarray, shape (N,)
        The rows of the grid that are samples.
    left : int
        The column of the grid in which the table starts.
    header : tuple of str
        Each column's name in the file; empty where it has none.
    notes : tuple of str
        What the user should know about how the rows were read.
    """

    source: str
    grid: Grid
    rows: Indices
    left: int
    header: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A different name for each column: `col3` where it has none, `a#3` for a repeated `a`."""
        names = [name or f"col{number}" for number, name in enumerate(self.header, 1)]
        counts = Counter(names)
        return tuple(
            name if counts[name] == 1 else f"{name}#{number}"
            for number, name in enumerate(names, 1)
        )

    @cached_property
    def labels(self) -> dict[int, str]:
        """The columns that hold no measurements: "text", "row numbers", "dates" or "empty"."""
        kinds = {column: self._label_kind(column) for column in range(len(self.header))}
        return {column: kind for column, kind in kinds.items() if kind}

    def values(self, columns: Sequence[int]) -> Array:
        """Return these columns, shape (N, len(columns)); raise if a cell is no number."""
        values = take(self._numbers, columns, 1)
        with np.errstate(all="ignore"):
            total = np.einsum("ij->", values)  # far quicker than a look at each cell
        if not np.isfinite(total) and not (finite := np.isfinite(values)).all():
            at, which = np.unravel_index(np.argmin(finite), finite.shape)
            raise self._bad_cell(int(at), columns[int(which)], finite.size - int(finite.sum()))
        return values

    def cells(self, column: int) -> list[str]:
        """Return one column as text."""
        return self.grid.cells(self.rows, self.left + column)

    def counts_rows(self, column: int) -> bool:
        """Return whether a column runs 1, 2, 3… or 0, 1, 2…"""
        values = self._numbers[:, column]
        return bool(values[0] in (0, 1) and np.array_equal(values[1:], values[:-1] + 1))

    def title(self, column: int) -> str:
        """Return a column as messages name it: by number, and by name if it has one."""
        name = self.header[column]
        return f"column {column + 1}" + (f" ({_shorten(name)})" if name else "")

    @cached_property
    def _numbers(self) -> Array:
        return take(self.grid.numbers, self.rows, 0)[:, self.left : self.left + len(self.header)]

    @cached_property
    def _text_counts(self) -> Indices:
        return np.bincount(self.grid.texts.columns, minlength=self.grid.numbers.shape[1])

    def _sample(self, rows: Indices, column: int) -> list[str]:
        """Return the first texts in these `rows` of a column."""
        found = self.grid.texts.among(rows[:_SAMPLE_CELLS], self.left + column)
        if len(found.places) < _SAMPLE_CELLS < len(rows):
            found = self.grid.texts.among(rows, self.left + column)
        return found.only(slice(_SAMPLE_CELLS)).spell()

    def _label_kind(self, column: int) -> str | None:
        values, name = self._numbers[:, column], self.header[column]
        is_identifier = words.ROW_NUMBERS.fullmatch(name) or (not name and any(self.header[:2]))
        if self._text_counts[self.left + column] > 1 or np.isnan(values[0]):
            blank_rows = self.rows[np.isnan(values)]
            sample = self._sample(blank_rows, column)
            numbers = len(values) - len(blank_rows)
            if not sample and not numbers:
                return "empty"
            # A few bad cells, or many cells like "<0.1", never turn measurements into names.
            names = sum(not words.SPOILT_NUMBER.fullmatch(text) for text in sample)
            if sample and (
                (name and is_identifier) or (names > len(sample) / 2 and len(blank_rows) > numbers)
            ):
                return "text"
        if is_identifier and (values % 1 == 0).all() and len(values) > 1:
            is_rising = (values[1:] > values[:-1]).all()
            if (name and is_rising) or (column == 0 and (is_rising or _are_distinct(values))):
                return "row numbers"
        # A spreadsheet that loses its formats shows dates as counts of days.
        return "dates" if words.DATES.fullmatch(name) else None

    def _bad_cell(self, at: int, column: int, count: int) -> InputError:
        row, sheet_column = int(self.rows[at]), self.left + column
        (text,) = self.grid.cells(row, sheet_column)
        cell = f"{self.source}, row {row + 1}, {self.title(column)}"
        if self.grid.separator == SHEET:
            cell += f", cell {_letters(sheet_column)}{row + 1}"
        fault = f"{_shorten(text)!r} is not a number" if text else "there is no value"
        others = f" ({count} such cells in all)" if count > 1 else ""
        advice = "mend it, or leave it out with --rows or --x"
        if is_number(text):
            advice = "mend its decimal mark, or give --decimal point or --decimal comma"
        elif text and at == 0 and not any(self.header) and not words.MISSING.fullmatch(text):
            advice = f"mend it, or give --header {row + 1} if that row names the columns"
        return InputError(f"{cell}: {fault}{others}; {advice}")


def _are_distinct(values: Array) -> bool:
    return len(np.unique(values)) == len(values)


def _shorten(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"


def _letters(column: int) -> str:
    """Return A for 0, AA for 26."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
