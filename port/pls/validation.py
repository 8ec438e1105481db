"""True cross-validation: centring, scaling and components are refitted in every fold.

Folds advance together, each as the whole data less its own rows. A fold for which that subtraction
costs too many digits is done again more carefully, and in the end by an ordinary fit.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from port.arrays import Array, Indices
from port.errors import InputError
from port.pls.blocks import SHARED_CELLS, stripes
from port.pls.data import Data, checked, measure, require_count, require_varying_y
from port.pls.folds import Folds, fold_labels, rows_by_fold
from port.pls.gram import Gram
from port.pls.leaving_out import leave_out
from port.pls.press import press_of_rows
from port.pls.rows import Rows
from port.pls.selection import CrossValidation
from port.pls.solution import as_model, solve
from port.pls.sources import gram_suits_folds, source_for
from port.pls.threads import Team, team_of

Progress = Callable[[int, int], None]

DEFAULT_MAX_COMPONENTS = 25
BATCH_CELLS = 2**21  # what a batch of folds may hold, so that it stays in the cache
SHARED_FOLDS = 64  # half of fewer would make thin, slow matrix products


def cross_validate(
    x: ArrayLike,
    y: ArrayLike,
    *,
    max_components: int | None = None,
    folds: Folds = "auto",
    scale: bool = True,
    progress: Progress | None = None,
) -> CrossValidation:
    """Measure the error on left-out rows, for every component count at once.

    Parameters
    ----------
    x : array_like, shape (N, n) or (N,)
    y : array_like, shape (N, m) or (N,)
    max_components : int, optional
        By default 25, or as many as the smallest training set allows.
    folds : "auto", "loo", int or array_like of shape (N,)
        "loo" leaves out one row at a time. A number k deals the rows into k folds in order of the
        first response. Labels leave out together the rows that share one. "auto" is "loo" up to
        100 rows and 10 folds beyond.
    scale : bool
        Whether to divide the centred columns of x and y by their standard deviations.
    progress : callable, optional
        Called as ``progress(done, total)``, in folds.

    Returns
    -------
    CrossValidation
        Its `rmse` has shape (components, m), in y's units.
    """
    return validate(checked(x, y, scale), max_components, folds, progress)[0]


@np.errstate(all="ignore")
def validate(
    data: Data, max_components: int | None, folds: Folds, progress: Progress | None
) -> tuple[CrossValidation, Rows | Gram]:
    """Cross-validate, and return the data as they were read, for a final fit to reuse."""
    groups = rows_by_fold(fold_labels(data.y, folds))
    n_folds, rows = sum(map(len, groups)), len(data.x)
    count = _component_count(max_components, data.x.shape[1], rows - groups[-1].shape[1])
    if progress:
        progress(0, n_folds)
    first_pass, batches, threads = _plan(data, groups, count)
    with team_of(threads) as team:
        source = measure(data, first_pass)
        require_varying_y(source.data, source.spread)
        data, press, done = source.data, np.zeros((count + 1, data.y.shape[1])), 0
        for finished, errors in _fold_errors(source, batches, count, team):
            press += errors
            done += finished
            if progress:
                progress(done, n_folds)
    unit = 1.0 if data.unit is None else data.split(data.unit)[1]
    rmse = np.where(np.isnan(press), np.inf, np.sqrt(press / rows) * unit)
    y_sd = np.sqrt(data.split(source.spread.squares)[1] / (rows - 1)) * unit
    return CrossValidation(rmse[1:], rmse[0], y_sd, n_folds), source


def _component_count(asked: int | None, predictors: int, training_rows: int) -> int:
    if training_rows < 2:
        raise InputError(
            f"a fold leaves {training_rows} row to train on; give more rows or smaller folds"
        )
    if asked is None:
        return min(predictors, training_rows - 1, DEFAULT_MAX_COMPONENTS)
    return require_count(asked, "max_components", training_rows, predictors)


class Plan(NamedTuple):
    """How to read the data, the batches of folds, and how many threads those can keep busy."""

    first_pass: Callable[[Data], Rows | Gram]
    batches: list[Indices]
    threads: int


def _plan(data: Data, groups: list[Indices], count: int) -> Plan:
    """Choose the space that suits the data, and cut the folds into batches."""
    (rows, n), m, n_folds = data.x.shape, data.y.shape[1], sum(map(len, groups))

    def batches(budget: int, cells_per_fold: int, cells_per_row: int = n + m) -> list[Indices]:
        cut = []
        for group in groups:
            cells = cells_per_fold + group.shape[1] * cells_per_row
            # Cores share a power of two. With several responses, BLAS's threads would mostly wait.
            pieces = 1 << ((len(group) - 1) // max(1, budget // cells)).bit_length()
            if m > 1 and len(group) >= SHARED_FOLDS and len(group) * cells > SHARED_CELLS:
                pieces = max(2, pieces)
            cut += [group[folds] for folds in stripes(len(group), pieces)]
        return cut

    if not gram_suits_folds(data, count * n_folds):
        # A batch reads all of x for each component, so it should be worth the trip.
        held = batches(max(BATCH_CELLS, 2 * rows * n), 2 * count * rows + 2 * (m + 1) * (n + rows))
        return Plan(Rows.copied, held, 1 + len(held) - len(groups))
    if rows <= n * n_folds:
        held = batches(BATCH_CELLS, 2 * (count + m) * n)
        return Plan(Gram, held, 1 + len(held) - len(groups))
    # Folds this large have cross-products smaller than their rows, and little work after those.
    held = batches(BATCH_CELLS, (2 * (count + m) + n) * n, cells_per_row=0)
    return Plan(partial(Gram, batches=held), held, 1)


def _fold_errors(
    source: Rows | Gram, batches: list[Indices], count: int, team: Team
) -> Iterator[tuple[int, Array]]:
    """Yield numbers of finished folds, with their summed squared errors (count + 1, m)."""
    results = team.map(partial(leave_out, source, count=count), batches)
    for done, (press, balanced, precise) in enumerate(results):
        if (balanced & ~precise).any() and isinstance(source, Gram) and source.axes is None:
            results.close()
            yield from _fold_errors(source.refined(), batches[done:], count, team)
            return
        sound = balanced & precise
        yield int(sound.sum()), press[:, sound].sum(axis=1)
        for rows in batches[done][~sound]:
            yield 1, _refit(source.data, rows, count)


def _refit(data: Data, held: Indices, count: int) -> Array:
    """Return one fold's squared errors from a fit that never sees its rows."""
    x, y = (np.delete(table, held, axis=0) for table in (data.x, data.y))
    fit = as_model(solve(source_for(data._replace(x=x, y=y), count), count), count)
    x_unit, y_unit = data.split(data.in_user_units(np.ones(x.shape[1] + y.shape[1])))
    centred = data.x[held] * x_unit - fit.x_mean
    scores, loadings = np.zeros((count, len(held))), np.zeros((count, y.shape[1]))
    scores[: fit.n_components] = (centred / fit.x_scale @ fit.rotations).T
    loadings[: fit.n_components] = fit.y_loadings.T * fit.y_scale / y_unit
    return press_of_rows([(scores, (data.y[held] - fit.y_mean / y_unit).T)], loadings)
