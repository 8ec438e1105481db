"""Parsing regular blocks of a large text file with Arrow, many times faster than cell by cell."""

from collections.abc import Collection
from dataclasses import dataclass
from string import ascii_letters

import numpy as np
import pyarrow as pa
from pyarrow import csv

from port.arrays import Array
from port.tables.fields import WHITESPACE
from port.tables.grid import Grid
from port.tables.numbers import parse_number
from port.tables.texts import Texts, Vocabulary, place

Block = bytes | memoryview

_TEXT = pa.dictionary(pa.int32(), pa.string())
# No number has these bytes. Those from 0xE4 begin the Chinese characters.
_WORD_MARKS = bytes({*f"{ascii_letters}:/_".encode(), *range(0xE4, 0xEA)} - {*b"dDeE"})


@dataclass(frozen=True)
class BulkParser:
    """Parses blocks whose rows all have `width` fields. Several threads may use it at once."""

    separator: str
    decimal: str | None
    width: int
    wordy: frozenset[int]  # the columns in which text is expected

    @classmethod
    def like(cls, first: Grid, decimal: str | None) -> "BulkParser":
        """Return a parser for rows like the last of the `first` block."""
        width, last = int(first.lengths[-3:].max(initial=0)), len(first.numbers) - 1
        wordy = frozenset(first.texts.among(last, np.arange(width)).columns.tolist())
        return cls(first.separator, decimal, width, wordy)

    def parse(self, block: Block) -> Grid | None:
        """Return the cells of `block`, or None unless they are as `fields` would find them."""
        if not self.width or not self.separator.isascii():
            return None
        if self.separator == WHITESPACE:
            block = bytes(block)
            is_marked = any(mark in block for mark in b'%;"')
            if is_marked or (not block.isascii() and "\u3000".encode() in block):
                return None
            block = _with_semicolons(block)
        try:
            return self._grid(self._read_typed(block))
        except pa.ArrowException:
            return None

    def _read_typed(self, block: Block) -> pa.Table:
        """Return the block with each column as numbers if it can be, and else as text."""
        try:
            return self._read(block, self.wordy)
        except pa.ArrowInvalid:
            inferred = self._read(block, None).schema.types
            numeric = (pa.int64(), pa.float64(), pa.null())
            return self._read(block, {c for c, kind in enumerate(inferred) if kind not in numeric})

    def _read(self, block: Block, wordy: Collection[int] | None) -> pa.Table:
        names = list(map(str, range(self.width)))
        types = {}
        if wordy is not None:
            types = dict.fromkeys(names, pa.float64()) | {str(c): _TEXT for c in wordy}
        return csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(
                delimiter=";" if self.separator == WHITESPACE else self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            csv.ConvertOptions(
                column_types=types, null_values=[""], decimal_point=self.decimal or "."
            ),
        )

    def _grid(self, table: pa.Table) -> Grid | None:
        (batch,) = table.combine_chunks().to_batches()
        wordy = {c: batch.column(c) for c, kind in enumerate(batch.schema.types) if kind == _TEXT}
        for column in wordy:
            batch = batch.set_column(column, str(column), pa.nulls(len(batch), pa.float64()))
        numbers = batch.to_tensor(null_to_nan=True).to_numpy()
        missing = numbers.size - np.count_nonzero(np.isfinite(numbers))
        if missing and missing != sum(column.null_count for column in batch.columns):
            return None  # Arrow took "nan" or "inf" for a number
        parts = [self._texts(cells, column, numbers) for column, cells in wordy.items()]
        texts = Texts.joined(parts)
        if any(mark in texts.vocabulary.utf8 for mark in b'\r\n"'):
            return None  # the two parsers may disagree about where such a cell ends
        if len(parts) > 1:
            texts = texts.only(np.argsort(texts.places, stable=True))
        return Grid(numbers, texts, np.full(len(numbers), self.width), self.separator)

    def _texts(self, cells: pa.DictionaryArray, column: int, numbers: Array) -> Texts:
        """Return those of a column's `cells` that hold text, and put the others into `numbers`."""
        _, offsets, utf8 = cells.dictionary.buffers()
        bounds = np.frombuffer(offsets, np.int32, len(cells.dictionary) + 1).astype(np.intp)
        vocabulary = Vocabulary(utf8.to_pybytes()[: bounds[-1]], bounds)
        is_text = vocabulary.contain(_WORD_MARKS)
        values, doubtful = np.full(len(is_text), np.nan), np.flatnonzero(~is_text)
        spelt = vocabulary.spell(doubtful)
        values[doubtful] = [parse_number(text, self.decimal) for text in spelt]
        is_text[doubtful] = np.isnan(values[doubtful]) & np.fromiter(map(bool, spelt), bool)

        codes = np.from_dlpack(cells.indices).astype(np.intp)  # `to_numpy` would import pandas
        numbers[:, column] = values[codes]
        rows = np.flatnonzero(is_text[codes])
        return Texts(place(rows, column), codes[rows], vocabulary)


def _with_semicolons(block: bytes) -> memoryview:
    """Put a semicolon for the first of the blanks between two fields. Arrow skips the others."""
    text = np.frombuffer(block + b"\n", np.uint8)
    is_blank = (text == ord(" ")) | (text == ord("\t"))
    is_end = (text == ord("\n")) | (text == ord("\r"))
    follows_field = np.zeros_like(is_blank)
    np.greater(is_blank[1:], is_blank[:-1] | is_end[:-1], out=follows_field[1:])
    if (trailing := np.flatnonzero(is_blank[:-1] & is_end[1:])).size:
        starts = np.flatnonzero(np.diff(is_blank, prepend=False) & is_blank)
        follows_field[starts[np.searchsorted(starts, trailing, "right") - 1]] = False
    return memoryview(np.maximum(text, follows_field.view(np.uint8) * ord(";"))[:-1])
