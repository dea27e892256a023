"""Colleagues' results folders are joined, or refused with the cause."""

import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from typer.testing import CliRunner

from benchmarks import load_results
from benchmarks.cli import app
from benchmarks.dag import failures
from benchmarks.dag.children import JobFailed
from benchmarks.errors import UserError
from benchmarks.planning import review
from benchmarks.records import formats, locations, usage
from benchmarks.records.publishing import publish
from benchmarks.records.results import Results
from benchmarks.report import redraw, saving
from tests.harness import inside
from tests.metrics.test_evaluate import SOUND as SOUND_METRIC
from tests.outputs.conftest import files, put

PROMISED = Path(__file__).parents[1] / "promises"
METHOD = "from baselines import plst\nclass Own(plst.PLST): pass\n"
FEW = "protocol: {replicates: 20}\n"
ON_ONE = "methods: {lan: {datasets: {one: {alpha: 7}}}}\ndatasets: {one: {path: one.csv, labels: 'L*'}}"


def table(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(80, 3)).round(3)
    rows = np.hstack([X, X[:, :2] + random.normal(size=(80, 2)) > 0])
    return "a,b,c,L1,L2\n" + "".join(",".join(f"{value:g}" for value in row) + "\n" for row in rows)


def forget_users_modules():
    inside.forget_own_baselines()
    for name in [name for name in sys.modules if name.startswith("user_metrics")]:
        del sys.modules[name]


