"""What a release stored still opens, whole. Each `format-N/` was written by that format's code, and stays.

Its rows are generated: `run/` and `packed/` are the built-in `digits`.
"""

import csv
import shutil
import tomllib
from pathlib import Path

import pytest
from sklearn.metrics import f1_score

from benchmarks import load_results
from benchmarks.analysis.frame import Frame
from benchmarks.commands.status import describe
from benchmarks.planning import review
from benchmarks.records import formats
from benchmarks.records.results import Results
from benchmarks.report.redraw import draw_folder, redraw
from tests.harness.inside import run

HERE = Path(__file__).parent


def test_records_name_the_packages_version():
    project = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["version"] == formats.THIS_RELEASE


def table(path):
    """Its first seven columns, which every format has."""
    with path.open(encoding="utf-8") as file:
        return sorted(row[:7] for row in csv.reader(file))


@pytest.mark.parametrize("version", range(1, formats.FORMAT_VERSION + 1))
@pytest.mark.parametrize("form", ["run", "packed"])
def test_results_keep_their_metrics_and_replicates(version, form, tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.records.locations.reference", lambda: tmp_path / "none")
    results = Results.load(HERE / f"format-{version}" / form)
    redraw(results, tmp_path)
    assert table(tmp_path / "metrics.csv") == table(HERE / f"format-{version}/metrics.csv")
    for entry in results.entries:
        replicates = formats.read_arrays(entry.path)[f"{entry.part}|p@5"]
        assert replicates.mean() == pytest.approx(entry.metrics["p@5"], abs=0.01)


@pytest.mark.parametrize("version", range(1, formats.FORMAT_VERSION + 1))
def test_a_stored_run_is_reviewed_and_added_to(version, tmp_path):
    shutil.copytree(HERE / f"format-{version}/run", tmp_path / "results/demo")
    run(tmp_path, methods="plst")
    draw_folder(tmp_path / "results/demo")
    assert "digits plst: 1 done." in (status := "".join(describe(review.current(tmp_path / "results/demo"))))
    if version < formats.FORMAT_VERSION:  # Today's records are judged by the code that made them.
        release = f"0.{version}.0"
        assert f"digits br: 1 done by {release}." in status and f"prior: 1 done by {release}." in status
        now = {tuple(row[:6]): row[6] for row in table(tmp_path / "results/demo/metrics.csv")}
        for *key, value in table(HERE / f"format-{version}/metrics.csv"):
            # A run scores stored predictions anew, and these three now have thresholds of their own.
            is_rescored = version == 2 and key[2] == "br" and key[5] in formats.AT_THEIR_OWN
            assert now[tuple(key)] == value or is_rescored


def test_a_metric_is_not_compared_between_the_old_thresholds_and_its_own(tmp_path):
    folder = shutil.copytree(HERE / "format-2/run", tmp_path / "results/demo")
    shutil.rmtree(folder / "scores")

    def methods_with(metric):
        return set(Frame.load(folder).table.query("metric == @metric").method)

    assert methods_with("hamming_loss") == {"br", "prior"}
    run(tmp_path, methods="plst")
    assert methods_with("hamming_loss") == {"plst"} and methods_with("micro_f1") == {"br", "prior", "plst"}


@pytest.mark.parametrize("version", range(2, formats.FORMAT_VERSION + 1))
def test_stored_predictions_still_give_their_metric(version, monkeypatch):
    # As a later release reads them. To their own release, any edit to BR makes them stale.
    monkeypatch.setattr(formats, "THIS_RELEASE", "later")
    results = load_results(HERE / f"format-{version}/run")
    found = results.predictions("digits", "br")
    (stored,) = results.metrics.query("method == 'br' and metric == 'micro_f1'").value
    assert f1_score(found.truth, found.decisions, average="micro") == pytest.approx(stored)


def test_an_index_that_has_no_spare_copy_is_not_said_to_heal(tmp_path):
    folder = shutil.copytree(HERE / "format-1/run", tmp_path / "run")
    (folder / "index.json").write_text("{")
    with pytest.raises(formats.Damaged, match="no spare copy"):
        Results.load(folder)
