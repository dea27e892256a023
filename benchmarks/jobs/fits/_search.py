"""Choosing a method's settings on validation rows, with the same budget for every method."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from typing import Any

from sklearn.model_selection import ParameterGrid

from benchmarks.jobs.fits import Job, Outcome

logger = logging.getLogger(__name__)

_PLAIN = (int, float, str, tuple, list, type(None))  # What a record can hold; an inner estimator is not.
_UNLISTED = -1  # The place of a default that its list lacks. It is one step from every other.

Point = tuple[int, ...]  # For each parameter, a place in its list.


def search(job: Job, validation_score: Callable[[Any], float]) -> Outcome:
    """Try the defaults, then always the untried point nearest to the best so far. The earliest best wins.

    An estimator's `while_tuning` settings hold in the trials alone, so that an ensemble can try one member.
    """
    started, estimator = time.perf_counter(), job.estimator()
    space = job.options["search_space"] or getattr(estimator, "search_space", {})
    ParameterGrid(space)  # Refuses what is no grid.
    space = {name: list(values) for name, values in space.items() if name not in job.options["pinned"]}
    grid = _Grid(space, estimator.get_params())
    budget, best = min(job.options["candidates"], grid.size), grid.start
    scores: dict[Point, float] = {}
    while budget > 1 and len(scores) < budget:
        untried = {grid.start, *(near for point in scores for near in grid.around(point))} - scores.keys()
        point = min(untried, key=lambda each: _remoteness(each, best))
        trial = job.estimator(**getattr(estimator, "while_tuning", {}) | grid.settings(point))
        scores[point] = float(validation_score(trial))
        logger.info(
            "trial %d of %d scores %.4f: %s", len(scores), budget, scores[point], grid.settings(point)
        )
        best = max(scores, key=scores.__getitem__)
    trials = [{"settings": grid.settings(point), "validation": score} for point, score in scores.items()]
    facts = {"chosen": grid.settings(best), "trials": trials, "settings_in_all": grid.size}
    return Outcome(fit_seconds=time.perf_counter() - started, facts=facts)


class _Grid:
    """It is never listed whole, since a user's may have millions of points."""

    def __init__(self, space: dict[str, list[Any]], parameters: dict[str, Any]) -> None:
        self._space = space
        self._defaults = {n: parameters[n] for n in space if isinstance(parameters.get(n, ...), _PLAIN)}
        self.start = tuple(
            values.index(self._defaults[name]) if self._defaults.get(name, ...) in values else _UNLISTED
            for name, values in space.items()
        )
        self.size = math.prod(
            len(values) + (place == _UNLISTED)
            for values, place in zip(space.values(), self.start, strict=True)
        )

    def settings(self, point: Point) -> dict[str, Any]:
        places = zip(self._space.items(), point, strict=True)
        return self._defaults | {
            name: values[place] for (name, values), place in places if place != _UNLISTED
        }

    def around(self, point: Point) -> Iterator[Point]:
        for axis, values in enumerate(self._space.values()):
            for place in {*range(len(values)), self.start[axis]}:
                if _steps(place, point[axis]) == 1:
                    yield (*point[:axis], place, *point[axis + 1 :])


def _steps(place: int, other: int) -> int:
    return int(place != other) if _UNLISTED in (place, other) else abs(place - other)


def _remoteness(point: Point, best: Point) -> tuple[int, list[int], Point]:
    """Of two points equally many steps away, the nearer differs in an earlier parameter."""
    steps = list(map(_steps, point, best))
    return sum(steps), steps[::-1], point
