"""What the leaderboard adds to a plan. Nothing is trained."""

import json
import sys

import pytest

from benchmarks.errors import UserError
from benchmarks.planning import review, selection
from benchmarks.planning.request import Request
from benchmarks.records import locations
from benchmarks.records.publishing import publish
from benchmarks.records.results import Results
from tests.harness.test_plans import run


@pytest.fixture(autouse=True)
def reference(tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "reference", lambda: tmp_path / "reference")
    return tmp_path / "reference"


def run_and_remember(workdir, experiments, only):
    given = {"only": only, "suites": {"quick": {"experiments": experiments}}}
    run(workdir, [], **given)
    Request.build(given, workdir).remember()


def test_the_wider_collection_is_only_for_the_main_tables_and_partitions(tmp_path):
    request = Request.build({"suite": "paper"}, tmp_path)
    entries = request.config["datasets"]
    apart = {"bibtex", "corel5k", "imdb", "fasttext-cooking"}  # The last two run only when they are named.
    wider = {name for name in entries if entries[name]["role"] == "other"} - apart
    assert len(wider) == 17 and wider <= set(request.datasets) and "imdb" not in request.datasets
    covering = {name for name in request.experiments for d in wider if selection.covers(request, name, d)}
    assert covering == {"table2", "table4", "table5", "leaderboard", "stability"}


def test_a_users_row_joins_the_references_without_a_missing_packages_method(tmp_path, reference, monkeypatch):
    monkeypatch.setitem(sys.modules, "napkinxc", None)
    run(tmp_path / "theirs", [], only={"experiments": ["leaderboard"]})
    theirs = Results.load(tmp_path / "theirs/results/quick")
    (left_out,) = (entry for entry in theirs.entries if entry.state != "done")
    assert left_out.reason == "label-tree needs the package napkinxc, which is not installed."
    assert "corel16k001" in theirs.developed_on["adios-plus"]
    assert theirs.ensembles == {"adios-plus"} & {entry.method for entry in theirs.entries}
    publish(theirs, reference)

    (tmp_path / "baselines").mkdir()
    (tmp_path / "baselines/mine.py").touch()
    found = run(tmp_path, [], only={"experiments": ["leaderboard"], "methods": ["mine"]}, with_reference=True)
    ours = [found["bibtex", name] for name in ("mine", "br", "random-forest")]
    assert ours == ["done", "reference", "reference"]


def test_a_method_that_was_run_by_name_is_published_where_the_suite_has_it(tmp_path, reference):
    on_bibtex = {"datasets": ["bibtex"]}
    experiments = {"table4": {}, "ablation": on_bibtex, "leaderboard": {"methods": ["random-forest", "br"]}}
    only = on_bibtex | {"methods": ["br", "random-forest", "mlp-plus", "ml-knn"]}
    run_and_remember(tmp_path, experiments, only)
    publish(review.to_publish(tmp_path / "results/quick"), reference)

    def places(folder, method):
        entries = [entry for entry in Results.load(folder).entries if entry.method == method]
        return {"thresholds" if "threshold" in entry.setting else entry.experiment for entry in entries}

    assert places(tmp_path / "results/quick", "random-forest") == {"table4", "thresholds", "leaderboard"}
    assert places(reference, "random-forest") == {"leaderboard"}
    assert places(reference, "mlp-plus") == {"ablation"}
    assert places(reference, "br") == {"table4", "thresholds", "leaderboard"}
    assert places(reference, "ml-knn") == {"table4", "thresholds"}  # This suite has no other place for it.


def test_an_index_that_cannot_be_judged_is_published_by_the_same_rule(tmp_path):
    experiments = {"table4": {}, "leaderboard": {"methods": ["random-forest"]}}
    run_and_remember(tmp_path, experiments, {"datasets": ["bibtex"], "methods": ["random-forest"]})
    file = tmp_path / "results/quick/index.json"
    index = json.loads(file.read_text())
    del index["searches"]  # As in an earlier release's.
    file.write_text(json.dumps(index))

    entries = review.to_publish(file.parent).entries
    assert {entry.experiment for entry in entries if entry.method == "random-forest"} == {"leaderboard"}


@pytest.mark.parametrize("settings", [{"methods": ["ml-kn"]}, {"methods": ["k-means"]}, {"gain_over": "mpl"}])
def test_a_wrong_method_is_refused(tmp_path, settings):
    with pytest.raises(UserError, match="multi-label method"):
        Request.build({"experiments": {"leaderboard": settings}}, tmp_path)
