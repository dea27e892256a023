from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.analysis.estimates import estimate, lead
from benchmarks.records.runs import Cell, Run
from tests.verdicts.folders import add_scores, folder


def difference(made, metric="p@1"):
    return estimate(lead(*made.load().fits("table4").by("method").values(), metric))


def test_what_the_seeds_and_resamples_share_cancels(tmp_path):
    made, luck_of_rows = folder(tmp_path), np.random.default_rng(0).normal(0, 0.05, 200)
    scores = {"a": [0.31, 0.52, 0.73], "b": [0.30, 0.50, 0.70]}
    for method, values in scores.items():
        for seed, value in enumerate(values):
            path = made.add("table4", "delicious", method, {"p@1": value}, seed=seed)
            np.savez(path.with_suffix(".npz"), **{"|p@1": value + luck_of_rows})
    interval = difference(made).intervals(0.05)
    expected = stats.ttest_rel(*scores.values()).confidence_interval()
    assert (interval.low, interval.high) == pytest.approx(expected)


def test_only_shared_seeds_count(tmp_path):
    made = folder(tmp_path)
    for method, seed, value in [("a", 0, 0.9), ("a", 1, 0.5), ("b", 1, 0.4), ("b", 2, 0.1)]:
        made.add("table4", "delicious", method, {"p@1": value}, seed=seed)
    assert (difference(made).effect, difference(made).fits) == (pytest.approx(0.1), 1)
    assert difference(made).remark == "On delicious, only 1 of 3 folds and seeds count."
    assert difference(made, "auc").effect is None


def test_one_deterministic_run_pairs_with_every_seed(tmp_path):
    made = folder(tmp_path)
    add_scores(made, "a", 0.5, seeds=4)
    add_scores(made, "b", 0.4, seeds=1, random=False)
    assert difference(made).fits == 4


@pytest.mark.parametrize(("stages", "seeds"), [("AD", None), ("ABD", 1), ("ACD", 1)])
def test_a_deterministic_kernel_is_random_through_stages_b_and_c(tmp_path, stages, seeds):
    made, run = folder(tmp_path), Run("kernel", "ssfl", "a", options={"parts": {"x": {"stages": stages}}})
    for method in "ab":
        made.add_cell("table4", Cell(replace(run, method=method), part="x"), {"auc": 0.9}, random=False)
    assert difference(made, "auc").fits == seeds


def test_runs_on_different_splits_are_not_paired(tmp_path):
    made = folder(tmp_path)
    add_scores(made, "a", 0.5, fingerprints={"data": "1", "split": "1"})
    add_scores(made, "b", 0.5, fingerprints={"data": "1", "split": "2"})
    found = difference(made)
    assert found.intervals is None and "differ in their split" in found.remark
