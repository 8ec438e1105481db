"""Scores as combinations of the columns: the space for tall data, which reads x once.

Cross-products square the condition number. `trusts` sees when that has cost too many digits, and
`refined` wins them back with a second pass along the principal axes, where a small direction has
a column of its own and is no longer a difference of large ones.
"""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import chain, islice

import numpy as np

from port.arrays import Array, Flags, Indices
from port.pls.blocks import Scored, fold_blocks, most_threads
from port.pls.data import MAX_CANCELLATION, Data, Scaling, Spread
from port.pls.kernel import Components, Space
from port.pls.moments import Moments, accumulate, rough_mean, shifted_blocks
from port.pls.threads import in_stripes, team_of


class Gram:
    """The cross-products of the data. A component costs one product with an n × n matrix.

    If `batches` of folds (F, s) are given, they must cover all rows. Each fold then keeps sums of
    its own, filed under its batch's first row.
    """

    def __init__(self, data: Data, batches: Sequence[Indices] = ()) -> None:
        self.data, self.batches, self.shift = data, batches, rough_mean(data)
        self.axes: Array | None = None  # (n, d): from a row to its coordinates
        self.basis: Array | None = None  # (d, n): and back
        self._read()
        self.spread = Spread.of(len(data.x), self.shift, self.total.sums, self.total.raw)
        self.noise = data.split(self.spread.noise)[0]
        self.unrotated_folds = self.folds

    def needs_refining(self, found: Components) -> bool:
        """Tell whether a second pass would be more accurate."""
        return self.axes is None and not self.trusts(found)

    def refined(self) -> "Gram":
        """Return the same data, summed afresh along the principal axes of standardised x."""
        lengths = np.sqrt(self.data.split(self.spread.squares)[0])
        factor = np.where(lengths > 0, 1 / lengths, 0)
        directions = np.linalg.eigh(self.gram * factor * factor[:, None]).eigenvectors
        other = copy(self)
        other.axes, other.basis = directions * factor[:, None], directions.T * lengths
        other._read()
        return other

    def space(self, scaling: Scaling) -> Space:
        """Return the problem on all rows."""
        return self.space_for(self.gram.dot, self.cross, scaling, len(self.data.x))

    def space_for(
        self, dual: Callable[[Array], Array], cross: Array, scaling: Scaling, rows: int
    ) -> Space:
        """Return the problems on `rows` rows that have these cross-products with y (m, …, d)."""
        metric, y_factor, total = scaling
        # One sweep does for scores that `trusts` accepts, unless the columns differ widely in size.
        sweeps = 1 if self.basis is None and self.data.scaled else 2
        targets = cross * y_factor.T[..., None]
        return Space(self.basis, dual, targets, total, metric, self.noise, rows, sweeps)

    def trusts(self, found: Components) -> Flags:
        """Tell for each model whether the length of every score survived cancellation."""
        terms = found.scores**2 @ self.total.gram.diagonal()
        return np.asarray((terms <= MAX_CANCELLATION * found.squares).all(axis=0))

    def scored(self, scores: Array, rows: Indices | slice, mean: Array | None = None) -> Scored:
        """Yield `rows` (…, s) or a run, given the kernel's scores (…, A, d) and their centre."""
        x_mean, y_mean = self.data.split(self.mean if mean is None else mean)
        centre = scores @ x_mean[..., None]
        rotations = scores if self.axes is None else scores @ self.axes.T
        for x, y in shifted_blocks(self.data, self.shift, rows):
            yield rotations @ x.mT - centre, y - y_mean[..., None]

    def _read(self) -> None:
        self.folds = self._fold_sums() if self.batches else {}
        self.total = (
            Moments.total(map(Moments.pooled, self.folds.values())) if self.folds else self._sums()
        )
        self.mean = self.total.sums / len(self.data.x)
        x_mean = self.data.split(self.mean)[0]
        self.gram = self.total.gram - self.total.x_sums[:, None] * x_mean
        self.cross = self.total.cross - self.total.y_sums[:, None] * x_mean

    def _sums(self) -> Moments:
        rows, n = self.data.x.shape
        return Moments.total(in_stripes(self._sum, rows, most_threads(rows, n)))

    def _fold_sums(self) -> dict[int, Moments]:
        rows, n = self.data.x.shape
        cut = {held[0, 0]: [held[k] for k in fold_blocks(held, n)] for held in self.batches}
        pieces = list(chain.from_iterable(cut.values()))
        with team_of(min(most_threads(rows, n), len(pieces))) as team:
            sums = team.map(self._sum, pieces)
            return {first: Moments.joined(islice(sums, len(own))) for first, own in cut.items()}

    def _sum(self, rows: Indices | slice) -> Moments:
        return accumulate(shifted_blocks(self.data, self.shift, rows), self.axes)
