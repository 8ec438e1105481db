"""cross_validate equals a loop that refits every fold from nothing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from port import InputError, cross_validate
from port.pls import fold_labels, validation

AGREEMENT = 1e-8  # of each error, relative; the promise made in the documentation

# Wide data are masked; tall data lose each fold's rows, or each fold's own cross-products.
CASES = {"masked": (14, 20, "loo"), "less rows": (20, 6, "loo"), "less sums": (63, 6, 4)}
each_case = pytest.mark.parametrize(("rows", "n", "folds"), CASES.values(), ids=CASES)


@pytest.fixture(scope="session")
def assert_matches(refit_rmse):
    def check(x, y, count, folds, scale=True, exact=True):
        found = cross_validate(x, y, max_components=count, folds=folds, scale=scale)
        expected = refit_rmse(x, y, count, fold_labels(y, folds), scale, exact)
        assert_allclose(found.rmse, expected, rtol=AGREEMENT)

    return check


@pytest.mark.regression
@given(
    rows=st.integers(10, 40),
    n=st.integers(3, 45),
    m=st.integers(1, 5),
    folds=st.sampled_from(["loo", 2, 3, 7]),
    scale=st.booleans(),
    seed=st.integers(0, 2**32),
)
def test_matches_a_refit_loop(sample, assert_matches, rows, n, m, folds, scale, seed):
    assert_matches(*sample(rows, n, m, seed), 3, folds, scale, exact=False)


@pytest.mark.parametrize("n", [3, 15, 60])
def test_the_users_labels_may_be_text_and_uneven(sample, assert_matches, n):
    labels = np.random.default_rng(0).permutation(list("a" * 22 + "bbbbbbcccccdeffg"))
    assert_matches(*sample(len(labels), n, 2), 3, labels, exact=False)


@each_case
def test_batches_and_blocks_change_nothing(sample, assert_matches, monkeypatch, rows, n, folds):
    monkeypatch.setattr(validation, "BATCH_CELLS", 300)
    monkeypatch.setattr("port.pls.blocks.BLOCK_CELLS", 1)
    monkeypatch.setattr("port.pls.blocks.MAX_BLOCK_CELLS", 30)
    assert_matches(*map(np.asfortranarray, sample(rows, n, 2)), 4, folds, exact=False)


@each_case
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_offsets_in_any_units(sample, assert_matches, rows, n, folds, scale, unit):
    x, y = ((table + 1e9) * unit for table in sample(rows, n, 1))
    assert_matches(x, y, 3, folds, scale)


@each_case
@pytest.mark.parametrize("side", [0, 1], ids=["x", "y"])
def test_a_column_that_is_constant_without_one_fold(sample, assert_matches, rows, n, folds, side):
    data = sample(rows, n, 2)
    data[side][:, 1] = 0.1
    data[side][4, 1] = 7
    assert_matches(*data, 3, folds)


@each_case
@pytest.mark.parametrize("side", [0, 1], ids=["x", "y"])
@pytest.mark.parametrize("outlier", [1e4, 1e12, 1e100])
def test_one_huge_outlier(sample, assert_matches, rows, n, folds, side, outlier):
    data = sample(rows, n, 2)
    data[side][4, 1] = outlier
    assert_matches(*data, 3, folds)


def test_an_outlier_in_unscaled_data_of_extreme_units(sample, assert_matches):
    x, y = sample(20, 4, 1)
    x[4, 1] = 1e5
    assert_matches(x * [1e200, 1e201, 1e202, 1e200], y * 1e190, 3, "loo", scale=False)


@pytest.mark.parametrize(("rows", "n", "folds"), [(30, 40, 10), (60, 30, 20), (130, 30, 3)])
def test_near_collinear_spectra_at_25_components(spectra, assert_matches, rows, n, folds):
    assert_matches(*spectra(rows, n, 1, 1e-5), 25, folds)


@pytest.mark.parametrize("name", ["corn", "tecator"])
def test_real_spectra_at_25_components(published, assert_matches, name):
    assert_matches(*published(name, "x", "y"), 25, 10, exact=False)


@each_case
def test_the_error_is_flat_beyond_the_rank(sample, refit_rmse, rows, n, folds):
    factors, y = sample(rows, 3, 2)
    x = factors @ np.random.default_rng(0).normal(size=(3, n)) + 100
    found = cross_validate(x, y, max_components=6, folds=folds)
    expected = refit_rmse(x, y, 3, fold_labels(y, folds))
    assert_allclose(found.rmse, expected[[0, 1, 2, 2, 2, 2]], rtol=AGREEMENT)
    assert found.n_components <= 3


@each_case
def test_an_exact_fit_has_no_error(sample, rows, n, folds):
    factors, _ = sample(rows, 2, 1)
    found = cross_validate(np.tile(factors, n // 2), factors @ [2.0, -1.0], folds=folds)
    assert found.error[1:].max() < 1e-13
    assert found.n_components == 2


@pytest.mark.parametrize("noise", [1, 1e-2, 1e-3, 1e-6])
def test_small_errors_of_large_folds_keep_their_digits(sample, assert_matches, noise):
    x, _ = sample(63, 4, 1)
    y = x.sum(axis=1, keepdims=True) + np.random.default_rng(1).normal(0, noise, (63, 1))
    assert_matches(x, y, 4, 4)


@pytest.mark.parametrize("folds", [5, "loo"])
def test_the_layout_in_memory_changes_nothing(sample, folds):
    x, y = sample(200, 6, 2)
    table, expected = np.hstack([y, x, y]), cross_validate(x, y, folds=folds).rmse
    for view in (table[:, 2:-2], np.asfortranarray(x), x.repeat(2, axis=1)[:, ::2]):
        assert_allclose(cross_validate(view, table[:, :2], folds=folds).rmse, expected, AGREEMENT)


def test_the_baseline_is_the_mean_of_the_other_rows(sample):
    x, y = sample(12, 3, 2)
    assert_allclose(cross_validate(x, y).baseline_rmse, y.std(axis=0) * 12 / 11)


def test_the_default_does_not_depend_on_the_order_of_the_rows(sample):
    x, y = sample(300, 6, 2)
    order = np.argsort(y[:, 0])
    found = cross_validate(x, y)
    assert found.n_folds == 10
    assert_allclose(cross_validate(x[order], y[order]).rmse, found.rmse, rtol=AGREEMENT)
    assert_array_equal(fold_labels(y[order]), np.arange(300) % 10)


def test_progress_runs_from_none_to_all(sample):
    x, y = sample(30, 4, 1)
    x[0, 0], calls = 1e9, []
    cross_validate(x, y, progress=lambda *call: calls.append(call))
    assert calls == [(0, 30), (29, 30), (30, 30)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "from 2 to 10"),
        ({"folds": 11}, "from 2 to 10"),
        ({"folds": "all"}, "folds is 'all'"),
        ({"folds": [0, 1]}, "one label for each of 10 rows"),
        ({"folds": [3] * 10}, "every row is in fold 3"),
        ({"folds": [0, 1] * 4 + [np.nan] * 2}, "label is NaN"),
        ({"folds": ["a", "b"] * 4 + [None] * 2}, "none missing"),
        ({"folds": [0] * 9 + [1]}, "1 row to train on"),
        ({"max_components": 7}, "x has 6 columns"),
        ({"max_components": 5, "folds": 2}, "a fit has 5 rows"),
    ],
)
def test_bad_options_are_named(sample, options, message):
    with pytest.raises(InputError, match=message):
        cross_validate(*sample(10, 6, 1), **options)
