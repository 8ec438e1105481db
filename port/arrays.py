"""Turning what users pass into float arrays, or into an error that names the cause."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.errors import InputError

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def as_floats(values: ArrayLike, name: str) -> Array:
    """Return a 1-D or 2-D float64 array, without a copy where `values` already is one."""
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values; fill them in or drop their rows")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of real numbers: {error}") from None
    if array.ndim not in (1, 2):
        raise InputError(f"{name} has {array.ndim} dimensions; give one row per sample")
    if array.size == 0:
        raise InputError(f"{name} is empty: its shape is {array.shape}")
    return array


def as_matrix(values: ArrayLike, name: str) -> Array:
    """Return a 2-D float64 array; a 1-D input becomes one column."""
    array = as_floats(values, name)
    return array[:, None] if array.ndim == 1 else array


def column_names(values: object) -> tuple[str, ...] | None:
    """Return a DataFrame's column names or a Series' name, and None for anything else."""
    if (columns := getattr(values, "columns", None)) is not None:
        return tuple(map(str, columns))
    name = getattr(values, "name", None)
    return None if name is None else (str(name),)


def require_same_rows(x: Array, y: Array, x_name: str = "x", y_name: str = "y") -> None:
    """Raise unless the two arrays describe the same number of samples."""
    if len(x) != len(y):
        raise InputError(
            f"{x_name} has {len(x)} rows but {y_name} has {len(y)}; give one row per sample in both"
        )


def require_finite(array: Array, name: str, columns: Sequence[str] | None = None) -> None:
    """Raise, naming the first NaN or Inf in `array`, if it has one."""
    finite = np.isfinite(array)
    if finite.all():
        return
    index = np.unravel_index(np.argmin(finite), array.shape)
    cell = f"{name}[{', '.join(map(str, index))}]"
    if columns and array.ndim == 2:
        cell += f" (column {columns[int(index[-1])]!r})"
    value = "NaN" if np.isnan(array[index]) else "Inf"
    raise InputError(f"{cell} is {value}; fill it in or drop its row")
