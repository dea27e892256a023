"""What a release stored still opens, whole. Each `format-N/` was written by that format's code, and stays.

Its rows are generated: `run/` and `packed/` are the built-in `digits`.
"""

import ast
import csv
import hashlib
import json
import shutil
import tomllib
from pathlib import Path

import pytest
from sklearn.metrics import f1_score

from benchmarks import load_results
from benchmarks.planning import fingerprints, first_release
from benchmarks.records import formats
from benchmarks.records.results import Results
from benchmarks.report.redraw import redraw
from tests.workflow.project import SMALL, Project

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
        assert entry.replicates("p@5").mean() == pytest.approx(entry.metrics["p@5"], abs=0.01)


@pytest.mark.parametrize("version", range(1, formats.FORMAT_VERSION + 1))
def test_a_stored_run_is_reviewed_and_added_to(version, tmp_path):
    shutil.copytree(HERE / f"format-{version}/run", tmp_path / "results/demo")
    project = Project(tmp_path)
    project.run(*SMALL, "--methods", "plst")
    assert "digits plst: 1 done." in (status := project.cli("status"))
    if version == 1:  # Later records are fitted again when their method's code has changed.
        assert "digits br: 1 done by 0.1.0." in status and "digits prior: 1 done by 0.1.0." in status
        rows = table(tmp_path / "results/demo/metrics.csv")
        assert [row for row in rows if row[2] != "plst"] == table(HERE / "format-1/metrics.csv")


@pytest.mark.parametrize("version", range(2, formats.FORMAT_VERSION + 1))
def test_stored_predictions_still_give_their_metric(version):
    results = load_results(HERE / f"format-{version}/run")
    found = results.predictions("digits", "br")
    (stored,) = results.metrics.query("method == 'br' and metric == 'micro_f1'").value
    assert f1_score(found.truth, found.decisions, average="micro") == pytest.approx(stored)


def test_a_users_method_of_the_first_release_goes_stale_with_an_edit(tmp_path):
    file, source = tmp_path / "baselines/my_knn.py", "K = 30\n"
    hashed = hashlib.sha256(json.dumps(ast.dump(ast.parse(source))).encode()).hexdigest()[:16]
    record = {"run": {"method": "my-knn"}, "code": {"baselines/my_knn.py": hashed}}
    file.parent.mkdir()
    for text, edited in (f'"""Words."""\n{source}', []), ("K = 3\n", ["./baselines/my_knn.py"]):
        file.write_text(text)
        assert first_release.edited(record, fingerprints.code(file, harness="jobs/fits")) == edited


def test_an_index_that_has_no_spare_copy_is_not_said_to_heal(tmp_path):
    folder = shutil.copytree(HERE / "format-1/run", tmp_path / "run")
    (folder / "index.json").write_text("{")
    with pytest.raises(formats.Damaged, match="no spare copy"):
        Results.load(folder)
