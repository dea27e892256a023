"""The order in which tuning tries settings."""

import itertools

import pytest
from sklearn.base import BaseEstimator

from adios import ADIOSClassifier
from benchmarks.jobs.fits._grid import Grid


class Knobs(BaseEstimator):
    def __init__(self, a=3, b="x", c=0):
        self.a, self.b, self.c = a, b, c


def tried(space, count, estimator=None, pinned=()):
    grid = Grid(estimator or Knobs(), space, pinned)
    return [grid.defaults | grid.settings(point) for point in grid.points(count)]


def test_the_order_is_the_same_on_every_machine_and_for_any_order_of_the_dict():
    space = {"a": [1, 2, 3, 4, 5], "b": ["x", "y"]}
    found = tried(space, 5)
    assert [(each["a"], each["b"]) for each in found] == [(3, "x"), (2, "y"), (1, "x"), (4, "y"), (5, "x")]
    assert tried(dict(reversed(space.items())), 5) == found


def test_eight_trials_are_the_first_eight_of_twenty():
    space = {"a": range(6), "b": list("xyz"), "c": [0, 1]}
    assert tried(space, 20)[:8] == tried(space, 8)


def test_every_parameter_takes_all_of_its_values_as_soon_as_it_can():
    space = {"a": range(10), "b": list("wxyz"), "c": [0, 1]}
    for name, values in space.items():
        assert {each[name] for each in tried(space, len(values))} == set(values)


def test_five_trials_move_every_parameter_of_adios():
    found = tried(None, 5, ADIOSClassifier(g1_size=0.5))
    for name, values in ADIOSClassifier.search_space.items():
        assert {each[name] for each in found} >= set(values), name


@pytest.mark.parametrize("values", [[1, 2, 3, 4], [1, 2, 4]], ids=["default listed", "default not listed"])
def test_a_large_budget_tries_every_point_once_and_the_defaults_first(values):
    found = [(each["a"], each["b"]) for each in tried({"a": values, "b": ["y", "x"]}, 100)]
    assert found[0] == (3, "x")
    assert sorted(found) == list(itertools.product([1, 2, 3, 4], "xy"))


def test_a_vast_grid_costs_only_its_trials():
    grid = Grid(Knobs(), {name: range(2000) for name in "abc"})
    assert (grid.size, len(grid.points(5))) == (2000 * 2001 * 2000, 5)


def test_a_fixed_parameter_is_not_tried():
    assert tried({"a": [1, 3], "c": [0]}, 5, pinned=["a"]) == [{"c": 0}]
