"""Settings and fingerprints."""

import importlib.metadata

import pytest

from benchmarks.planning import fingerprints
from benchmarks.planning.request import Request
from benchmarks.planning.tasks import TaskBook
from benchmarks.records import formats
from benchmarks.records.reference import Reference
from benchmarks.records.runs import Run


def book(folder, changes=None, **prints):
    summary = {"has_features": True, "fingerprints": {"data": "d", "split": "s"} | prints}
    return TaskBook(Request.build(changes or {}, folder), {"digits": summary}, Reference(folder / "none"))


def fit(method, **details):
    return Run("multilabel", "digits", method, **details)


def test_equal_settings_share_one_run(tmp_path):
    place = book(tmp_path).place
    assert place(fit("adios-mbc")).record == place(fit("adios-mbc", params={"g1_size": 0.5})).record
    assert place(fit("adios-mbc")).record != place(fit("adios-mbc", params={"g1_size": 0.25})).record


@pytest.mark.parametrize("changed", ["data", "split"])
def test_data_and_split_are_in_the_fingerprint(tmp_path, changed):
    assert (
        book(tmp_path).place(fit("br")).record != book(tmp_path, **{changed: "new"}).place(fit("br")).record
    )


def test_a_new_library_reruns_only_the_estimators_that_are_its_own(tmp_path, monkeypatch):
    changes = {"methods": {"ridge": {"estimator": "sklearn.linear_model.Ridge"}}}

    def names():
        fingerprints.code.cache_clear()
        fingerprints._version.cache_clear()
        return [book(tmp_path, changes).place(fit(method)).record for method in ("br", "ridge")]

    with monkeypatch.context() as patch:
        patch.setattr(importlib.metadata, "version", lambda name: "99")
        upgraded = names()
    assert [a == b for a, b in zip(names(), upgraded, strict=True)] == [True, False]


def test_the_random_partition_takes_the_learned_ones_settings_and_tuning(tmp_path):
    tasks = book(tmp_path, {"methods": {"adios-mbc": {"params": {"hidden": 7}}}})
    tasks.tune("digits", "adios-rnd")
    task = tasks.place(fit("adios-rnd"))
    (tuning,) = (tasks.tasks[record] for record in task.needs)
    assert tuning.run.method == "adios-mbc" and "hidden" in tuning.run.options["pinned"]
    assert task.layers[-1] == {"values": {"hidden": 7, "h0": 128, "partition": "random"}}


def test_the_partition_follows_the_runs_gain_and_rows(tmp_path):
    tasks = book(tmp_path)
    task = tasks.place(fit("adios-mbc", seed=2, params={"gain": "exact"}, options={"train_fraction": 0.1}))
    partition = tasks.tasks[task.partition].run
    assert (partition.seed, partition.options) == (2, {"gain": "exact", "k": 5, "train_fraction": 0.1})


def test_an_inner_estimator_and_a_lazy_export_are_in_the_fingerprint(tmp_path):
    entry = {"estimator": "sklearn.pipeline.Pipeline", "params": {"inner": {"estimator": "baselines.PLST"}}}
    assert "baselines/plst.py" in book(tmp_path, {"methods": {"outer": entry}}).place(fit("outer")).code
    (tmp_path / "mine.py").write_text("import baselines, dateutil\nbaselines.MLCS\n")
    code = fingerprints.code(tmp_path / "mine.py", harness="jobs/fits/")
    assert "baselines/mlcs.py" in code.files and "python-dateutil" in code.versions


def test_a_failed_tuning_is_not_ordered_again_unasked(tmp_path):
    tuned = book(tmp_path)
    tuned.tune("digits", "br")
    (tuning,) = tuned.place(fit("br")).needs
    formats.write(formats.failure_file(tmp_path / "results/quick" / tuning), {"message": "", "log": ""})
    assert book(tmp_path).place(fit("br")).needs == []
