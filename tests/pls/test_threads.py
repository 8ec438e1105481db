"""Threads change neither the answers nor, afterwards, the process."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from port import InputError, cross_validate, fit_pls
from port.pls import threads, validation
from port.pls.threads import team_of

REORDERING = 1e-11  # relative; sums that are taken in another order differ in their last digits


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def three_cores():
    with threadpool_limits(3):
        if blas_threads() != {3}:
            pytest.skip("the threads of this BLAS cannot be set")
        yield


@pytest.fixture
def teams(monkeypatch):
    """Make small data count as large, and list the size of each team that forms."""
    sizes = []

    def pool(size):
        sizes.append(size)
        return ThreadPoolExecutor(size)

    monkeypatch.setattr(threads, "ThreadPoolExecutor", pool)
    monkeypatch.setattr("port.pls.blocks.BLOCK_CELLS", 40)
    monkeypatch.setattr(validation, "BATCH_CELLS", 2000)
    return sizes


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((1001, 6, 2), {"components": 4}),
        ((1001, 6, 2), {"components": "original"}),
        ((1001, 6, 2), {"components": "textbook"}),
        ((1001, 6, 2), {"folds": 10}),
        ((90, 6, 2), {"folds": "loo"}),
        ((30, 40, 2), {"folds": "loo", "max_components": 5}),
    ],
)
def test_a_team_gives_the_answer_of_one_thread(sample, teams, shape, options):
    x, y = sample(*shape)
    with threadpool_limits(1):
        alone = fit_pls(x, y, **options)
    assert not teams
    shared = fit_pls(x, y, **options)
    assert set(teams) == {3}
    assert_allclose(shared.predict(x), alone.predict(x), rtol=0, atol=REORDERING * abs(y).max())
    for name, value in getattr(alone.selection, "__dict__", {}).items():
        assert_allclose(getattr(shared.selection, name), value, rtol=REORDERING)


def test_refining_part_way_gives_the_same_digits_every_time(spectra, refit_rmse, teams):
    x, y = spectra(60, 30, 1, 1e-5)
    first, *others = (cross_validate(x, y, max_components=20).rmse for _ in range(5))
    assert teams
    assert_allclose(first, refit_rmse(x, y, 20, np.arange(60), exact=False), rtol=1e-8)
    for other in others:
        assert_array_equal(other, first)


def test_overflow_in_a_thread_is_handled_without_a_warning(sample, teams):
    x, y = sample(1001, 6, 2)
    huge, plain = (fit_pls(x * unit, y, components=3) for unit in (1e200, 1))
    assert teams
    assert_allclose(huge.standardized_coef, plain.standardized_coef, atol=REORDERING)


def test_an_error_or_an_interruption_leaves_nothing_behind(sample, teams):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    x, y = sample(90, 6, 2)
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        cross_validate(x, y, progress=interrupt)
    x[7, 1] = np.nan
    with pytest.raises(InputError, match=r"x\[7, 1\] is NaN"):
        cross_validate(x, y)
    assert len(teams) == 2
    assert (blas_threads(), threading.active_count()) == ({3}, before)


def test_a_second_caller_works_alone_while_the_first_holds_blas():
    def size():
        with team_of(3) as team:
            return team.size

    with team_of(3), ThreadPoolExecutor(1) as other:
        assert (blas_threads(), size(), other.submit(size).result()) == ({1}, 3, 1)
    assert (blas_threads(), size()) == ({3}, 3)


def test_work_for_few_of_many_cores_is_left_to_blas():
    with threadpool_limits(12), team_of(2) as team:
        assert (team.size, blas_threads()) == (1, {12})