@pytest.fixture(autouse=True)
def quick(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(locations, "reference", lambda: tmp_path / "reference")
    monkeypatch.setattr(saving, "save", lambda *_: None)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    forget_users_modules()


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr(redraw, "redraw", lambda *_: None)


def run(who, methods, dataset="one", config=FEW, **options):
    """In that person's project, which has the files one.csv and two.csv. Returns the plan."""
    work = Path(who).absolute()
    usual = {"one.csv": table(1), "two.csv": table(2)}
    put(work, {name: text for name, text in usual.items() if not (work / name).exists()} | {"c.yaml": config})
    forget_users_modules()
    given = {"datasets": f"{dataset}.csv", "labels": "L*", "configfile": "c.yaml"}
    return inside.run(work, methods=methods, **given | options)


def sent(who):
    """Their results folder, away from their project."""
    return shutil.copytree(f"{who}/results/demo", f"from-{who}")


def cli(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def into_anns(*others):
    return cli("merge", "ann/results/demo", *others, "--out", "ann/results/demo")


def states(folder="ann/results/demo"):
    return {(e.dataset, e.method): e.state for e in review.current(Path(folder)).entries}


def scores(*folders):
    found = pd.concat([load_results(folder).metrics for folder in folders])
    found = found[~found.metric.isin(["fit_seconds", "peak_rss_mb"])]
    return set(found.itertuples(index=False, name=None))


def test_a_merged_folder_holds_every_score_and_every_command_works_on_it():
    put(Path("ann"), {"baselines/lan.py": METHOD})
    put(Path("bob"), {"baselines/rival.py": METHOD})
    run("ann", "lan,prior", folds=2)
    run("bob", "rival,prior", folds=2, trials=2, suite="quick")
    run("cat", "prior", "two")
    inputs = ["ann/results/demo", "bob/results/quick", sent("cat")]
    before = [files(Path(folder)) for folder in inputs]
    cli("merge", *inputs[:2], "--out", "both")
    cli("merge", "both", inputs[2], "--out", "all")
    assert [files(Path(folder)) for folder in inputs] == before
    assert scores("all") == scores(*inputs)
    assert len(list(Path("all").glob("scores/one/prior/*"))) == 2
    expected = load_results(inputs[1]).trials
    assert len(expected) and load_results("all").trials.equals(expected)
    assert all(name in Path("all/tables/table4.md").read_text() for name in ("lan", "rival", "two"))

    shutil.rmtree("bob")
    found = load_results("all").predictions("one", "rival", fold=1)
    (stored,) = (
        load_results("all").metrics.query("method == 'rival' & metric == 'micro_f1' & fold == 1").value
    )
    assert f1_score(found.truth, found.decisions, average="micro") == pytest.approx(stored)
    assert "one rival: 2 done." in cli("status", "all")
    assert "rival" in cli("compare", "lan", "rival", "--results", "all")
    assert "Left out" not in cli("export", "all", "--out", "exported") + cli("plots", "all", "--out", "plots")


@pytest.mark.usefixtures("undrawn")
class TestWithoutDrawing:
    @pytest.mark.parametrize(
        ("theirs", "options", "cause"),
        [
            ({"one.csv": table(3)}, {}, "the data of one"),
            ({}, {"folds": 2}, r"the folds \(1 against 2\) of one"),
            ({}, {"split": "stratified"}, "the split of one"),
            ({}, {"config": "protocol: {replicates: 30}"}, "the `protocol`: .*20.* against .*30"),
            ({}, {"aim": "macro_f1"}, "the `aim`: quality against macro_f1"),
            ({}, {"trials": 2}, r"the trials of its tuning \(none against 2\) for lan on one"),
            ({"baselines/lan.py": METHOD + "X = 1"}, {}, "the method lan is: baselines/lan.py differs"),
            ({"baselines/lan.py": METHOD + "X = 1"}, {"dataset": "two"}, "baselines/lan.py differs"),
            ({"metrics/m.py": SOUND_METRIC + "\nX = 1"}, {}, "the metric m is: metrics/m.py differs"),
            (
                {},
                {"dataset": "two", "config": FEW + "methods: {lan: {params: {alpha: 7}}}"},
                "the method lan is: their configurations give it other settings",
            ),
            (
                {},
                {
                    "config": FEW + ON_ONE,
                    "datasets": "one",
                    "labels": None,
                },
                r"the setting alpha \(.* against 7\) for lan on one",
            ),
        ],
    )
    def test_a_disagreement_is_named_and_nothing_is_written(self, theirs, options, cause):
        own = {"baselines/lan.py": METHOD, "metrics/m.py": SOUND_METRIC}
        put(Path("ann"), own)
        put(Path("bob"), own | theirs)
        run("ann", "lan")
        run("bob", "lan", **options)
        before = files(Path("ann/results/demo"))
        # In Ann's project, her own files make Bob's results look stale.
        for folder in sent("bob"), shutil.copytree("bob/results/demo", "ann/results/bob"):
            with pytest.raises(UserError, match=cause):
                into_anns(folder)
        assert files(Path("ann/results/demo")) == before

    def test_a_later_run_keeps_a_colleagues_rows_whatever_their_machine_and_settings(self, monkeypatch):
        theirs = (
            FEW + "methods:\n  plst: {params: {alpha: 7}}\n  ridge: {estimator: sklearn.linear_model.Ridge}"
        )
        put(Path("bob"), {"baselines/lan.py": METHOD, "baselines/rival.py": METHOD, "own.csv": table(4)})
        run("bob", "plst,ridge,rival,lan", config=theirs, refit=True)
        run("bob", "rival", "own", config=theirs)
        expected = scores("bob/results/demo")
        put(Path("ann"), {"baselines/lan.py": METHOD + "# A comment."})
        run("ann", "lan", "two")
        into_anns(sent("bob"))
        run("ann", "prior")
        assert scores("ann/results/demo") > expected
        with monkeypatch.context() as patch:
            patch.setattr(usage, "version", lambda _: "99")
            assert [key for key, state in states().items() if state != "done"] == [("two", "lan")]
        assert not run("ann", "lan").to_do

        run("ann", "plst", "two")  # With other settings than Bob's PLST had.
        assert [key for key, state in states().items() if state != "done"] == [("one", "plst")]

    @pytest.mark.parametrize("out", ["ann/results/demo", "ann/results/quick", "ann/paper/merged"])
    def test_an_edit_to_a_method_at_hand_makes_its_merged_rows_stale(self, out):
        config = FEW + "methods: {ridge: {estimator: sklearn.linear_model.Ridge, params: {alpha: 3}}}"
        for who, dataset in ("ann", "one"), ("bob", "two"):
            put(Path(who), {"baselines/lan.py": METHOD})
            run(who, "lan,ridge,prior", dataset, config)
        cli("merge", sent("bob"), "ann/results/demo", "--out", out)

        def stale():
            return {key for key, state in states(out).items() if state != "done"}

        assert len(states(out)) == 6 and not stale()
        put(Path("ann"), {"baselines/lan.py": METHOD + "X = 1"})
        assert stale() == {("one", "lan"), ("two", "lan")}
        put(Path("ann"), {"baselines/lan.py": METHOD, "c.yaml": config.replace("3", "4")})
        assert stale() == {("one", "ridge"), ("two", "ridge")}
        put(Path("ann"), {"c.yaml": config, "one.csv": table(5)})
        assert stale() == {("one", "lan"), ("one", "ridge"), ("one", "prior")}

    def test_a_new_suites_folder_is_run_in(self):
        run("ann", "prior")
        run("bob", "plst")
        cli("merge", "ann/results/demo", sent("bob"), "--out", "ann/results/quick")
        assert not run("ann", "prior", suite="quick").to_do
        assert scores("ann/results/quick") == scores("ann/results/demo", "from-bob")

    def test_a_stale_or_failed_result_stays_so_until_a_current_one_comes(self):
        put(Path("bob"), {"baselines/lan.py": METHOD, "baselines/broken.py": METHOD})
        run("bob", "lan,prior")
        put(Path("bob"), {"baselines/lan.py": METHOD + "X = 1"})
        cli("merge", "bob/results/demo", "--out", "early")  # Its index still calls lan current.
        (record,) = run("bob", "broken", only=lambda task: False).to_do
        with pytest.raises(JobFailed), failures.noted(Path("bob/results/demo", record), Path("none.log")):
            raise JobFailed("No memory.")
        run("ann", "prior")
        assert re.search("failed: broken on one. No memory.*\n.*stale: lan on one", into_anns(sent("bob")))
        run("ann", "plst")
        cli("merge", "ann/results/demo", "early", "--out", "again")
        for folder in "ann/results/demo", "again":
            assert (states(folder)["one", "lan"], states(folder)["one", "broken"]) == ("stale", "failed")
        assert states("early")["one", "lan"] == "stale"

        run("bob", "lan,broken")
        into_anns("bob/results/demo")
        assert set(states().values()) == {"done"} and scores("ann/results/demo") > scores("bob/results/demo")

    def test_a_stale_record_of_the_same_name_is_neither_shown_nor_lost(self):
        edited = METHOD.replace(
            "pass", "\n    def fit(self, X, Y, **rows): return super().fit(-X, Y, **rows)"
        )
        put(Path("ann"), {"baselines/lan.py": METHOD})
        run("ann", "lan")
        before = scores("ann/results/demo")
        for who in "ann", "bob":
            put(Path(who), {"baselines/lan.py": edited})
        run("bob", "lan")
        into_anns(sent("bob"))
        assert scores("ann/results/demo") == scores("from-bob") != before
        ours, theirs = (load_results(f).predictions("one", "lan") for f in ("ann/results/demo", "from-bob"))
        assert np.array_equal(ours.scores, theirs.scores)
        put(Path("ann"), {"baselines/lan.py": METHOD})
        assert not run("ann", "lan").to_do and scores("ann/results/demo") == before

    def test_the_folds_of_one_row_may_come_from_two_folders(self):
        run("ann", "plst", folds=3, only=lambda task: task.run.fold == 1)
        run("bob", "plst", folds=3, only=lambda task: task.run.fold != 1)
        into_anns(sent("bob"))
        assert [entry.state for entry in inside.entries(Path("ann"))] == 3 * ["done"]

    def test_two_studies_of_one_method_become_one(self):
        run("ann", "plst", vary=["alpha=1,2"], tune=False)
        run("bob", "plst", vary=["alpha=2,4", "train_fraction=0.5"], tune=False)
        into_anns(sent("bob"))
        run("ann", "prior")
        found = review.current(Path("ann/results/demo"))
        assert found.config["experiments"]["study-plst"]["vary"] == {
            "alpha": [1, 2, 4],
            "train_fraction": [0.5],
        }
        assert scores("ann/results/demo") > scores("from-bob")

    def test_scores_made_elsewhere_are_told_apart_by_their_contents(self):
        for who, level in ("ann", 0.4), ("bob", 0.6), ("cat", 0.4):
            (fold := Path(who, "made-in-r/one/fold-0")).mkdir(parents=True)
            split = run(who, "prior").datasets.in_use["one"]["split"]
            for part in "validation", "test":
                np.save(fold / f"{part}-scores.npy", np.full((split[part], 2), level))
            run(who, "prior", scores=[f"rival={Path(who, 'made-in-r').absolute()}"])
        assert str(Path.cwd()) not in Path("ann/results/demo/request.json").read_text()
        with pytest.raises(UserError, match=r"what the method rival is: made-in-r/.* differs"):
            into_anns(sent("bob"))
        put(Path("dan"), {"baselines/rival.py": METHOD})
        run("dan", "rival", "two")
        with pytest.raises(UserError, match="what the method rival is"):
            into_anns(sent("dan"))
        into_anns(sent("cat"))
        assert states() == {("one", "prior"): "done", ("one", "rival"): "done"}

    def test_rows_from_the_reference_stay_marked_and_give_way_to_a_fit(self):
        run("us", "prior,plst,br", trials=2)
        publish(Results.load(Path("us/results/demo")), locations.reference())
        put(Path("ann"), {"baselines/lan.py": METHOD})
        run("ann", "lan", with_reference=True)
        run("bob", "plst", trials=2)
        cli("merge", sent("ann"), sent("bob"), "--out", "both")
        entries = review.current(Path("both")).entries
        assert {e.method: e.from_reference for e in entries if e.state == "done"} == (
            {"lan": False, "plst": False, "prior": True, "br": True}
        )

    def test_a_score_of_an_edited_metric_is_not_passed_on(self):
        put(Path("bob"), {"metrics/m.py": SOUND_METRIC})
        run("bob", "prior")
        put(Path("bob"), {"metrics/m.py": SOUND_METRIC + "\nX = 1"})
        with pytest.raises(UserError, match="last edit to the metric m"):
            cli("merge", "bob/results/demo", "--out", "out")

    def test_earlier_formats_are_merged_under_their_own_protocol(self):
        first, second = PROMISED / "format-1/run", PROMISED / "format-2/run"
        with pytest.raises(UserError, match=r"version of adios-bench \(0.1.0 against 0.2.0\) for br"):
            cli("merge", first, second, "--out", "out")
        with pytest.raises(UserError, match="the `protocol`"):
            cli("merge", second, PROMISED / "format-3/run", "--out", "out")
        for source, method in (first, "br"), (second, "prior"):
            shutil.rmtree(shutil.copytree(source, Path(method)) / f"records/digits/{method}")
        cli("merge", "br", "prior", "--out", "out")
        assert scores("out") == scores("br", "prior")
        assert states("out") == {("digits", "br"): "done", ("digits", "prior"): "done"}
        assert load_results("out").predictions("digits", "br").scores.shape == (600, 20)
        for entry in Results.load(Path("out")).entries:
            assert formats.read_arrays(entry.path)["|p@5"].mean() == pytest.approx(
                entry.metrics["p@5"], abs=0.01
            )
        cli("merge", PROMISED / "format-2/packed", "--out", "unpacked")
        assert scores("unpacked") == scores(PROMISED / "format-2/packed")


def test_nothing_in_the_folder_to_write_is_lost():
    run("ann", "prior")
    run("bob", "plst")
    put(Path(), {"notes/todo.txt": "mine", "paper/metrics.csv": "mine", "api/request.json": "{}", "file": ""})
    cli("merge", "ann/results/demo", "bob/results/demo", "--out", "notes")
    assert Path("notes/todo.txt").read_text() == "mine"
    before = files(Path())
    refusals = {
        "paper": r"metrics\.csv",
        "api": r"request\.json",
        "notes": "holds results",
        "file": "is a file",
    }
    for out, cause in refusals.items():
        with pytest.raises(UserError, match=cause):
            cli("merge", "ann/results/demo", "bob/results/demo", "--out", out)
    with pytest.raises(UserError, match="not a results folder"), chdir("ann"):
        cli("merge", "results/demo", "typo", "--out", "../new")
    assert {name: text for name, text in files(Path()).items() if ".lock" not in name} == before
