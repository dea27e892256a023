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
def test_the_manuals_tolerance_covers_the_gaps_between_a_networks_seeds(metric):
    results = Results.load(locations.reference())
    for method in ("mlp", "mlp-matched", "adios-rnd", "adios-mbc"):
        values = results.values("table4", metric, dataset="delicious", method=method)
        assert len(values) == 5
        assert max(values) - min(values) < tolerance(metric), method


@pytest.mark.slow
def test_quick_agrees_with_the_reference_within_the_manuals_tolerance(mirror, tmp_path):
    project = WithMirror(tmp_path)
    project.run("quick", "--datasets", "delicious", "--experiments", "table4")
    ours, theirs = project.metrics("results/quick"), project.metrics(locations.reference())
    assert len(ours) >= 9 * 5
    assert ours == {key: pytest.approx(theirs[key], abs=tolerance(key[-1])) for key in ours}
