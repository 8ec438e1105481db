"""fit_pls: choosing the count, refusing bad input, and memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import hadamard
from threadpoolctl import threadpool_limits

from port import InputError, cross_validate, fit_pls
from port.pls import NoSignalWarning
from port.pls.choosing import survey
from port.pls.data import checked
from port.pls.gram import Gram
from port.pls.rules import FIRST_TRY, stop_by_q2
from port.pls.solution import solve
from port.pls.sources import source_for
from port.pls.stream import Stream


@pytest.mark.parametrize("shape", [(8, 10, 2), (8, 200, 2), (150, 12, 2)])
def test_the_default_takes_the_lowest_cross_validated_error(sample, shape):
    x, y = sample(*shape, seed=2, noise=0.1)
    fit = fit_pls(x, y)
    assert fit.rule == "cv"
    assert fit.n_components == np.argmin(cross_validate(x, y).error) + 1
    assert_allclose(fit.sol, fit_pls(x, y, components=fit.n_components).sol, atol=1e-12)


@pytest.mark.parametrize("shape", [(20, 50, 2), (90, 6, 1), (2000, 6, 2)])
@pytest.mark.parametrize("rule", ["cv", "original", "textbook", 3])
def test_a_survey_gives_what_separate_calls_give(sample, shape, rule):
    x, y = sample(*shape)
    fit, validation, original = survey(checked(x, y, True), rule, None, "auto", None)
    assert_allclose(fit.sol, fit_pls(x, y, components=rule).sol, atol=1e-12)
    assert_allclose(validation.rmse, cross_validate(x, y).rmse)
    assert original == fit_pls(x, y, components="original").n_components


def test_a_survey_takes_more_responses_than_rows(sample, monkeypatch):
    x, y = sample(40, 4, 50)
    expected = fit_pls(x, y, components="original").selection
    monkeypatch.setattr("port.pls.blocks.BLOCK_CELLS", 40)
    table = survey(checked(x, y, True), "original", None, "auto", None).fit.selection
    assert_allclose([table.press, table.ss], [expected.press, expected.ss], rtol=1e-9)


def test_the_default_looks_past_an_early_plateau():
    factors = np.random.default_rng(0).normal(size=(80, 6))
    x = factors * [1e5, 1e4, 1e3, 1e2, 10, 0.1] @ hadamard(8)[:6]
    y = factors[:, 0] + factors[:, 5]
    fit = fit_pls(x, y, scale=False)
    assert fit.selection.error[1:4].min() > 0.95 * fit.selection.error[0]
    assert fit.n_components == 6


def test_pure_noise_is_reported():
    rng = np.random.default_rng(1)
    with pytest.warns(NoSignalWarning, match="no component beats the mean") as caught:
        fit = fit_pls(rng.normal(size=(60, 10)), rng.normal(size=60))
    assert caught[0].filename == __file__
    assert "No component beats the mean" in fit.summary()


@pytest.mark.parametrize("components", ["cv", "original", "textbook", 2])
def test_a_y_orthogonal_to_x_gives_the_mean(components):
    design = hadamard(8)
    with pytest.warns(NoSignalWarning):
        fit = fit_pls(design[:, 1:4], design[:, 4] + 3, components=components)
    assert_allclose(fit.sol[:, 0], [3, 0, 0, 0])
    assert "0 components" in fit.summary()


@pytest.mark.parametrize("shape", [(25, 6, 3), (5000, 40, 2), (6, 4, 9)])
def test_the_textbook_table_equals_its_definition(sample, shape):
    x, y = sample(*shape)
    fit = fit_pls(x, y, components="textbook")
    design = np.column_stack([np.ones(len(x)), fit.scores(x)[:, :2]])
    scaled = y / fit.y_sd
    gram, cross = design.T @ design, design.T @ scaled
    left_out = [
        response - row @ np.linalg.solve(gram - np.outer(row, row), cross - np.outer(row, response))
        for row, response in zip(design, scaled, strict=True)
    ]
    assert_allclose(fit.selection.press[1], np.sum(np.square(left_out)))
    assert_allclose(fit.selection.ss[1], np.linalg.lstsq(design, scaled)[1].sum())
    assert fit.selection.q2[-1] < 0.0975 <= fit.selection.q2[:-1].min()


@pytest.mark.parametrize(
    ("shape", "components", "message"),
    [
        ((20, 4, 1), 5, "components is 5, but x has 4 columns"),
        ((5, 9, 1), 5, "a fit has 5 rows; ask for at most 4"),
        ((20, 4, 1), 0, "components is 0"),
        ((20, 4, 1), 2.0, "whole number"),
        ((20, 4, 1), True, "whole number"),
        ((20, 4, 1), "best", "components is 'best'"),
        ((2, 4, 1), "cv", "1 row to train on"),
    ],
)
def test_impossible_counts_are_named(sample, shape, components, message):
    with pytest.raises(InputError, match=message):
        fit_pls(*sample(*shape), components=components)


@pytest.mark.parametrize(("rows", "n"), [(30, 8), (900, 8), (30, 3000)])
@pytest.mark.parametrize("offset", [0, 50, 1e9])
def test_more_components_than_the_rank_are_refused(sample, rows, n, offset):
    factors, y = sample(rows, 3, 2)
    x = factors @ np.random.default_rng(0).normal(size=(3, n)) + offset
    assert fit_pls(x, y, components=3).n_components == 3
    with pytest.raises(InputError, match="centred x has rank 3"):
        fit_pls(x, y, components=4)


@pytest.mark.parametrize("components", ["cv", "original", 2])
@pytest.mark.parametrize("shape", [(20, 4, 2), (2000, 4, 2), (20, 4000, 2)])
@pytest.mark.parametrize(("side", "value", "word"), [("x", np.nan, "NaN"), ("y", -np.inf, "Inf")])
def test_nan_and_inf_are_named(sample, components, shape, side, value, word):
    data = dict(zip("xy", map(pd.DataFrame, sample(*shape)), strict=True))
    data[side].iloc[17, 1] = value
    with pytest.raises(InputError, match=rf"{side}\[17, 1\] \(column '1'\) is {word}"):
        fit_pls(**data, components=components)


def test_other_bad_input_is_named(sample):
    x, y = sample(20, 4, 1)
    with pytest.raises(InputError, match="x has 20 rows but y has 19"):
        fit_pls(x, y[1:])
    with pytest.raises(InputError, match="y is constant"):
        fit_pls(x, np.full(20, 0.1))
    with pytest.raises(InputError, match="x_names has 2 names for 4 columns"):
        fit_pls(x, y, x_names=["a", "b"])


@pytest.mark.parametrize("components", [5, "original", "cv"])
@pytest.mark.parametrize("layout", ["C", "F", "mapped"])
@pytest.mark.parametrize("cores", [1, 8])
def test_tall_data_are_not_copied(tmp_path, layout, components, cores):
    x = np.random.default_rng(0).random((80_000, 100))
    y = x[:, 0] + x[:, 1] ** 2
    if layout == "mapped":
        np.save(tmp_path / "x.npy", x)
    x = np.load(tmp_path / "x.npy", mmap_mode="r") if layout == "mapped" else x.copy(layout)
    tracemalloc.start()
    try:
        with threadpool_limits(cores):
            fit = fit_pls(x, y, components=components, max_components=3)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.2 * x.nbytes
    assert_allclose(fit.coef[:3, 0], [1, 1, 0], atol=0.01)


@pytest.mark.parametrize(
    ("offset", "count", "way"),
    [(5, 6, Stream), (5, 8, Gram), (1e9, 6, Gram)],
    ids=["few components", "many", "far"],
)
def test_large_data_with_many_columns_are_not_copied(spectra, monkeypatch, offset, count, way):
    x, y = spectra(12_000, 200, 1, 1e-2)
    x += offset
    expected = fit_pls(x, y, components=count).predict(x)
    monkeypatch.setattr("port.pls.sources.LARGE_CELLS", 2**20)
    assert isinstance(solve(source_for(checked(x, y, True), count), count).source, way)
    assert_allclose(fit_pls(x, y, components=count).predict(x), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("rule", ["original", "textbook"])
@pytest.mark.parametrize(("factors", "way"), [(1, Stream), (8, Gram)])
def test_a_rule_that_goes_far_on_large_data_turns_to_cross_products(
    monkeypatch, rule, factors, way
):
    rng = np.random.default_rng(0)
    amounts = rng.normal(size=(3_000, factors))
    x = amounts * 0.5 ** np.arange(factors) @ rng.normal(size=(factors, 150))
    x, y = x + 0.01 * rng.normal(size=x.shape), amounts.sum(axis=1) + rng.normal(0, 0.1, len(x))
    expected = fit_pls(x, y, components=rule).selection
    monkeypatch.setattr("port.pls.sources.LARGE_CELLS", 2**18)
    source = source_for(checked(x, y, True), FIRST_TRY)
    solution, table = stop_by_q2(source, original=rule == "original")
    assert (type(source), type(solution.source)) == (Stream, way)
    assert_allclose([table.press, table.ss], [expected.press, expected.ss], rtol=1e-9)
