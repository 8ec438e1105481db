"""Reading delimited text. The first block, which is all of a small file, settles the format."""

import os
import re
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from port.errors import InputError
from port.tables.blocks import Bytes, as_text, as_utf8, block_end, count_lines
from port.tables.fields import find_separator, split_rows
from port.tables.grid import Grid, from_rows, stack
from port.tables.limits import MAX_TITLE_ROWS, require_size
from port.tables.numbers import find_decimal

Progress = Callable[[int, int], None]

_FIRST_BYTES, _FIRST_LINES = 1 << 16, 3
_BLOCK_BYTES = 1 << 19  # stays in the cache, with what is made of it
_BLOCK_BYTES_PER_COLUMN = 4096  # Arrow pays for each column of each block
_LEAST_BLOCKS = 4  # of a large file, or cores would stand idle
_MAX_THREADS = 8


def read_text(path: Path, decimal: str | None, progress: Progress) -> Grid:
    """Return the cells of a text file, and report to `progress` the bytes read."""
    data = as_utf8(path)
    end = block_end(data, 0, _FIRST_BYTES, path, lines=_FIRST_LINES)
    text = as_text(data[:end])
    if re.match(r"# (Created by Octave|name: )", text):
        raise InputError(f"{path} is in Octave's text format; write it with `save -v7`")
    separator = find_separator(text, decimal, path)
    rows = split_rows(text, separator, path)
    lines = max(len(rows), count_lines(data))
    require_size(path, lines, max(map(len, rows), default=0))
    decimal = decimal or find_decimal(rows, path, usual=None if separator == ";" else ".")
    first = from_rows(rows, separator, decimal)
    if len(rows) > MAX_TITLE_ROWS and np.isnan(first.numbers).all():
        raise InputError(f"{path} has no numbers in its first {len(rows):,} rows; give a table")
    if end == len(data):
        return first
    with closing(_later_blocks(path, data, end, lines, first, decimal, progress)) as later:
        return stack(chain([first], later), lines)


def _later_blocks(
    path: Path,
    data: Bytes,
    start: int,
    lines: int,
    first: Grid,
    decimal: str | None,
    progress: Progress,
) -> Generator[Grid, None, None]:
    """Yield each block after the first: parsed in bulk if it is regular, else cell by cell."""
    from port.tables.bulk import BulkParser  # Arrow is slow to import

    parser = BulkParser.like(first, decimal)
    size = min(_BLOCK_BYTES_PER_COLUMN * first.numbers.shape[1], len(data) // _LEAST_BLOCKS)
    cuts = [start]
    while cuts[-1] < len(data):
        cuts.append(block_end(data, cuts[-1], max(size, _BLOCK_BYTES), path))
    spans = [slice(*ends) for ends in pairwise(cuts)]

    top = len(first.numbers)
    threads = ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1))
    try:
        blocks = threads.map(parser.parse, (memoryview(data)[span] for span in spans))
        for span, block in zip(spans, blocks, strict=True):
            if block is None:
                rows = split_rows(as_text(data[span]), first.separator, path, top)
                require_size(path, max(lines, top + len(rows)), max(map(len, rows), default=0))
                block = from_rows(rows, first.separator, decimal)
            yield block
            top += len(block.numbers)
            progress(span.stop, len(data))
    finally:
        threads.shutdown(cancel_futures=True)
