"""How requests add up in one results folder. Datasets and records are made up, and nothing is trained."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from benchmarks.analysis.frame import Frame
from benchmarks.data import manifest
from benchmarks.errors import UserError
from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request
from benchmarks.records import formats, locations, packs
from benchmarks.records.publishing import publish
from benchmarks.records.reference import Reference
from benchmarks.records.results import Results
from benchmarks.report import html_gaps


@pytest.fixture(autouse=True)
def reference(tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "reference", lambda: tmp_path / "reference")
    return tmp_path / "reference"


def run(workdir, methods, *, at_hand=("bibtex",), finish=True, **changes):
    """Plan Table 4 and the poster's baselines, with only some datasets at hand."""
    is_posters = not methods or "k-means" in methods
    only = {"methods": methods, "experiments": ["table4", "ssfl-baselines"] if is_posters else ["table4"]}
    request = Request.build({"only": only} | changes, workdir)
    for name in [*request.datasets, *request.fallbacks]:
        for fold in request.preparations(name):
            prints = {"data": name, "split": str(fold.entry.get("fold", fold.entry.get("test_rows", "s")))}
            found = {"has_features": True, "fingerprints": prints, "split": {}, "labels": 2}
            summary = found if name in (*at_hand, *request.fallbacks) else {"unavailable": "Offline."}
            manifest.write_sealed(workdir / fold.summary_file, fold.described(summary))
    plan = Plan(request)
    plan.write()
    for task in plan.to_do.values() if finish else ():
        protocol = {"protocol": request.scoring.fingerprint(task.run.job)}
        record = {"parts": {"": {}}, "skipped": {}, "facts": {}, "hyperparameters": {}, "versions": {}}
        record |= {"made_by": formats.THIS_RELEASE, "run": vars(task.run), "chosen_by": task.chosen_by}
        record |= {"fingerprints": task.fingerprints | protocol, "used": {"files": {}, "libraries": {}}}
        record |= {"outcome": "same", "rests_on": ["same" for _ in task.needs], "networks": None}
        record |= {"project": "", "matrix_mb": None}
        if task.search:
            record["search"] = {"budget": task.search["budget"], "size": 1, "settings": {}, "trials": []}
            record |= {"tuned_with": task.search, "budget": task.search["budget"]}
        arrays = {"|p@1": np.full(3, len(task.run.dataset + task.run.method)), "unused|p@1": np.ones(3)}
        formats.write(request.folder / task.record, record | {"has_arrays": True}, arrays)
    entries = Results.load(request.folder).entries
    return {(e.dataset, e.method): "reference" if e.from_reference else e.state for e in entries}


def test_a_fallback_stays_until_its_own_task_has_real_data(tmp_path):
    run(tmp_path, ["br", "k-means"], at_hand=())
    assert run(tmp_path, ["plst"], at_hand=()).keys() == {
        ("digits", "br"),
        ("digits", "plst"),
        ("digit-parity", "k-means"),
    }
    assert run(tmp_path, ["plst"]).keys() == {("bibtex", "plst"), ("digit-parity", "k-means")}


def test_results_outlive_the_cache(tmp_path):
    run(tmp_path, ["br"])
    shutil.rmtree(tmp_path / "data")
    assert run(tmp_path, ["plst"], at_hand=()) == {("bibtex", "br"): "done", ("digits", "plst"): "done"}


def test_the_reference_fills_what_an_interrupted_run_left_and_no_more(tmp_path, reference):
    run(tmp_path / "theirs", ["br", "plst", "prior"])
    publish(Results.load(tmp_path / "theirs/results/quick"), reference)
    run(tmp_path, ["prior"])
    run(tmp_path, ["br"], finish=False)
    states = {method: state for (_, method), state in run(tmp_path, ["mlcs"], with_reference=True).items()}
    assert states == {"prior": "done", "mlcs": "done", "br": "reference", "plst": "reference"}


def test_only_a_finished_run_that_stands_alone_becomes_the_reference(tmp_path, reference):
    run(tmp_path / "unfinished", ["br"], finish=False)
    with pytest.raises(UserError, match="br on bibtex is not run"):
        publish(Results.load(tmp_path / "unfinished/results/quick"), reference)

    run(tmp_path / "tuned", ["br"], tune=True)
    publish(Results.load(tmp_path / "tuned/results/quick"), reference)
    run(tmp_path, ["br"])
    with pytest.raises(UserError, match="rests on the present reference"):
        publish(Results.load(tmp_path / "results/quick"), reference)
    assert Results.load(reference).entries[0].record["chosen_by"] == "tuned"


