"""What a release stored still opens, whole. Each `format-N/` was written by that format's code, and stays.

Its rows are generated: `run/` and `packed/` are the built-in `digits`.
"""

import csv
import shutil
from pathlib import Path

import pytest

from benchmarks.records import formats
from benchmarks.records.results import Results
from benchmarks.report.redraw import redraw
from tests.workflow.project import Project

HERE = Path(__file__).parent


def table(path):
    with path.open(encoding="utf-8") as file:
        return sorted(csv.reader(file))


@pytest.mark.parametrize("version", range(1, formats.FORMAT_VERSION + 1))
@pytest.mark.parametrize("form", ["run", "packed"])
def test_results_keep_their_metrics_and_replicates(version, form, tmp_path):
    results = Results.load(HERE / f"format-{version}" / form)
    redraw(results, tmp_path)
    assert table(tmp_path / "metrics.csv") == table(HERE / f"format-{version}/metrics.csv")
    for entry in results.entries:
        assert entry.replicates("p@5").mean() == pytest.approx(entry.metrics["p@5"], abs=0.01)


@pytest.mark.parametrize("version", range(1, formats.FORMAT_VERSION + 1))
def test_status_reviews_a_stored_run(version, tmp_path):
    shutil.copytree(HERE / f"format-{version}/run", tmp_path / "results/demo")
    printed = Project(tmp_path).cli("status")
    assert "digits br: 1 " in printed and "damaged" not in printed
