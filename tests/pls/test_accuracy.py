"""Hard data, against a 60-digit reference, in each way that the data can be read."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from port import InputError, fit_pls
from port.pls.data import checked
from port.pls.gram import Gram
from port.pls.rows import Rows
from port.pls.solution import solve
from port.pls.sources import source_for
from port.pls.stream import Stream

ACCURACY = 1e-9  # five digits may go to cancellation, and a sum of many terms loses two more
SHAPES = {"copied": (30, 8, 2), "gram": (600, 8, 2), "borrowed": (20, 3400, 1)}


@pytest.fixture
def stream(monkeypatch):
    """Read small data as if they were large."""
    monkeypatch.setattr("port.pls.sources._first_pass", lambda data, count: Stream(data))


@pytest.fixture(params=[*SHAPES, "stream"])
def shape(request):
    if request.param == "stream":
        request.getfixturevalue("stream")
    return SHAPES.get(request.param, (600, 8, 2))


def assert_accurate(fit, expected):
    """Compare in standard deviations, so that no column hides behind a larger one."""
    expected = expected * fit.x_sd[:, None] / fit.y_sd
    assert_allclose(fit.standardized_coef, expected, rtol=0, atol=ACCURACY * abs(expected).max())


def test_the_shapes_here_reach_each_way_of_reading(sample):
    copied, gram, borrowed = (source_for(checked(*sample(*s), True), 4) for s in SHAPES.values())
    assert (type(copied), type(gram), type(borrowed)) == (Rows, Gram, Rows)
    assert (copied.is_borrowed, borrowed.is_borrowed) == (False, True)


@pytest.mark.parametrize(("offset", "scale"), [(20, True), (20, False), (1e9, True), (1e12, True)])
def test_offsets(sample, exact_coef, shape, offset, scale):
    x, y = (table + offset for table in sample(*shape))
    assert_accurate(fit_pls(x, y, components=3, scale=scale), exact_coef(x, y, 3, scale))


@pytest.mark.parametrize(("low", "high"), [(-100, 100), (-300, -200), (200, 306)])
def test_the_units_of_the_columns_do_not_matter(sample, shape, low, high):
    x, y = sample(*shape)
    x_unit, y_unit = np.logspace(low, high, x.shape[1]), np.logspace(high, low, y.shape[1])
    plain, fit = fit_pls(x, y, components=4), fit_pls(x * x_unit, y * y_unit, components=4)
    assert_allclose(fit.standardized_coef, plain.standardized_coef, atol=ACCURACY)
    assert_allclose(fit.predict(x * x_unit) / y_unit, plain.predict(x), atol=ACCURACY)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_unscaled_columns_keep_their_ratios_in_extreme_units(sample, unit):
    x, y = sample(30, 4, 2)
    x, y = x * [1, 10, 100, 1000], y * [1, 50]
    plain, fit = (fit_pls(x * u, y * u, components=2, scale=False) for u in (1, unit))
    assert_allclose(fit.coef, plain.coef, rtol=ACCURACY)
    assert_allclose(fit.t_squared(x * unit), plain.t_squared(x), rtol=ACCURACY)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_slopes_beyond_floating_point_are_refused(sample, unit):
    x, y = sample(30, 4, 2)
    with pytest.raises(InputError, match="change their units"):
        fit_pls(x * unit, y / unit, components=2)


@pytest.mark.parametrize("shape", [(30, 4, 2), (2000, 4, 1), (2000, 4, 2)])
def test_unscaled_columns_far_apart_are_right_or_refused(sample, exact_coef, shape):
    x, y = sample(*shape)
    near = x * [1e9, 1e5, 1, 1]
    assert_accurate(fit_pls(near, y, components=3, scale=False), exact_coef(near, y, 3, False))
    with pytest.raises(InputError, match=r"x\[:, 0\] varies over 1e\+12 times"):
        fit_pls(x * [1e14, 1, 1, 1], y, components=3, scale=False)


@pytest.mark.parametrize("rows", [100, 700])
def test_small_effects_survive_beside_a_dominant_one(sample, exact_coef, rows):
    x, y = sample(rows, 8, 4)
    x[:, 0] = np.linspace(0, 700, rows) ** 3
    y += x[:, :1] * [1, 0.5, 0.1, 0.01]
    fit = fit_pls(x, y, components=8, scale=False)
    assert_allclose(fit.coef, exact_coef(x, y, 8, False), atol=1e-6)  # y's own rounding is 6e-8


@pytest.mark.parametrize("value", [0.0, 0.1, 1e300])
def test_constant_columns_change_nothing(sample, shape, value):
    x, y = sample(*shape)
    fit = fit_pls(np.insert(x, 0, value, axis=1), np.insert(y, 0, 0.1, axis=1), components=4)
    assert not fit.coef[0].any()
    assert not fit.coef[:, 0].any()
    assert_allclose(fit.intercept[0], 0.1)
    assert_allclose(fit.coef[1:, 1:], fit_pls(x, y, components=4).coef, atol=ACCURACY)


@pytest.mark.parametrize(("rows", "n"), [(40, 60), (300, 30)])
@pytest.mark.parametrize("noise", [1e-2, 1e-5])
def test_near_collinear_spectra_at_25_components(spectra, exact_coef, rows, n, noise):
    x, y = spectra(rows, n, 2, noise)
    assert_accurate(fit_pls(x, y, components=25), exact_coef(x, y, 25))


@pytest.mark.parametrize("noise", [1e-1, 1e-4])
def test_streamed_spectra_at_25_components(spectra, exact_coef, stream, noise):
    x, y = spectra(300, 30, 2, noise)
    assert_accurate(fit_pls(x, y, components=25), exact_coef(x, y, 25))


@pytest.mark.parametrize(("noise", "read_once"), [(1e-1, True), (1e-4, False)])
def test_a_stream_is_given_up_only_for_ill_conditioned_data(spectra, noise, read_once):
    source = Stream(checked(*spectra(300, 30, 2, noise), True))
    assert (solve(source, 25).source is source) == read_once


@pytest.mark.parametrize("name", ["corn", "tecator"])
def test_real_spectra_at_25_components(published, exact_coef, name):
    x, y = published(name, "x", "y")
    assert_accurate(fit_pls(x, y[:, :2], components=25), exact_coef(x, y[:, :2], 25))


@pytest.mark.parametrize("shape", [(600, 30), (30, 2300)], ids=["gram", "borrowed"])
@pytest.mark.parametrize(("noise", "read_once"), [(1e-1, True), (1e-8, False)])
def test_only_ill_conditioned_data_are_read_twice(spectra, shape, noise, read_once):
    source = source_for(checked(*spectra(*shape, 1, noise), True), 25)
    assert (solve(source, 25).source is source) == read_once


@pytest.mark.parametrize("rows", [50, 3000])
def test_an_exact_ill_conditioned_fit_gives_its_coefficients_back(rows):
    x = np.linspace(0, 1, rows)[:, None] ** np.arange(1, 9)  # condition number 1e6
    assert_allclose(fit_pls(x, x.sum(axis=1), components=8).coef, 1, rtol=ACCURACY)


def test_an_exact_fit_before_the_last_component_stops_there(sample, shape):
    x, _ = sample(*shape)
    axes = np.linalg.svd((x - x.mean(axis=0)) / x.std(axis=0), full_matrices=False).U
    y = axes[:, 0] + axes[:, 1]
    fit = fit_pls(x, y, components=6)
    assert_allclose(fit.predict(x)[:, 0], y, atol=1e-13)
    assert_allclose(fit.coef, fit_pls(x, y, components=2).coef, atol=1e-12)


@pytest.mark.parametrize(("rows", "n"), [(60, 50), (400, 50), (190, 150)])
@pytest.mark.parametrize("offset", [0, 1e4])
def test_components_after_convergence_do_not_drift_into_the_null_space(rows, n, offset):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(rows, n)), rng.normal(size=(rows, 1))
    x[:, -1] = x[:, 0] + x[:, 1]
    shortest = np.linalg.lstsq(x - x.mean(axis=0), y, rcond=1e-10)[0]
    fit = fit_pls(x + offset, y, components=n - 1, scale=False)
    assert_accurate(fit, shortest)


def test_rows_that_mislead_a_sampled_mean_cost_no_accuracy(sample, exact_coef):
    x, y = sample(5120, 3, 1)
    x[:, 0] = np.arange(len(x)) ** 3 + 1e12  # sorted, with a steep trend
    x[::20, 1] += 1e6  # in just the rows that are sampled
    assert_accurate(fit_pls(x, y, components=2), exact_coef(x, y, 2))
