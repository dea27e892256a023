"""The order in which tuning tries settings, worked by hand."""

import itertools

import pytest
from sklearn.base import BaseEstimator

from benchmarks.jobs.fits import Job
from benchmarks.jobs.fits._search import search


class Knobs(BaseEstimator):
    def __init__(self, a=3, b="x", c=0):
        self.a, self.b, self.c = a, b, c


def searched(space, score, candidates=5, estimator=Knobs, pinned=()):
    job = Job(None, 0, {"candidates": candidates, "pinned": pinned, "search_space": space}, estimator)
    facts = search(job, score).facts
    return [tuple(trial["settings"].values()) for trial in facts["trials"]], facts


def test_it_walks_uphill_in_the_first_parameter_and_then_turns_to_the_next():
    tried, facts = searched({"a": [1, 2, 3, 4, 5], "b": ["x", "y"]}, lambda m: (m.b == "y") - abs(m.a - 4))
    assert tried == [(3, "x"), (2, "x"), (4, "x"), (5, "x"), (4, "y")]
    assert facts["chosen"] == {"a": 4, "b": "y"}


def test_a_tie_keeps_the_defaults():
    assert searched({"a": [1, 2, 3, 4, 5]}, lambda _: 0)[1]["chosen"] == {"a": 3}


@pytest.mark.parametrize("values", [[1, 2, 3, 4], [1, 2, 4]], ids=["default listed", "default not listed"])
def test_a_large_budget_tries_every_point_once(values):
    tried, facts = searched({"a": values, "b": ["y", "x"]}, lambda m: m.a % 3, candidates=100)
    assert tried[0] == (3, "x")
    assert sorted(tried) == list(itertools.product([1, 2, 3, 4], "xy"))
    assert facts["settings_in_all"] == 8


def test_a_vast_grid_costs_only_its_trials():
    tried, facts = searched({name: range(2000) for name in "abc"}, lambda m: m.a)
    assert [a for a, *_ in tried] == [3, 2, 4, 5, 6]
    assert facts["settings_in_all"] == 2000 * 2001 * 2000


def test_a_fixed_parameter_is_not_tried_and_one_setting_needs_no_trial():
    tried, facts = searched({"a": [1, 3], "c": [0]}, lambda _: 0, pinned=["a"])
    assert (tried, facts["chosen"]) == ([], {"c": 0})


def test_settings_for_the_trials_alone_are_not_chosen():
    class Ensemble(Knobs):
        while_tuning = {"c": 10}

    _, facts = searched({"a": [3, 9]}, lambda model: model.a * model.c, estimator=Ensemble)
    assert ([trial["validation"] for trial in facts["trials"]], facts["chosen"]) == ([30, 90], {"a": 9})
