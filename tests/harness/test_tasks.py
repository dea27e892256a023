"""Settings and fingerprints."""

import pytest

from benchmarks.planning.request import Request
from benchmarks.planning.tasks import TaskBook
from benchmarks.records.reference import Reference
from benchmarks.records.runs import Run


def book(folder, changes=None, **prints):
    summary = {"has_features": True, "fingerprints": {"data": "d", "split": "s"} | prints}
    return TaskBook(Request.build(changes or {}, folder), {"digits": summary}, Reference(folder / "none"), {})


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


def test_the_random_partition_takes_the_learned_ones_settings_and_tuning(tmp_path):
    tasks = book(tmp_path, {"methods": {"adios-mbc": {"params": {"hidden": 7}}}, "tune": True})
    tasks.ask([fit("adios-rnd")])
    task = tasks.place(fit("adios-rnd"))
    (tuning,) = (tasks.tasks[record] for record in task.needs)
    assert tuning.run.method == "adios-mbc" and "hidden" in tuning.search["pinned"]
    assert task.layers[-1] == {"values": {"hidden": 7, "h0": 128, "partition": "random"}}


def test_the_partition_follows_the_runs_gain_and_rows(tmp_path):
    tasks = book(tmp_path)
    task = tasks.place(fit("adios-mbc", seed=2, params={"gain": "exact"}, options={"train_fraction": 0.1}))
    partition = tasks.tasks[task.partition].run
    assert (partition.seed, partition.options) == (2, {"gain": "exact", "k": 5, "train_fraction": 0.1})
