"""Sharing large work among the cores.

BLAS threads only its larger products, and the other cores wait while NumPy does the rest. So each
core gets whole pieces of the work instead, and BLAS is held to one thread meanwhile.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from port.pls.blocks import stripes

Piece = TypeVar("Piece")
Result = TypeVar("Result")

MAX_THREADS = 8  # they take turns at the interpreter between NumPy's calls
LEAST_SHARE = 1 / 4  # work for fewer of the cores than this is left to BLAS's own threads


class Team(NamedTuple):
    """Some threads, or just the caller's own."""

    size: int = 1
    pool: ThreadPoolExecutor | None = None

    def map(self, work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Generator[Result]:
        """Yield the results in order. Closing this drops the pieces that have not begun."""
        if self.pool is None:
            yield from map(work, pieces)
        else:
            context = copy_context()  # it holds NumPy's error state
            yield from self.pool.map(lambda piece: context.copy().run(work, piece), pieces)


_at_work: ContextVar[Team] = ContextVar("team")
_holding_blas = Lock()  # its limit is the whole process's, so one caller at a time may set it


@contextmanager
def team_of(most: int) -> Iterator[Team]:
    """Give a team of up to `most` threads, or the one that an outer block already has.

    It is never larger than BLAS's, so whatever limits that limits this too.
    """
    with ExitStack() as cleanup:
        if most > 1 and _holding_blas.acquire(blocking=False):
            cleanup.callback(_holding_blas.release)
            cores = min((library["num_threads"] for library in _blas().info()), default=1)
            size = min(most, cores, MAX_THREADS)
            if size > 1 and size >= LEAST_SHARE * cores:
                cleanup.enter_context(_blas().limit(limits=1))
                pool = ThreadPoolExecutor(size)
                cleanup.callback(pool.shutdown, cancel_futures=True)
                cleanup.callback(_at_work.reset, _at_work.set(Team(size, pool)))
        yield _at_work.get(Team())


def in_stripes(work: Callable[[slice], Result], rows: int, most: int) -> list[Result]:
    """Give each of up to `most` threads an equal run of the `rows`, and return their results."""
    with team_of(most) as team:
        return list(team.map(work, stripes(rows, team.size)))


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController  # importing `port` loads only NumPy and SciPy

    return ThreadpoolController().select(user_api="blas")
