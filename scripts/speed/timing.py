"""Timing several sides in turn, each in its own process."""

import pkgutil
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.records.machine import peak_mb

from .remote import Failed, given_threads, remote

SETTLE_SECONDS = 0.2  # BLAS and OpenMP threads spin for a while after their work, at the next side's cost.


@dataclass(frozen=True)
class Side:
    run: Callable[[], Any]  # All that is timed.
    judge: Callable[[Any], dict[str, float]]  # The quality of what `run` returned, on validation rows.
    facts: dict[str, str] = field(default_factory=dict)


def race(sides: list[str], folder: Path, *, threads: int, repeats: int) -> list[dict[str, Any]]:
    """For each "module:function": its times, their median, peak memory and quality; or why it `failed`."""
    found: list[dict[str, Any]] = [{"times": []} for _ in sides]
    with ExitStack() as stack:
        start = partial(remote, f"{__name__}:perform", threads=threads, folder=str(folder), repeats=repeats)
        steps = [stack.enter_context(start(side=side)) for side in sides]
        everyone = range(len(sides))
        for index in [*everyone, *turns(len(sides), repeats), *everyone]:
            if "failed" in found[index]:
                continue
            try:
                step = next(steps[index])
            except Failed as error:
                step = {"failed": str(error)}
            if "time" in step:
                found[index]["times"].append(step.pop("time"))
            found[index] |= step
    return [
        side if "failed" in side else side | {"seconds": statistics.median(side["times"])} for side in found
    ]


def clock() -> float:
    """On one thread the two clocks agree on a quiet machine, and CPU time suffers less on a busy one."""
    return time.process_time() if given_threads() == 1 else time.perf_counter()


def turns(n_sides: int, repeats: int) -> list[int]:
    """Every other round runs backwards, so that a drift in the machine's speed favours no side."""
    return [side for repeat in range(repeats) for side in range(n_sides)[:: -1 if repeat % 2 else 1]]


def perform(side: str, folder: str, repeats: int) -> Iterator[dict[str, Any]]:
    """One side's steps: get ready, run `repeats` times, be judged."""
    from .inputs import Input

    prepare = pkgutil.resolve_name(side)
    with warnings.catch_warnings(action="ignore"):  # Of so few rows, solvers complain.
        prepare(Input(Path(folder), warm_up=True)).run()
    ready = prepare(Input(Path(folder)))
    yield ready.facts
    for _ in range(repeats):
        result = None  # The last result must not count towards this run's memory.
        if given_threads() > 1:
            time.sleep(SETTLE_SECONDS)
        started = clock()
        result = ready.run()
        yield {"time": clock() - started}
    yield {"peak_mb": peak_mb(), "quality": ready.judge(result)}