def test_a_suite_goes_without_a_method_until_it_is_named(tmp_path):
    assert {method for _, method in run(tmp_path, [])} >= {"adios-mbc", "kernel-plus"}
    assert ("bibtex", "adios-plus") not in run(tmp_path, [])
    assert ("bibtex", "adios-plus") in run(tmp_path, ["adios-plus"])


def by_fold(workdir, method):
    entries = Frame.load(workdir / "results/quick").fits("table4").where(method=method)
    return ["reference" if e.from_reference and e.state == "done" else e.state for e in entries]


def test_earlier_methods_follow_a_datasets_folds_and_nothing_is_lost(tmp_path):
    run(tmp_path, ["br"])
    run(tmp_path, ["plst"], folds=5)
    assert (by_fold(tmp_path, "br"), by_fold(tmp_path, "plst")) == (["done"] + 4 * ["not run"], 5 * ["done"])
    run(tmp_path, ["br"], finish=False, split="standard", only={"datasets": ["bibtex"], "methods": ["br"]})
    assert by_fold(tmp_path, "plst") == ["stale"]
    run(tmp_path, ["br"], finish=False, folds=5)
    assert by_fold(tmp_path, "plst") == 5 * ["done"]


def test_each_fold_has_its_own_partition_and_tuning(tmp_path):
    run(tmp_path, ["mlp"], folds=3, tune=True)
    tasks = Plan(Request.build({"only": {"methods": ["mlp"]}, "folds": 3, "tune": True}, tmp_path)).tasks
    assert {task.run.fold for task in tasks.values()} == {0, 1, 2}
    for task in tasks.values():
        assert all(tasks[need].data == task.data for need in task.needs)
        assert not task.is_fit or (task.partition and (task.search or len(task.needs) == 2))


def test_the_references_one_split_lends_nothing_to_other_folds(tmp_path, reference):
    run(tmp_path / "theirs", ["br", "plst"], tune=True)
    publish(Results.load(tmp_path / "theirs/results/quick"), reference)
    run(tmp_path, ["br"], folds=5, with_reference=True, tune=False)
    chosen = [
        e.record["chosen_by"]
        for e in Frame.load(tmp_path / "results/quick").fits("table4").where(method="br")
    ]
    assert chosen == ["reference"] + 4 * ["default"]
    assert by_fold(tmp_path, "plst") == ["stale"]


def test_the_reference_lends_its_rows_fold_by_fold(tmp_path, reference):
    run(tmp_path / "theirs", ["plst"], folds=5)
    publish(Results.load(tmp_path / "theirs/results/quick"), reference)
    for folds in 5, 1:
        run(tmp_path, ["br"], folds=folds, with_reference=True)
        assert by_fold(tmp_path, "plst") == folds * ["reference"]


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_a_lost_index_comes_back_with_every_cell(tmp_path, harm):
    run(tmp_path, ["br"])
    harm(tmp_path / "results/quick/index.json")
    with pytest.raises(UserError, match=r"`adios-bench run` mends it|not a results folder"):
        Results.load(tmp_path / "results/quick")
    assert run(tmp_path, ["plst"]) == {("bibtex", "br"): "done", ("bibtex", "plst"): "done"}


def published(reference):
    return {
        (e.dataset, e.method): formats.read_arrays(e.path)["|p@1"].tolist()
        for e in Results.load(reference).entries
    }


def test_the_reference_is_written_a_dataset_at_a_time(tmp_path, reference):
    for name, methods in ("bibtex", ["br", "plst"]), ("corel5k", ["br"]):
        run(tmp_path / name, methods, at_hand=[name], tune=True)
        publish(Results.load(tmp_path / name / "results/quick"), reference)
    run(tmp_path / "other-rows", ["prior"], folds=2)
    with pytest.raises(UserError, match=r"lacks 2 of the cells.*br on bibtex"):
        publish(Results.load(tmp_path / "other-rows/results/quick"), reference)
    publish(Results.load(tmp_path / "other-rows/results/quick"), reference, drop_missing=True)
    assert published(reference) == {("bibtex", "prior"): [11] * 3, ("corel5k", "br"): [9] * 3}
    assert len(list(reference.rglob("[!.]*.*"))) == 5  # The index, and two files for each dataset.
    texts = [(reference / "index.json").read_text(), *map(packs.content, reference.rglob("*.json.gz"))]
    assert str(tmp_path) not in str(texts)
    assert Reference(reference).settings("br", {"data": "corel5k", "split": "s"}) == {}

    run(tmp_path, ["mlcs"], at_hand=["corel5k"], with_reference=True)
    assert published(tmp_path / "results/quick")["corel5k", "br"] == [9] * 3


