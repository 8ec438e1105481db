"""The cells of a text file or a sheet, before anything is known about the table in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from port.arrays import Array, Flags, Indices
from port.tables.numbers import parse_number
from port.tables.texts import Texts, place

Scalar = TypeVar("Scalar", bound=np.generic)

SHEET = "sheet"


@dataclass(frozen=True)
class Grid:
    """Cells by row and column, both counted from 0 at the file's corner.

    Attributes
    ----------
    numbers : ndarray, shape (rows, columns)
        NaN where a cell is empty or holds text.
    texts : Texts
    lengths : ndarray, shape (rows,)
        How many fields each row has. In a sheet they are all equal.
    separator : str
        What parted the fields, or `SHEET`; empty for an array.
    """

    numbers: Array
    texts: Texts
    lengths: Indices
    separator: str

    def cells(self, rows: int | Indices, columns: int | Indices) -> list[str]:
        """Return as text some cells of one row, or of one column, in the order of reading."""
        numbers, found = np.atleast_1d(self.numbers[rows, columns]), self.texts.among(rows, columns)
        cells, is_number = np.full(len(numbers), "", object), ~np.isnan(numbers)
        cells[is_number] = [f"{number:.15g}" for number in numbers[is_number].tolist()]
        cells[np.searchsorted(place(rows, columns), found.places)] = np.array(found.spell(), object)
        return list(cells)

    def texts_in(self, row: int, columns: Indices) -> list[str]:
        """Return those of a row's cells in `columns` that hold text."""
        return self.texts.among(row, columns).spell()

    def extents(self, rows: Indices) -> Indices:
        """Return how many fields each of `rows` has, not counting empty ones at its end."""
        is_filled = np.isfinite(self.numbers[rows])
        found = self.texts.only(np.isin(self.texts.rows, rows))
        is_filled[np.searchsorted(rows, found.rows), found.columns] = True
        return np.asarray(is_filled.shape[1] - is_filled[:, ::-1].argmax(axis=1))

    def filled_rows(self) -> Flags:
        """Return which rows hold anything; shape (rows,)."""
        middle = self.numbers.shape[1] // 2
        filled = np.asarray(np.isfinite(self.numbers[:, middle : middle + 1]).any(axis=1))
        others = np.flatnonzero(~filled)  # one column settles most rows of a large table
        filled[others] = np.isfinite(self.numbers[others]).any(axis=1)
        filled[others[self.texts.counts_in(others) > 0]] = True
        return filled

    def filled_columns(self, rows: Indices) -> Flags:
        """Return which columns hold anything in `rows`; shape (columns,)."""
        filled = np.isfinite(self.numbers[rows[0]])
        filled[self.texts.among(rows[0], np.arange(len(filled))).columns] = True
        for column in np.flatnonzero(~filled).tolist():
            has_text = self.texts.among(rows, column).places.size
            filled[column] = has_text or np.isfinite(self.numbers[rows, column]).any()
        return np.asarray(filled)


def from_rows(rows: Sequence[Sequence[str | float]], separator: str, decimal: str | None) -> Grid:
    """Return the grid of these rows, whose text cells have no surrounding spaces."""
    lengths = np.array([len(cells) for cells in rows], np.intp)
    numbers = np.full((len(rows), lengths.max(initial=0)), np.nan)
    for row, cells in enumerate(rows):
        numbers[row, : len(cells)] = [
            parse_number(cell, decimal) if isinstance(cell, str) else cell for cell in cells
        ]
    blanks = np.argwhere(np.isnan(numbers)).tolist()
    wordy = [(r, c) for r, c in blanks if c < len(rows[r]) and rows[r][c] != ""]
    texts = Texts.of([(r, c, str(rows[r][c])) for r, c in wordy])
    return Grid(numbers, texts, lengths, separator)


def stack(blocks: Iterable[Grid], expected_rows: int) -> Grid:
    """Return the blocks one under another, copying each as it comes so that it can be freed."""
    numbers, texts, lengths, tops, top = np.empty((expected_rows, 0)), [], [], [], 0
    for block in blocks:
        height, width = block.numbers.shape
        if top + height > len(numbers) or width > numbers.shape[1]:
            done = numbers[:top]
            shape = max(len(numbers), top + height), max(numbers.shape[1], width)
            numbers = np.empty(shape)
            _place(done, numbers[:top])
        _place(block.numbers, numbers[top : top + height])
        texts.append(block.texts)
        tops.append(top)
        lengths.append(block.lengths)
        top += height
    return Grid(numbers[:top], Texts.joined(texts, tops), np.concatenate(lengths), block.separator)


def _place(numbers: Array, into: Array) -> None:
    into[:, : numbers.shape[1]] = numbers
    into[:, numbers.shape[1] :] = np.nan


def take(cells: NDArray[Scalar], indices: Sequence[int] | Indices, axis: int) -> NDArray[Scalar]:
    """Return rows or columns of `cells`, without a copy where they are consecutive."""
    indices = np.asarray(indices, np.intp)
    is_rising = len(indices) and (indices[1:] > indices[:-1]).all()
    if is_rising and indices[-1] - indices[0] < len(indices):
        span = slice(indices[0], indices[-1] + 1)
        return cells[:, span] if axis else cells[span]
    return cells[:, indices] if axis else cells[indices]
