"""Reading the numeric arrays of .mat and .npy files."""

import math
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from port.arrays import Array, as_matrix
from port.errors import InputError
from port.tables.grid import Grid
from port.tables.limits import require_size
from port.tables.ranges import format_ranges, parse_rows
from port.tables.table import Table
from port.tables.texts import Texts

_NUMERIC_CLASSES = {"double", "single", "logical"} | {
    f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}


def read_npy(path: Path) -> Array:
    """Return the array in a .npy file, with one row per sample."""
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.load(path, mmap_mode="r")  # a map fails if the header overstates the size
    except Exception as error:  # the header is Python source, and its parser raises anything
        raise InputError(
            f"{path} is not a whole array of numbers ({error}); save it again"
        ) from None
    _require_size(path, array.shape)
    return as_matrix(array, str(path))


def read_mat(path: Path, variables: str | None) -> dict[str, Array]:
    """Return the comma-separated `variables`, or the only matrix, each with a row per sample."""
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import matfile_version

    file = str(path)
    if matfile_version(file)[0] == 2:
        return _read_hdf5(path, variables)
    shapes = {name: shape for name, shape, kind in whosmat(file) if kind in _NUMERIC_CLASSES}
    names = _choose(path, shapes, variables)
    contents = loadmat(file, variable_names=names)
    return {name: _as_table(contents[name], path, name) for name in names}


def side_by_side(matrices: Mapping[str, Array], path: Path, rows: str | None) -> Table:
    """Return the table of these matrices. Several name their columns: X1, X2, …, y."""
    if len(matrices) == 1:
        (numbers,) = matrices.values()
        header = [""] * numbers.shape[1]
    else:
        parts = {name: part.T if len(part) == 1 else part for name, part in matrices.items()}
        if len({len(part) for part in parts.values()}) > 1:
            heights = ", ".join(f"{name} has {len(part)}" for name, part in parts.items())
            raise InputError(f"{path}: the rows do not match ({heights}); save one row per sample")
        numbers = np.hstack(list(parts.values()))
        header = [
            f"{name}{number}" if part.shape[1] > 1 else name
            for name, part in parts.items()
            for number in range(1, part.shape[1] + 1)
        ]
    every = np.arange(len(numbers))
    chosen = every if rows is None else parse_rows(rows, len(numbers), path)
    skipped = np.delete(every, chosen)
    notes = (f"Rows left out: {format_ranges(skipped)}",) if len(skipped) else ()
    source = f"{path}, variable {','.join(matrices)}" if any(matrices) else str(path)
    grid = Grid(numbers, Texts.of(), np.full(len(numbers), len(header)), "")
    return Table(source, grid, chosen, 0, tuple(header), notes)


def _read_hdf5(path: Path, variables: str | None) -> dict[str, Array]:
    """Read version 7.3, which stores each matrix transposed."""
    import h5py

    with h5py.File(path) as file:
        # Links and external storage would read other files than the one that the user named.
        links = {name: file.get(name, getlink=True) for name in file}
        items = {name: file[name] for name in links if isinstance(links[name], h5py.HardLink)}
        shapes = {
            name: item.shape[::-1]
            for name, item in items.items()
            if isinstance(item, h5py.Dataset)
            and not (item.external or item.is_virtual or item.attrs.get("MATLAB_empty"))
            and np.bytes_(item.attrs.get("MATLAB_class", "")).decode() in _NUMERIC_CLASSES
        }
        names = _choose(path, shapes, variables)
        return {name: _as_table(items[name][()].T, path, name) for name in names}


def _choose(path: Path, shapes: Mapping[str, tuple[int, ...]], variables: str | None) -> list[str]:
    tables = [name for name, shape in shapes.items() if math.prod(shape) > 1]
    listed = ", ".join(f"{name} ({'×'.join(map(str, shapes[name]))})" for name in tables)
    if not tables:
        raise InputError(
            f"{path} holds no full numeric matrix; save one, or export a table with `writetable`"
        )
    if variables is None and len(tables) > 1:
        raise InputError(
            f"{path} holds {listed}; give --variable {tables[0]}, "
            f"or --variable {tables[0]},{tables[1]} to set several side by side"
        )
    names = tables if variables is None else [name.strip() for name in variables.split(",")]
    for name in names:
        if name not in shapes:
            raise InputError(f"{path} has no full numeric matrix {name!r}; it holds {listed}")
        _require_size(path, shapes[name])
    return names


def _require_size(path: Path, shape: tuple[int, ...]) -> None:
    require_size(path, math.prod(shape[:1]), math.prod(shape[1:]))


def _as_table(values: ArrayLike, path: Path, name: str) -> Array:
    if np.asarray(values).dtype.names:  # how version 7.3 stores complex numbers
        raise InputError(f"{path}: {name} is complex; save real numbers")
    return as_matrix(values, f"{path}: {name}")
