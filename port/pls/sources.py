"""Choosing the space in which a problem costs least: the rows, or the columns."""

from functools import partial

from port.pls.data import Data, is_far_from_zero, measure
from port.pls.gram import Gram
from port.pls.rows import Rows
from port.pls.stream import Stream

Source = Rows | Gram | Stream

# Forming xᵀx costs one component for each so many columns: few while x is in the cache, and more
# as a component has to fetch it from further away.
NEAR_COLUMNS, FAR_COLUMNS, CELLS_PER_COLUMN = 7, 48, 2**17
RESPONSE_COST = 8  # a component spends on each response what it does on so many predictors
REFINING_COST = 5  # rotating xᵀx to its principal axes costs so many times forming it
HELD_ROWS_COST = 100  # correcting xᵀx for the left-out rows costs about so many products with it
SMALL_CELLS = 2**12  # up to here the number of calls decides, not the arithmetic
LARGE_CELLS = 2**23  # a tall x of this size is not copied, even where that would be faster
STREAM_COLUMNS = 32  # forming xᵀx of such an x costs one pass over it for each so many columns


def source_for(data: Data, count: int) -> Source:
    """Read the data for one model of `count` components."""
    return measure(data, partial(_first_pass, count=count))


def for_more(source: Source, count: int) -> Source:
    """Return `source`, unless another has become cheaper now that `count` components are wanted."""
    if isinstance(source, Stream) and not _stream_pays(source.data, count):
        return Gram(source.data)
    return source


def more_precise(source: Source, count: int) -> Source:
    """Read the data again, in a way that loses fewer digits."""
    data = source.data
    if isinstance(source, Gram) and (_is_large(data) or _gram_pays(data, count / REFINING_COST)):
        return source.refined()
    return Gram(data) if _is_large(data) else Rows.copied(data)


def gram_suits_folds(data: Data, components: int) -> bool:
    """Tell whether to form xᵀx for batches of folds, which have so many components in all."""
    rows, n = data.x.shape
    is_tall = rows * components >= n * (components + HELD_ROWS_COST)
    # A batch fetches x once for all of its folds.
    return _is_large(data) or (is_tall and _gram_pays(data, components, NEAR_COLUMNS))


def _first_pass(data: Data, count: int) -> Source:
    (rows, n), m = data.x.shape, data.y.shape[1]
    if _is_large(data):
        return Stream(data) if _stream_pays(data, count) else Gram(data)
    is_tall = rows > max(2 * n, m) and rows * n > SMALL_CELLS
    if is_tall and _gram_pays(data, count):
        return Gram(data)
    return Rows.borrowed(data) or Rows.copied(data)


def _stream_pays(data: Data, count: int) -> bool:
    x = data.x
    suits_blas = x.itemsize in x.strides and min(x.strides) > 0
    return x.shape[1] > STREAM_COLUMNS * count and suits_blas and not is_far_from_zero(x)


def _gram_pays(data: Data, components: float, most_columns: int = FAR_COLUMNS) -> bool:
    n, m = data.x.shape[1], data.y.shape[1]
    columns = min(max(NEAR_COLUMNS, data.x.size / CELLS_PER_COLUMN), most_columns)
    return bool(n * n < columns * components * (n + RESPONSE_COST * m))


def _is_large(data: Data) -> bool:
    rows, n = data.x.shape
    return bool(rows > 10 * n and rows * n > LARGE_CELLS)
