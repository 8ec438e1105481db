"""The cells that hold text. A large file has millions, so none is a string until it is needed."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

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
        flags = np.frombuffer(self.utf8.translate(_flag_table(marks)) + b"\0", bool)
        starts, stops = self.bounds[:-1], self.bounds[1:]
        if not flags.any():
            return np.zeros(len(starts), bool)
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
    def of(
        cls, rows: ArrayLike = (), columns: ArrayLike = (), texts: Sequence[str] = ()
    ) -> "Texts":
        """Pack `texts`, which are in the order of reading."""
        encoded = list(map(str.encode, texts))
        vocabulary = Vocabulary(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))
        return cls(place(rows, columns), np.arange(len(texts)), vocabulary)

    @classmethod
    def joined(cls, parts: Iterable["Texts"]) -> "Texts":
        """Return the cells of all `parts`."""
        none = cls.of()
        places, codes, bounds, buffers = [none.places], [none.codes], [none.vocabulary.bounds], []
        count = size = 0
        for part in parts:
            places.append(part.places)
            codes.append(part.codes + count)
            bounds.append(part.vocabulary.bounds[1:] + size)
            buffers.append(part.vocabulary.utf8)
            count, size = count + len(bounds[-1]), size + len(buffers[-1])
        vocabulary = Vocabulary(b"".join(buffers), np.concatenate(bounds))
        return cls(np.concatenate(places), np.concatenate(codes), vocabulary)

    @property
    def rows(self) -> Indices:
        """The row of each cell."""
        return self.places >> _COLUMN_BITS

    @property
    def columns(self) -> Indices:
        """The column of each cell."""
        return self.places & (1 << _COLUMN_BITS) - 1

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
        tried = zip(
            codes.tolist(), map(pattern.fullmatch, self.vocabulary.spell(codes)), strict=True
        )
        matches = {code: match for code, match in tried if match}
        found = self.only(np.isin(self.codes, list(matches)))
        return dict(zip(found.rows.tolist(), map(matches.__getitem__, found.codes), strict=True))


def place(rows: ArrayLike, columns: ArrayLike) -> Indices:
    """Return a number for each cell, which rises in the order of reading."""
    return np.atleast_1d(np.asarray(rows, np.intp) << _COLUMN_BITS | np.asarray(columns, np.intp))


def _flag_table(marks: bytes) -> bytes:
    return bytes(byte in marks for byte in range(256))
