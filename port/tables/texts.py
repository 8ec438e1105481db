"""The cells that hold text. A large file has millions, so none is a string until it is needed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from port.arrays import Flags, Indices

_COLUMN_BITS = 32


class Vocabulary(NamedTuple):
    """Some texts, end to end: the one with code k is `utf8[bounds[k]:bounds[k + 1]]`."""

    utf8: bytes
    bounds: Indices

    def spell(self, codes: Indices) -> list[str]:
        """Return the texts with these codes, without surrounding spaces."""
        spans = zip(self.bounds[codes].tolist(), self.bounds[codes + 1].tolist(), strict=True)
        return [self.utf8[start:stop].decode().strip() for start, stop in spans]

    def contain(self, marks: bytes) -> Flags:
        """Tell of each text whether it has one of these bytes."""
        starts, stops = self.bounds[:-1], self.bounds[1:]
        if not any(mark in self.utf8 for mark in marks):
            return np.zeros(len(starts), bool)
        flags = np.frombuffer(self.utf8.translate(_flag_table(marks)) + b"\0", bool)
        return np.asarray(np.logical_or.reduceat(flags, starts) & (starts < stops))

    def end_with(self, marks: bytes) -> Flags:
        """Tell of each text that is not empty whether its last byte is one of these."""
        last = np.frombuffer(b"\0" + self.utf8, np.uint8)[self.bounds[1:]]
        return np.frombuffer(last.tobytes().translate(_flag_table(marks)), bool)


class Texts(NamedTuple):
    """Cells in the order of reading: where each is, and the code of its text."""

    places: Indices
    codes: Indices
    vocabulary: Vocabulary

    @classmethod
    def of(cls, cells: Sequence[tuple[int, int, str]] = ()) -> "Texts":
        """Pack cells that are given as row, column and text, in the order of reading."""
        places = place([row for row, _, _ in cells], [column for _, column, _ in cells])
        encoded = [text.encode() for _, _, text in cells]
        vocabulary = Vocabulary(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))
        return cls(places, np.arange(len(cells)), vocabulary)

    @classmethod
    def joined(cls, parts: Sequence["Texts"], tops: Sequence[int] = ()) -> "Texts":
        """Return the cells of all `parts`, each moved down by its number of rows in `tops`."""
        places, codes = np.empty((2, sum(len(part.places) for part in parts)), np.intp)
        bounds = np.zeros(1 + sum(len(part.vocabulary.bounds) - 1 for part in parts), np.intp)
        cell = code = 0
        for part, top in zip(parts, tops or [0] * len(parts), strict=True):
            cells, ends = slice(cell, cell + len(part.places)), part.vocabulary.bounds[1:]
            places[cells], codes[cells] = part.places + place(top, 0), part.codes + code
            bounds[code + 1 : code + 1 + len(ends)] = ends + bounds[code]
            cell, code = cells.stop, code + len(ends)
        utf8 = b"".join(part.vocabulary.utf8 for part in parts)
        return cls(places, codes, Vocabulary(utf8, bounds))

    @property
    def rows(self) -> Indices:
        """The row of each cell."""
        return self.places >> _COLUMN_BITS

    @property
    def columns(self) -> Indices:
        """The column of each cell."""
        return self.places & (1 << _COLUMN_BITS) - 1

    def counts_in(self, rows: Indices) -> Indices:
        """Return how many of the cells lie in each of `rows`."""
        starts, stops = np.searchsorted(self.places, place([rows, rows + 1], 0))
        return np.asarray(stops - starts)

    def only(self, cells: Indices | Flags | slice) -> "Texts":
        """Return some of the cells, or all in another order."""
        return self._replace(places=self.places[cells], codes=self.codes[cells])

    def among(self, rows: ArrayLike, columns: ArrayLike) -> "Texts":
        """Return those that lie in one row and some `columns`, or in some `rows` and one column."""
        wanted = place(rows, columns)
        cells = np.searchsorted(self.places, wanted)
        is_inside = cells < len(self.places)
        cells = cells[is_inside]
        return self.only(cells[self.places[cells] == wanted[is_inside]])

    def spell(self) -> list[str]:
        """Return the text of each cell."""
        return self.vocabulary.spell(self.codes)

    def matching(self, pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
        """Return the rows in which a whole cell matches `pattern`, each with its match."""
        codes = np.unique(self.codes)
        texts = zip(codes.tolist(), self.vocabulary.spell(codes), strict=True)
        matches = {code: match for code, text in texts if (match := pattern.fullmatch(text))}
        found = self.only(np.isin(self.codes, list(matches)))
        return dict(zip(found.rows.tolist(), map(matches.__getitem__, found.codes), strict=True))


def place(rows: ArrayLike, columns: ArrayLike) -> Indices:
    """Return a number for each cell, which rises in the order of reading."""
    return np.atleast_1d(np.asarray(rows, np.intp) << _COLUMN_BITS | np.asarray(columns, np.intp))


def _flag_table(marks: bytes) -> bytes:
    return bytes(byte in marks for byte in range(256))