def test_a_run_is_added_to_the_references_other_cells_on_the_same_rows(tmp_path, reference):
    def put(name, method, experiment, **more):
        run(tmp_path / name, [], only={"methods": [method], "experiments": [experiment]}, tune=True, **more)
        publish(Results.load(tmp_path / name / "results/quick"), reference)

    def cells():
        return {(e.experiment, e.method) for e in Results.load(reference).entries if e.state == "done"}

    put("first", "br", "table4")
    put("another-method", "plst", "table4")
    put("another-experiment", "br", "study-br", experiments={"study-br": {"vary": {"C": [3]}}})
    assert cells() == {("table4", "br"), ("table4", "plst"), ("study-br", "br")}
    assert published(reference) == {("bibtex", "br"): [8] * 3, ("bibtex", "plst"): [10] * 3}
    assert all(Reference(reference).search("bibtex", method) for method in ("br", "plst"))
    # Its two tables would otherwise show two different fits as one.
    with pytest.raises(UserError, match=r"lacks 2 of the cells.*br on bibtex in study-br.*them, and 1 more"):
        put("tuned-otherwise", "br", "table4", tuning={"candidates": 9})


def test_a_run_joins_a_reference_whose_version_had_other_settings(tmp_path, reference):
    run(tmp_path / "first", ["br"])
    first = tmp_path / "first/results/quick"
    index = formats.read_index(first)
    index["config"]["experiments"]["table4"] = {"since_dropped": [2, 3]}
    formats.write_index(first, index)
    publish(Results.load(first), reference)
    run(tmp_path, ["br"], at_hand=["corel5k"])
    publish(Results.load(tmp_path / "results/quick"), reference)
    assert set(published(reference)) == {("bibtex", "br"), ("corel5k", "br")}


def test_runs_under_other_rules_are_not_joined(tmp_path, reference):
    run(tmp_path / "first", ["br"])
    publish(Results.load(tmp_path / "first/results/quick"), reference)
    run(tmp_path, ["br"], at_hand=["corel5k"], protocol={"replicates": 50})
    with pytest.raises(UserError, match=r"`protocol`.*lose bibtex"):
        publish(Results.load(tmp_path / "results/quick"), reference)
    assert published(reference) == {("bibtex", "br"): [8] * 3}


def test_only_the_settings_of_experiments_that_a_run_has_cells_of_must_agree(tmp_path, reference):
    run(tmp_path / "first", ["br", "k-means"], experiments={"ssfl-baselines": {"draws": 4}})
    publish(Results.load(tmp_path / "first/results/quick"), reference)
    only = {"datasets": ["phishing-urls"], "methods": ["k-means"]}
    run(tmp_path, [], at_hand=["phishing-urls"], only=only)
    with pytest.raises(UserError, match="the settings of ssfl-baselines"):
        publish(Results.load(tmp_path / "results/quick"), reference)
    changes = {"table4": {"seeds": 2}, "ssfl-baselines": {"draws": 4, "datasets": ["phishing-urls"]}}
    run(tmp_path, [], at_hand=["phishing-urls"], only=only, experiments=changes)
    publish(Results.load(tmp_path / "results/quick"), reference)
    assert Results.load(reference).config["experiments"]["table4"]["seeds"] is None


@pytest.mark.parametrize("suffix", [".json.gz", ".npz"])
def test_a_damaged_pack_is_named(tmp_path, reference, suffix):
    run(tmp_path, ["br"])
    publish(Results.load(tmp_path / "results/quick"), reference)
    pack = reference / f"records/bibtex{suffix}"
    pack.write_bytes(pack.read_bytes()[:50])
    (gap, *_) = html_gaps.find(Results.load(reference))
    assert gap.state == "damaged" and gap.reason.startswith(f"records/bibtex{suffix} is")


def test_an_interrupted_publication_is_finished_by_the_same_command(tmp_path, reference, monkeypatch):
    run(tmp_path, ["br"])
    publish(Results.load(tmp_path / "results/quick"), reference)
    (reference / "notes.txt").write_text("mine")
    run(tmp_path, ["plst"])
    move = shutil.move

    def interrupted(path, target):
        if path.name == formats.INDEX:
            raise KeyboardInterrupt
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", interrupted)
        publish(Results.load(tmp_path / "results/quick"), reference)
    assert published(reference) == {("bibtex", "br"): [8] * 3}
    publish(Results.load(tmp_path / "results/quick"), reference)
    assert set(published(reference)) == {("bibtex", "br"), ("bibtex", "plst")}
    assert (reference / "notes.txt").read_text() == "mine"
