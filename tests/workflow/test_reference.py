"""Training again on real Delicious gives the reference run's scores."""

import re

import pytest

from benchmarks.experiments._adios import METRICS
from benchmarks.records import locations
from benchmarks.records.results import Results
from tests.workflow.project import ROOT, WithMirror


def tolerance(metric):
    manual = (ROOT / "docs/reproducing.md").read_text(encoding="utf-8")
    usual, at_one = re.search(r"\*\*([\d.]+) points?, or ([\d.]+) in P@1", manual).groups()
    return float(at_one if metric == "p@1" else usual) / 100


@pytest.mark.parametrize("metric", METRICS)
def test_the_manuals_tolerance_covers_a_slightly_disturbed_training(metric):
    """The L1 penalty is so small that it acts as another processor's rounding does."""
    results = Results.load(locations.reference())
    usual, disturbed = (
        results.values("ablation", metric, dataset="delicious", method="adios-mbc", setting=setting)
        for setting in ("", "l1=0")
    )
    assert len(usual) == 5
    assert disturbed == pytest.approx(usual, abs=tolerance(metric))


@pytest.mark.slow
def test_quick_agrees_with_the_reference_within_the_manuals_tolerance(mirror, tmp_path):
    project = WithMirror(tmp_path)
    project.run("quick", "--datasets", "delicious", "--experiments", "table4")
    ours, theirs = project.metrics("results/quick"), project.metrics(locations.reference())
    assert len(ours) >= 9 * 5
    assert ours == {key: pytest.approx(theirs[key], abs=tolerance(key[-1])) for key in ours}
