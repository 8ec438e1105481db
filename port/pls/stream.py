"""Cross-products that are applied and never formed: the space for few components of a large x."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from port.arrays import Array
from port.pls.blocks import BLOCK_CELLS, Scored, most_threads, stripes
from port.pls.data import MAX_CANCELLATION, Data, Scaling, Spread
from port.pls.kernel import Components, Space
from port.pls.moments import product, rough_mean, shifted_blocks
from port.pls.threads import in_stripes

PASS_ROWS = 1024  # shorter blocks are slow to read in Fortran order


class Stream:
    """A tall x, left where it is. A component costs one pass over it.

    Scores are combinations of the columns, as in a `Gram`.
    """

    def __init__(self, data: Data) -> None:
        self.data, self.shift = data, rough_mean(data)
        measured = self._summed(self._measure)
        self.spread = Spread.of(len(data.x), self.shift, *measured[:2])
        x_offset, y_offset = data.split(self.spread.offset)
        self.cross = data.split(measured[2:])[0] - len(data.x) * np.outer(y_offset, x_offset)
        self.x_mean = data.split(self.shift)[0] + x_offset

    def space(self, scaling: Scaling) -> Space:
        """Return the problem on all rows."""
        metric, y_factor, total = scaling
        targets, noise = self.cross * y_factor[:, None], self.data.split(self.spread.noise)[0]
        return Space(None, self._dual, targets, total, metric, noise, len(self.data.x))

    def needs_refining(self, found: Components) -> bool:
        """Tell whether a score lost too many digits: as in a `Gram`, and once to the means."""
        squares = self.data.split(self.spread.squares)[0]
        raw = squares + len(self.data.x) * self.x_mean**2
        terms = np.sqrt(found.scores**2 @ squares) * np.sqrt(found.scores**2 @ raw)
        return bool(np.any(terms > MAX_CANCELLATION * found.squares))

    def scored(self, scores: Array, rows: slice) -> Scored:
        """Yield a run of `rows`, given the kernel's scores (A, n)."""
        x_offset, y_offset = self.data.split(self.spread.offset[None])
        for x, y in shifted_blocks(self.data, self.shift, rows):
            yield scores @ x.T - scores @ x_offset.T, y - y_offset.T

    def _dual(self, score: Array) -> Array:
        return self._summed(partial(self._apply, score))

    def _apply(self, score: Array, rows: slice) -> Array:
        """Return these rows' share of xᵀx @ `score`, centred, using each block while it is near."""
        x, centre, dual = self.data.x[rows], self.x_mean @ score, np.zeros_like(score)
        for block in stripes(len(x), 1 + min(x.size // BLOCK_CELLS, len(x) // PASS_ROWS)):
            values = x[block] @ score - centre
            dual += product(values, x[block]) - values.sum() * self.x_mean
        return dual

    def _measure(self, rows: slice) -> Array:
        """Return the shifted columns' sums, their sums of squares, and yᵀx; (2 + m, n + m)."""
        totals = np.zeros((2 + self.data.y.shape[1], len(self.shift)))
        of_x, of_y = self.data.split(totals)
        for x, y in shifted_blocks(self.data, self.shift, rows):
            of_x[0] += product(np.ones(len(x)), x)
            of_x[1] += np.einsum("ij,ij->j", x, x)
            of_x[2:] += product(y, x)
            of_y[:2] += y.sum(axis=1), np.vecdot(y, y)
        return totals

    def _summed(self, work: Callable[[slice], Array]) -> Array:
        rows, n = self.data.x.shape
        return reduce(np.add, in_stripes(work, rows, most_threads(rows, n)))
