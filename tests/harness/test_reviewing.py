"""A results folder is judged against the code, data and settings as they are now, wherever it lies."""

import os
import shutil
import sys

import numpy as np
import pytest

from benchmarks import load_results
from benchmarks.config import methods
from benchmarks.errors import UserError
from benchmarks.planning import review
from benchmarks.records import formats, indexes, locations, storage, usage
from tests.harness.inside import entries, run, states
from tests.metrics.test_evaluate import SOUND as SOUND_METRIC

ROWS = (np.random.default_rng(0).random((60, 5)) < 0.6).astype(int)
TEXT = "a,b,c,L1,L2\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)
OF_THEIR_OWN = "from baselines import prior\nclass T(prior.LabelPrior): pass"
MINE = """
protocol: {replicates: 20}
datasets: {mine: {path: rows.csv, labels: 'L*'}}
methods:
  plst: {params: {alpha: 7}}
  ridge: {estimator: sklearn.linear_model.Ridge, params: {alpha: 3}}
"""


@pytest.fixture
def work(tmp_path, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("user_")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(locations, "reference", lambda: tmp_path / "none")
    (work := tmp_path / "project").mkdir()
    (work / "rows.csv").write_text(TEXT)
    (work / "mine.yaml").write_text(MINE)
    return work


def on_the_file(work, **options):
    return run(work, **{"datasets": "rows.csv", "labels": "L*", "methods": "prior"} | options)


def configured(work, **options):
    return run(work, **{"datasets": "mine", "methods": "plst,ridge", "configfile": "mine.yaml"} | options)


def test_a_changed_file_is_stale_at_once_and_a_touched_one_is_not(work):
    on_the_file(work)
    (work / "rows.csv").write_text(TEXT)
    assert states(work) == {"prior": "done"} and not on_the_file(work).to_do
    (work / "rows.csv").write_text(TEXT + "1,1,1,1,0\n")
    assert states(work) == {"prior": "stale"}
    assert load_results(work / "results/demo").metrics.empty
    assert on_the_file(work).to_do and states(work) == {"prior": "done"}


@pytest.mark.parametrize("ask", [on_the_file, configured])
def test_moving_the_project_refits_nothing_and_edits_are_still_seen(work, ask):
    before = ask(work).index["cells"]
    assert str(work) not in (work / "results/demo/request.json").read_text()
    moved = work.rename(work.with_name("elsewhere"))
    plan = ask(moved)
    assert not plan.to_do and plan.index["cells"] == before
    (moved / "rows.csv").write_text(TEXT + "1,1,1,1,0\n")
    assert set(states(moved).values()) == {"stale"}


def test_a_file_outside_the_project_keeps_its_name_when_it_moves(work):
    outside = (work / "rows.csv").rename(work.parent / "rows.csv")
    on_the_file(work, datasets=str(outside))
    assert not on_the_file(work, datasets=str(outside.rename(work / "rows.csv"))).to_do


def test_a_forgotten_configuration_file_is_used_again_whole(work, capsys):
    configured(work)
    assert not configured(work, configfile=None).to_do
    assert "mine.yaml, as the last run did" in capsys.readouterr().err
    assert {e.method: e.record["hyperparameters"]["alpha"] for e in entries(work)} == {"plst": 7, "ridge": 3}

    (work / "mine.yaml").write_text(MINE.replace("alpha: 3", "alpha: 4"))
    assert states(work) == {"plst": "done", "ridge": "stale"}
    assert [task.settings for task in configured(work, configfile=None).to_do.values()] == [{"alpha": 4}]

    configured(work, configfile=os.devnull, methods="prior")
    assert states(work) == {"plst": "stale", "ridge": "done", "prior": "done"}


def test_a_colleagues_folder_opens_whole_and_can_be_added_to(work, tmp_path, monkeypatch):
    (work / "baselines").mkdir()
    (work / "baselines/theirs.py").write_text(OF_THEIR_OWN)
    (work / "mine.yaml").write_text(MINE + "  theirs: {display_name: Theirs}\n")
    configured(work, methods="plst,ridge,theirs", folds=2)
    whole = load_results(work / "results/demo").metrics

    shutil.copytree(work / "results/demo", other := tmp_path / "with-other-libraries")
    with monkeypatch.context() as patch:
        patch.setattr(usage, "version", lambda _: "99")
        assert {e.method for e in review.current(other).entries if e.state == "done"} == {"plst", "theirs"}

    for copy in tmp_path / "Downloads/demo", tmp_path / "mine/results/demo":
        shutil.copytree(work / "results/demo", copy)
        assert load_results(copy).metrics.equals(whole)
        assert review.current(copy).name_of("theirs") == "Theirs"
    (tmp_path / "mine/few.yaml").write_text(
        "protocol: {replicates: 20}\nmethods: {plst: {params: {alpha: 7}}}"
    )
    run(tmp_path / "mine", methods="prior", configfile="few.yaml")
    assert load_results(copy).metrics.query("dataset == 'mine'").reset_index(drop=True).equals(whole)


def test_a_link_in_place_of_results_or_baselines_hides_no_edit(work, tmp_path):
    for name in "results", "baselines":
        (tmp_path / f"linked-{name}").mkdir()
        (work / name).symlink_to(tmp_path / f"linked-{name}")
    (work / "baselines/linked.py").write_text(OF_THEIR_OWN)
    on_the_file(work, methods="linked")
    (work / "baselines/linked.py").write_text(OF_THEIR_OWN + "\nEDITED = 1")
    assert states(work) == {"linked": "stale"}


def test_an_experiments_settings_reach_the_cells_that_are_not_asked_for(work):
    small = "methods: {mlp: {params: {hidden: 4, max_epochs: 1}}}\nprotocol: {replicates: 20}\n"
    (work / "mine.yaml").write_text(small + "experiments: {table3: {g1_sizes: {digits: 5}}}")
    run(work, experiments="table3", configfile="mine.yaml")
    assert states(work) == {"mlp": "done"}
    (work / "mine.yaml").write_text(small + "experiments: {table3: {g1_sizes: {digits: 12}}}")
    assert states(work) == {"mlp": "stale"}


def test_an_earlier_releases_tuning_still_gives_its_settings(work):
    plan = on_the_file(work, methods="plst")
    (task,) = plan.tasks.values()
    tuning = formats.read_record(work / "results/demo" / task.record) | {"facts": {"chosen": {"alpha": 30.0}}}
    formats.write(work / "results/demo/records/rows/plst/tune-0-old.json", tuning | {"has_arrays": False})
    indexes.store(
        work / "results/demo",
        plan.index | {"tunings": {"rows": {"plst": "records/rows/plst/tune-0-old.json"}}},
    )
    on_the_file(work, methods="plst")
    (entry,) = entries(work)
    assert (entry.record["chosen_by"], entry.record["hyperparameters"]["alpha"]) == ("tuned", 30)


def test_an_edited_metric_is_not_shown_until_it_is_worked_out_again(work):
    (work / "metrics").mkdir()
    (work / "metrics/count_error.py").write_text(SOUND_METRIC)
    on_the_file(work, methods="plst", trials=2)
    (entry,) = entries(work)
    assert all("count_error" in trial["test"] for trial in entry.record["search"]["trials"])
    assert "count_error" in entry.metrics
    (work / "metrics/count_error.py").write_text(SOUND_METRIC.replace(".mean()", ".max()"))
    results = load_results(work / "results/demo")
    assert "count_error" not in {*results.metrics.metric, *results.trials.metric}
    assert "macro_f1" in set(results.metrics.metric)


def test_an_earlier_releases_folds_outlive_a_run_on_one_fold(work):
    on_the_file(work, folds=5)
    for path in work.glob("results/demo/records/*/*/*.json"):
        record = storage.read_json(path)
        del record["checksum"]
        storage.write_json(path, record | {"made_by": "0.2.9"})
    on_the_file(work, methods="plst")
    assert len(entries(work, "prior")) == 1
    on_the_file(work, methods="plst", folds=5)
    assert [entry.state for entry in entries(work, "prior")] == 5 * ["done"]


def test_the_installed_package_works_in_the_clone_that_it_came_from(tmp_path):
    for name in "baselines", "benchmarks":
        shutil.copytree(locations.CODE / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "baselines/mine.py").touch()
    found = methods.discover({}, tmp_path)
    assert found["adios-plus"].file.is_relative_to(locations.CODE)
    assert found["mine"].file == tmp_path / "baselines/mine.py"

    (tmp_path / "baselines/plst.py").write_text("# Edited.")
    with pytest.raises(UserError, match=r"differs from the installed.*--editable"):
        methods.discover({}, tmp_path)
    shutil.rmtree(tmp_path / "benchmarks")
    with pytest.raises(UserError, match="both define"):
        methods.discover({}, tmp_path)
