"""Run independent tasks on as many threads as OpenMP may use, which is also scikit-learn's rule."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_info, threadpool_limits

Task = TypeVar("Task")
Result = TypeVar("Result")


def usable_threads() -> int:
    # Not Numba's count: asking for it starts Numba's pool, which overwrites PyTorch's count.
    pools = threadpool_info()
    return min((pool["num_threads"] for pool in pools if pool["user_api"] == "openmp"), default=1)


def map_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], *, at_most: int | None = None
) -> Iterator[Result]:
    """Yield `function(task)` in the order of the tasks. The function should release the GIL."""
    tasks = list(tasks)
    n_threads = min(len(tasks), at_most or len(tasks))
    if n_threads > 1:
        n_threads = min(n_threads, usable_threads())
    if n_threads <= 1:
        yield from map(function, tasks)
        return
    # Each task would otherwise start a full set of BLAS threads of its own.
    with threadpool_limits(limits=1, user_api="blas"), ThreadPoolExecutor(n_threads) as pool:
        yield from pool.map(function, tasks)
