"""The reference run can be compared with, and training again on real Delicious gives its scores."""

import re

import numpy as np
import pytest
from scipy import stats

from benchmarks.analysis import columns
from benchmarks.analysis.estimates import estimate, lead
from benchmarks.analysis.frame import Frame
from benchmarks.records import formats, locations
from tests.workflow.project import ROOT, WithMirror


def tolerance(metric):
    manual = (ROOT / "docs/reproducing.md").read_text(encoding="utf-8")
    usual, at_one = re.search(r"\*\*([\d.]+) points?, or ([\d.]+) in P@1", manual).groups()
    return float(at_one if metric == "p@1" else usual) / 100


@pytest.mark.parametrize("metric", columns.PAPERS)
def test_the_manuals_tolerance_covers_a_slightly_disturbed_training(metric):
    """The L1 penalty is so small that it acts as another processor's rounding does."""
    results = Frame.load(locations.reference())
    usual, disturbed = (
        results.fits("ablation")
        .where(dataset="delicious", method="adios-mbc", setting=setting)
        .values(metric)
        for setting in ("", "l1=0")
    )
    assert len(usual) == 5
    assert disturbed == pytest.approx(usual, abs=tolerance(metric))


def test_a_metric_without_replicates_has_its_interval_from_the_folds():
    fits = Frame.load(locations.reference()).fits("table4")
    br, plst = (fits.where(dataset="delicious", method=method) for method in ("br", "plst"))
    leads = [a.metrics["example_f1"] - b.metrics["example_f1"] for a, b in zip(br, plst, strict=True)]
    half = stats.t.ppf(0.975, 4) * np.std(leads, ddof=1) * np.sqrt(1 / 5 + 1 / 4)
    interval = estimate(lead(br, plst, "example_f1")).intervals(0.05)
    assert (interval.low, interval.high) == pytest.approx((np.mean(leads) - half, np.mean(leads) + half))
    assert "takes --folds" in estimate(lead(br.where(fold=0), plst.where(fold=0), "example_f1")).remark


def test_the_leaderboards_own_methods_are_in_no_other_experiment():
    index = formats.read_index(locations.reference())
    own = index["config"]["experiments"]["leaderboard"]["methods"]
    assert {cell["experiment"] for cell in index["cells"] if cell["run"]["method"] in own} == {"leaderboard"}


@pytest.mark.slow
def test_quick_agrees_with_the_reference_within_the_manuals_tolerance(mirror, tmp_path):
    project = WithMirror(tmp_path)
    project.run("quick", "--datasets", "delicious", "--experiments", "table4")
    ours, theirs = project.metrics("results/quick"), project.metrics(locations.reference())
    # Coverage is a count of labels, and the tolerance is in points.
    ours = {key: score for key, score in ours.items() if key[-1] != "coverage"}
    assert len(ours) >= 9 * 5
    assert ours == {key: pytest.approx(theirs[key], abs=tolerance(key[-1])) for key in ours}


@pytest.mark.slow
def test_the_manuals_command_puts_a_new_method_on_the_leaderboard(mirror, tmp_path):
    project, guide = WithMirror(tmp_path), (ROOT / "docs/baselines.md").read_text(encoding="utf-8")
    project.cli("new-baseline", "knn")
    project.cli(*re.search(r"adios-bench (run paper .+)", guide)[1].split())
    fits = Frame.load(tmp_path / "results/paper").main
    assert {fit.method for fit in fits if not fit.from_reference} == {"knn"}
    assert len(fits) == len(fits.by("method")) * 2 * 5 >= 150 and all(fit.state == "done" for fit in fits)
    assert re.search(r"\| knn\b[^|]*\| +\d+\.\d\d", project.read("results/paper/tables/leaderboard.md"))
