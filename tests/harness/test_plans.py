"""How requests add up in one results folder. Datasets and records are made up, and nothing is trained."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from benchmarks.errors import UserError
from benchmarks.jobs import worker
from benchmarks.planning.plan import Plan
from benchmarks.planning.preparations import Preparation
from benchmarks.planning.request import Request
from benchmarks.records import formats, locations, storage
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
    only = {"methods": methods, "experiments": ["table4", "ssfl-baselines"]}
    request = Request.build({"only": only} | changes, workdir)
    for name in [*request.datasets, *request.fallbacks]:
        preparation = Preparation(name, request.config["datasets"][name], workdir)
        found = {"has_features": True, "fingerprints": {"data": name, "split": "s"}}
        summary = found if name in (*at_hand, *request.fallbacks) else {"unavailable": "Offline."}
        storage.write_json(workdir / preparation.summary_file, preparation.described(summary))
    plan = Plan(request)
    plan.write()
    for order in plan.orders.values() if finish else ():
        outcome = {"parts": {"": {}}, "skipped": {}, "facts": {"chosen": {}}, "hyperparameters": {}}
        outcome |= {"chosen_by": order.chosen_by, "has_arrays": True}
        arrays = {"|p@1": np.full(3, len(order.run.dataset + order.run.method)), "unused|p@1": np.ones(3)}
        formats.write(request.folder / order.record, worker._heading(order) | outcome, arrays)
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
    publish(tmp_path / "theirs/results/quick", reference)
    run(tmp_path, ["prior"])
    run(tmp_path, ["br"], finish=False)
    states = {method: state for (_, method), state in run(tmp_path, ["mlcs"], with_reference=True).items()}
    assert states == {"prior": "done", "mlcs": "done", "br": "reference", "plst": "reference"}


def test_only_a_finished_run_that_stands_alone_becomes_the_reference(tmp_path, reference):
    run(tmp_path / "unfinished", ["br"], finish=False)
    with pytest.raises(UserError, match="br on bibtex is not run"):
        publish(tmp_path / "unfinished/results/quick", reference)

    run(tmp_path / "tuned", ["br"], tune=True)
    publish(tmp_path / "tuned/results/quick", reference)
    run(tmp_path, ["br"])
    with pytest.raises(UserError, match="rests on the present reference"):
        publish(tmp_path / "results/quick", reference)
    assert Results.load(reference).entries[0].record["chosen_by"] == "tuned"


def test_a_suite_goes_without_a_method_until_it_is_named(tmp_path):
    assert {method for _, method in run(tmp_path, [])} >= {"adios-mbc", "kernel-plus"}
    assert ("bibtex", "adios-plus") not in run(tmp_path, [])
    assert ("bibtex", "adios-plus") in run(tmp_path, ["adios-plus"])


def published(reference):
    return {(e.dataset, e.method): e.replicates("p@1").tolist() for e in Results.load(reference).entries}


def test_the_reference_is_written_a_dataset_at_a_time(tmp_path, reference):
    for name, methods in ("bibtex", ["br", "plst"]), ("corel5k", ["br"]), ("bibtex", ["prior"]):
        run(tmp_path / methods[-1], methods, at_hand=[name], tune=True)
        if methods == ["prior"]:
            with pytest.raises(UserError, match=r"lacks 2 of the cells.*br on bibtex"):
                publish(tmp_path / "prior/results/quick", reference)
        publish(tmp_path / methods[-1] / "results/quick", reference, drop_missing=methods == ["prior"])
    assert published(reference) == {("bibtex", "prior"): [11] * 3, ("corel5k", "br"): [9] * 3}
    assert len(list(reference.rglob("*.*"))) == 5  # The index, and two files for each dataset.
    assert str(tmp_path) not in "".join(path.read_text() for path in reference.rglob("*.json"))
    assert Reference(reference).settings("br", {"data": "corel5k", "split": "s"}) == {}

    run(tmp_path, ["mlcs"], at_hand=["corel5k"], with_reference=True)
    assert published(tmp_path / "results/quick")["corel5k", "br"] == [9] * 3


def test_runs_under_other_rules_are_not_joined(tmp_path, reference):
    run(tmp_path / "first", ["br"])
    publish(tmp_path / "first/results/quick", reference)
    run(tmp_path, ["br"], at_hand=["corel5k"], protocol={"replicates": 50})
    with pytest.raises(UserError, match=r"`protocol`.*lose bibtex"):
        publish(tmp_path / "results/quick", reference)
    assert published(reference) == {("bibtex", "br"): [8] * 3}


@pytest.mark.parametrize("suffix", [".json", ".npz"])
def test_a_damaged_pack_is_named(tmp_path, reference, suffix):
    run(tmp_path, ["br"])
    publish(tmp_path / "results/quick", reference)
    pack = reference / f"records/bibtex{suffix}"
    pack.write_bytes(pack.read_bytes()[:50])
    (gap, *_) = html_gaps.find(Results.load(reference))
    assert gap.state == "damaged" and gap.reason.startswith(f"records/bibtex{suffix} is")


def test_an_interrupted_publication_leaves_the_reference_as_it_was(tmp_path, reference, monkeypatch):
    run(tmp_path, ["br"])
    publish(tmp_path / "results/quick", reference)
    run(tmp_path, ["plst"])
    rename = Path.rename

    def interrupted(path, target):
        if path.name.startswith(".partial"):
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path / "results/quick", reference)
    assert published(reference) == {("bibtex", "br"): [8] * 3}
    assert not list(tmp_path.glob(".p*"))
