"""Run independent tasks on as many threads as numba may use."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba
from threadpoolctl import threadpool_limits

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], *, at_most: int | None = None
) -> Iterator[Result]:
    """Yield `function(task)` in the order of the tasks. The function should release the GIL."""
    tasks = list(tasks)
    n_threads = min(numba.get_num_threads(), len(tasks), at_most or len(tasks))
    if n_threads <= 1:
        yield from map(function, tasks)
        return
    # Each task would otherwise start a full set of BLAS threads of its own.
    with threadpool_limits(limits=1, user_api="blas"), ThreadPoolExecutor(n_threads) as pool:
        yield from pool.map(function, tasks)
