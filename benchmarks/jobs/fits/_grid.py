"""The settings that tuning tries, in a fixed order that no score steers."""

import math
import random
from collections.abc import Collection, Iterator
from typing import Any

from sklearn.model_selection import ParameterGrid

from benchmarks.records.storage import plain

Point = dict[str, int]  # For each parameter that is not at its default, a place in its list of values.


class Grid:
    """It is never listed whole, since a user's may have millions of points."""

    def __init__(self, estimator: Any, space: dict[str, Any] | None, pinned: Collection[str] = ()) -> None:
        """`space` stands in place of the estimator's own. The `pinned` parameters are left alone."""
        space = getattr(estimator, "search_space", {}) if space is None else space
        ParameterGrid(space)  # Refuses what is no grid.
        self.space = {name: list(values) for name, values in space.items() if name not in pinned}
        parameters = estimator.get_params()
        self.defaults = {name: parameters.get(name) for name in self.space}
        # For each parameter, its default as None, then the places of its other values.
        self._axes: dict[str, list[int | None]] = {}
        for name, values in sorted(self.space.items()):
            default = self.defaults[name]
            others = [place for place, value in enumerate(values) if not _is_same(value, default)]
            self._axes[name] = [None, *others]
        self.size = math.prod(map(len, self._axes.values()))

    def points(self, count: int) -> list[Point]:
        """The defaults, then points that spread over the grid. A larger count adds to a smaller one's.

        As in a Latin hypercube, each parameter takes all of its values before it takes any again.
        """
        streams = {name: _in_rounds(name, axis) for name, axis in self._axes.items()}
        points: dict[tuple[tuple[str, int], ...], None] = {}
        while len(points) < min(count, self.size):
            places = {name: next(stream) for name, stream in streams.items()}
            points[tuple((name, place) for name, place in places.items() if place is not None)] = None
        return [dict(point) for point in points]

    def settings(self, point: Point) -> dict[str, Any]:
        """The very objects that the grid holds."""
        return {name: self.space[name][place] for name, place in point.items()}


def _is_same(value: Any, default: Any) -> bool:
    return value is default if callable(value) else plain(value) == plain(default)


def _in_rounds(name: str, axis: list[int | None]) -> Iterator[int | None]:
    """Seeded by the name, so that two methods try the same values of a parameter that they share."""
    generator = random.Random(name)

    def shuffled(places: list[int | None]) -> list[int | None]:
        return sorted(places, key=lambda _: generator.random())  # Only `random` is alike in every Python.

    yield from [None, *shuffled(axis[1:])]
    while True:
        yield from shuffled(axis)
