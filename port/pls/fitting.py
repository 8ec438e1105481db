"""The public ways to fit a model."""

import warnings
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from port.arrays import Array
from port.errors import InputError
from port.pls.data import Data, checked, require_count, require_varying_y
from port.pls.folds import Folds
from port.pls.model import PLSFit
from port.pls.rules import FIRST_TRY, stop_by_q2
from port.pls.selection import CrossValidation, Selection
from port.pls.solution import Solution, as_model, rank_up_to, solve
from port.pls.sources import source_for
from port.pls.validation import Progress, validate

ComponentRule = Literal["cv", "original", "textbook"] | int

MAX_UNSCALED_RATIO = 1e12  # the error of a component grows as (ratio × 1e-16)², to 1e-8 here
MAX_DECADES = 300  # floats end near 1e±308


class NoSignalWarning(UserWarning):
    """No component count predicts left-out rows better than the mean of y does."""


def pls_regress(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Fit the model that `PLS_Regress.m` fits.

    Parameters
    ----------
    x : array_like, shape (N, n) or (N,)
    y : array_like, shape (N, m) or (N,)

    Returns
    -------
    sol : ndarray, shape (n + 1, m)
        One equation a column, intercept first, in the data's units.
    yhat : ndarray, shape (N, m)
        The fitted values.

    Raises
    ------
    InputError
        For NaN, Inf, a constant column of y, a single row, or unequal numbers of rows.

    Examples
    --------
    >>> sol, yhat = pls_regress([[1, 0], [2, 1], [3, 1], [4, 5]], [3, 4, 6, 4])
    >>> sol.round(6).ravel().tolist()
    [1.0, 2.0, -1.0]
    """
    data = checked(x, y, scale=True)
    fit = _by_q2(data, "original")
    if not fit.y_sd.all():
        column = int(np.argmin(fit.y_sd))
        name = f" (column {data.y_names[column]!r})" if data.y_names else ""
        raise InputError(f"y[:, {column}]{name} is constant, so it cannot be standardised; drop it")
    return fit.sol, fit.predict(data.x)


def fit_pls(
    x: ArrayLike,
    y: ArrayLike,
    *,
    components: ComponentRule = "cv",
    scale: bool = True,
    folds: Folds = "auto",
    max_components: int | None = None,
    x_names: Sequence[str] | None = None,
    y_names: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> PLSFit:
    """Fit partial least squares.

    Parameters
    ----------
    x : array_like, shape (N, n) or (N,)
    y : array_like, shape (N, m) or (N,)
    components : "cv", "original", "textbook" or int
        "cv" takes the count with the lowest cross-validated error. "original" is the stopping
        rule of `PLS_Regress.m`, and "textbook" the Q² rule that it set out to follow.
        A number may not exceed the rank of centred x. The model has fewer components than that
        if more would not change it.
    scale : bool
        Whether to divide the centred columns of x and y by their standard deviations.
    folds, max_components, progress
        As for `cross_validate`. Only "cv" uses them.
    x_names, y_names : sequence of str, optional
        Column names. By default those of a DataFrame.

    Returns
    -------
    PLSFit

    Warns
    -----
    NoSignalWarning
        If no component beats the mean of y.
    """
    data = checked(x, y, scale, x_names, y_names)
    if not isinstance(components, str):
        fit = _by_count(data, require_count(components, "components", *data.x.shape))
    elif components == "cv":
        fit = _by_cross_validation(data, max_components, folds, progress)
    elif components in ("original", "textbook"):
        fit = _by_q2(data, components)
    else:
        raise InputError(
            f'components is {components!r}; give "cv", "original", "textbook" or a number'
        )
    table = fit.selection
    if not fit.n_components or (isinstance(table, CrossValidation) and not table.beats_mean):
        warnings.warn(
            "no component beats the mean of y, so x does not seem to predict it",
            NoSignalWarning,
            stacklevel=2,
        )
    return fit


@np.errstate(all="ignore")
def _by_count(data: Data, count: int) -> PLSFit:
    solution = solve(source_for(data, count), count)
    fit = _finish(solution, count, "fixed", None)
    if fit.n_components < count and (rank := rank_up_to(solution, count)) < count:
        raise InputError(
            f"components is {count}, but centred x has rank {rank}; ask for no more than that"
        )
    return fit


@np.errstate(all="ignore")
def _by_cross_validation(
    data: Data, max_components: int | None, folds: Folds, progress: Progress | None
) -> PLSFit:
    table, source = validate(data, max_components, folds, progress)
    count = table.n_components
    return _finish(solve(source, count), count, "cv", table)


@np.errstate(all="ignore")
def _by_q2(data: Data, rule: str) -> PLSFit:
    solution, table = stop_by_q2(source_for(data, FIRST_TRY), original=rule == "original")
    return _finish(solution, len(table.press), rule, table)


def _finish(solution: Solution, count: int, rule: str, selection: Selection) -> PLSFit:
    data = solution.source.data
    require_varying_y(data, solution.source.spread)
    fit = as_model(solution, count, rule, selection)
    if not data.scaled:
        _require_comparable_columns(fit, count)
    if data.unit is not None:  # only numbers that had to be rescaled can be this far apart
        _require_finite_equation(fit)
    return fit


def _require_comparable_columns(fit: PLSFit, count: int) -> None:
    """Raise if a component needed columns that drown in the rounding error of the largest."""
    floor = fit.x_sd.max() / MAX_UNSCALED_RATIO
    drowned = np.flatnonzero((fit.x_sd > 0) & (fit.x_sd < floor))
    if drowned.size and (fit.n_components < count or np.any(fit.score_sd < floor)):
        raise InputError(
            f"x[:, {fit.x_sd.argmax()}] varies over {MAX_UNSCALED_RATIO:.0e} times as much as "
            f"x[:, {drowned[0]}], which is lost beside it; scale x, or change their units"
        )


def _require_finite_equation(fit: PLSFit) -> None:
    """Raise if x and y are in such different units that a slope is beyond floating point."""
    x_sd, y_sd = np.log10(fit.x_sd[fit.x_sd > 0]), np.log10(fit.y_sd[fit.y_sd > 0])
    too_far = x_sd.size and max(y_sd.max() - x_sd.min(), x_sd.max() - y_sd.min()) > MAX_DECADES
    if too_far or not np.isfinite(fit.sol).all():
        raise InputError(
            f"a column of x and one of y differ in size by more than 1e{MAX_DECADES}, so the "
            "equation cannot be written in floating point; change their units"
        )
