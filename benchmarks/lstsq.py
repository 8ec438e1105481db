"""Time `port.lstsq` against NumPy and SciPy, and check that their answers agree.

Run it as ``python benchmarks/lstsq.py``. Our times include validation, standard errors, fitted
values and residuals; the peers return coefficients alone.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import scipy.linalg
from timing import duration, peak_bytes, print_table, race

from port.arrays import Array
from port.lstsq import fit_line, fit_linear, fit_polynomial, solve
from port.lstsq.pairs import Pair, add, multiply

Solver = Callable[[], Array]
Row = tuple[str, ...]

HEADER = ("Problem", "Ours", "Fastest peer", "Speed-up", "Difference", "Our peak memory")
# The peers' error grows with the condition number κ; this is ample for κ up to about 100.
AGREEMENT = 1e-11
# NumPy and SciPy each have a BLAS, whose threads spin for 0.1 s after a call and slow the other.
SPIN = 0.15
LARGE = ((1_000_000, 20), (100_000, 200))

rng = np.random.default_rng(0)


def compare(
    label: str, ours: Solver, peers: Mapping[str, Solver], agreement: float = AGREEMENT
) -> Row:
    """Race the solvers. The difference is the worst peer's, relative to the largest coefficient."""
    coef = ours()
    difference = max(np.abs(peer() - coef).max() for peer in peers.values()) / np.abs(coef).max()
    if not difference <= agreement:
        raise SystemExit(f"{label}: the answers differ by {difference:.1e}")
    times = race({"ours": ours, **peers}, seconds=0.3, pause=SPIN)
    best = min(peers, key=times.__getitem__)
    return (
        label,
        duration(times["ours"]),
        f"{duration(times[best])} ({best})",
        f"{times[best] / times['ours']:.2g}×",
        f"{difference:.0e}",
        f"{peak_bytes(ours) / 1e6:.1f} MB",
    )


def lstsq_peers(a: Array, b: Array) -> dict[str, Solver]:
    """Return both libraries' solvers. NumPy is told not to drop small singular values."""
    return {
        "NumPy": lambda: np.linalg.lstsq(a, b, rcond=1e-15)[0],
        "SciPy": lambda: scipy.linalg.lstsq(a, b)[0],
    }


def system(rows: int, columns: int, *sides: int, noise: float = 0.1) -> tuple[Array, Array]:
    """Return a well-conditioned a, and a noisy combination of its columns."""
    a = rng.normal(size=(rows, columns))
    return a, a @ rng.normal(size=(columns, *sides)) + noise * rng.normal(size=(rows, *sides))


def solving(label: str, a: Array, b: Array, agreement: float = AGREEMENT, **options: str) -> Row:
    """Compare `solve` with both libraries."""
    label = f"{len(a):,}×{a.shape[1]:,}{label}"
    return compare(label, lambda: solve(a, b, **options).coef, lstsq_peers(a, b), agreement)


def well_conditioned() -> Iterator[Row]:
    """The default path, from large systems to tiny ones."""
    for shape in LARGE:
        a, b = system(*shape)
        yield solving("", a, b)
        yield solving(", Fortran order", np.asfortranarray(a), b)
    for shape in ((1_000_000, 3), (10_000, 50), (2_000, 1_000), (1_000, 10), (20, 3)):
        yield solving("", *system(*shape))
    x, y = system(1_000_000, 20)
    y += 1
    yield compare(
        "1,000,000×20, `fit_linear`",
        lambda: fit_linear(x, y).coef,
        lstsq_peers(np.column_stack([np.ones(len(x)), x]), y),
    )


def accuracy() -> Iterator[Row]:
    """Each solver's worst relative error in a coefficient, on the two large systems."""
    for rows, columns in LARGE:
        a, b = system(rows, columns)
        coef = solve(a, b).coef
        # The truth is `coef` plus NumPy's fit to its residuals, taken element-wise to 32 digits.
        residuals = Pair(b)
        for column, weight in zip(a.T, coef, strict=True):
            residuals = add(residuals, multiply(Pair(column.copy()), Pair(-weight)))
        correction = np.linalg.lstsq(a, residuals.high)[0]
        answers = [coef, *(peer() for peer in lstsq_peers(a, b).values())]
        errors = [np.abs((answer - coef - correction) / coef).max() for answer in answers]
        if errors[0] > min(errors):
            raise SystemExit(f"{rows}×{columns}: a peer is more accurate: {errors}")
        yield (f"{rows:,}×{columns}", *(f"{error:.1e}" for error in errors))


def demanding() -> Iterator[Row]:
    """Systems that need QR, more precision or more output."""
    for rows, columns in LARGE:
        a, b = system(rows, columns)
        yield solving(', `method="qr"`', a, b, method="qr")
        yield solving(", no noise", a, a @ rng.normal(size=columns))
        rotation = np.linalg.qr(rng.normal(size=(columns, columns)))[0]
        a = a @ (np.logspace(0, -10, columns)[:, None] * rotation)
        yield solving(", κ = 1e10", a, b, agreement=1e10 * AGREEMENT / 100)
    yield solving(", 100 right-hand sides", *system(10_000, 50, 100))
    yield solving(", minimum norm", *system(100, 2_000), dependent="minimum_norm")


def curves() -> Iterator[Row]:
    """Lines and polynomials, against `numpy.polyfit`."""
    for points, degree, noise in (
        (1_000_000, 1, 1.0),
        (1_000_000, 1, 0.0),
        (10_000, 1, 1.0),
        (20, 1, 1.0),
        (1_000_000, 5, 1.0),
        (100, 3, 1.0),
    ):
        x = rng.uniform(-1, 3, points)
        y = np.polyval(rng.normal(size=degree + 1), x) + noise * rng.normal(size=points)
        yield curve(x, y, degree, "" if noise else ", no noise")


def curve(x: Array, y: Array, degree: int, note: str) -> Row:
    """Compare one line or polynomial."""
    peers = {"polyfit": lambda: np.polyfit(x, y, degree)[::-1]}
    if degree == 1:
        return compare(f"`fit_line`, {len(x):,} points{note}", lambda: fit_line(x, y).coef, peers)
    label = f"`fit_polynomial`, degree {degree}, {len(x):,} points{note}"
    return compare(label, lambda: fit_polynomial(x, y, degree).coef, peers)


if __name__ == "__main__":
    print_table("Least squares: well-conditioned systems", HEADER, well_conditioned())
    print_table("Least squares: relative error", ("Problem", "Ours", "NumPy", "SciPy"), accuracy())
    print_table("Least squares: demanding systems", HEADER, demanding())
    print_table("Least squares: lines and polynomials", HEADER, curves())
