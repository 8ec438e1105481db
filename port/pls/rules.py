"""The Q² stopping rules of the original and of the textbook, without their loop over rows."""

from functools import reduce

import numpy as np

from port.arrays import Array
from port.pls.blocks import most_threads
from port.pls.kernel import EPS
from port.pls.selection import Q2_LIMIT, Q2Table
from port.pls.solution import Solution, solve
from port.pls.sources import Source, for_more
from port.pls.threads import in_stripes

FIRST_TRY = 4  # the rules mostly stop by here; if not, the count doubles
MAX_EIG_TOLERANCE = 1e-8  # the original's; it gets no direction out of covariances below this


def stop_by_q2(source: Source, *, original: bool) -> tuple[Solution, Q2Table]:
    """Return a solution, and the table of its components up to where the rule stops."""
    rows, predictors = source.data.x.shape
    limit = min(rows - 1, predictors)
    count = min(FIRST_TRY, limit)
    while True:
        solution = solve(source, count)
        if original:
            solution = _within_reach_of_max_eig(solution)
        table = _table(solution, original)
        (failed,) = (table.q2 < Q2_LIMIT).nonzero()
        if failed.size:
            kept = failed[0] + 1  # both rules keep the component that fails the test
            return solution, Q2Table(table.press[:kept], table.ss[:kept])
        if count == limit or solution.found.kept < count:
            return solution, table
        count = min(2 * count, limit)
        source = for_more(solution.source, count)


def _table(solution: Solution, original: bool) -> Q2Table:
    """Return press and ss for every component.

    The scores are orthogonal, so leaving out a row divides its residual by 1 − its leverage.
    """
    source, _, found, y_factor = solution
    rows, count = len(source.data.x), found.kept
    squares, y_loadings = found.squares[:count, None], found.y_loadings[:count]
    side = min(len(y_factor), rows)

    def sums(stripe: slice) -> tuple[Array, Array]:
        press, products = np.zeros(count), np.zeros((count, side, side))
        blocks = source.scored(found.scores[:count], stripe)
        if side == rows:  # the smaller matrix pairs the rows, so it needs them all at once
            all_scores, all_y = zip(*blocks, strict=True)
            blocks = [(np.hstack(all_scores), np.hstack(all_y))]
        for scores, y in blocks:
            freedom = np.maximum(1 - 1 / rows - np.cumsum(scores**2 / squares, axis=0), EPS)
            residuals = y * y_factor[:, None]
            for a in range(count):
                residuals -= y_loadings[a, :, None] * scores[a]
                left_out = residuals / freedom[a]
                press[a] += np.vdot(left_out, left_out)
                products[a] += residuals @ residuals.T if side < rows else residuals.T @ residuals
        return press, products

    parts = in_stripes(sums, rows, most_threads(*source.data.x.shape) if side < rows else 1)
    press, products = (reduce(np.add, terms) for terms in zip(*parts, strict=True))
    if original:
        press *= (1 - 1 / rows) ** 2  # it drops each fold's intercept, which has this effect
        ss = np.linalg.eigvalsh(products)[:, -1]  # and its norm is the spectral one
    else:
        ss = products.trace(axis1=1, axis2=2)
    return Q2Table(press * (rows - 1), ss * (rows - 1))  # from unit length to unit variance


def _within_reach_of_max_eig(solution: Solution) -> Solution:
    """Stop at the first component whose covariances the original takes for zero.

    Its weights are then too short for its regression to see, so it is counted and explains nothing.
    """
    source, _, found, _ = solution
    weights, y_loadings = solution.scaled_weights(found.kept), found.y_loadings[: found.kept]
    strength = np.sqrt(np.vecdot(y_loadings, y_loadings)) * found.squares[: found.kept]
    covariance = strength * np.abs(weights).max(axis=1) / np.vecdot(weights, weights)
    for a in range(1, found.kept):
        if covariance[a] * (len(source.data.x) - 1) <= MAX_EIG_TOLERANCE:
            y_loadings[a] = 0
            return solution._replace(found=found._replace(kept=a + 1))
    return solution
