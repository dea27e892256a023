"""`--vary`, and variants in YAML."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from benchmarks import experiments
from benchmarks.analysis.frame import Frame
from benchmarks.data.store import Dataset, Part
from benchmarks.errors import UserError
from benchmarks.jobs.fits._subset import thinned
from benchmarks.planning import review
from benchmarks.report import draw
from benchmarks.report.figures import study as figure
from tests.harness.inside import entries, forget_own_baselines, run

METHOD = """
from sklearn.linear_model import Ridge
from adios.base import MultiLabelEstimator

class LAN(MultiLabelEstimator):
    display_name = "LAN"
    search_space = {"gamma": [1e9, 1.0]}

    def __init__(self, *, gamma=1e9, attention=True):
        self.gamma, self.attention = gamma, attention

    def _fit(self, X, Y):
        self.ridge_ = Ridge(self.gamma).fit(self._seen(X), Y.toarray())
        self.fit_details_ = {"rows": X.shape[0], "ones": int(Y.sum())}

    def _scores(self, X):
        return self.ridge_.predict(self._seen(X))

    def _seen(self, X):
        return X if self.attention else X[:, :8]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "baselines").mkdir()
    (tmp_path / "baselines/lan.py").write_text(METHOD)
    forget_own_baselines()
    yield tmp_path
    forget_own_baselines()


def rows(folder):
    return {e.setting: e for e in entries(folder) if e.experiment == "study-lan" and e.fold == 0}


def frame_of(folder):
    return Frame.of(review.current(folder / "results/demo"))


def test_each_variant_changes_one_thing_from_the_tuned_settings(folder):
    run(folder, methods="lan", vary=["attention=true,false", "train_fraction=0.5", "missing_labels=0.25"])
    found = rows(folder)
    assert {name: e.record["hyperparameters"] for name, e in found.items() if "attention" in name} == {
        "attention=True": {"gamma": 1.0, "attention": True},
        "attention=False": {"gamma": 1.0, "attention": False},
    }
    whole = found[""].facts
    assert found["train_fraction=0.5"].facts["rows"] == whole["rows"] // 2
    assert found["missing_labels=0.25"].facts["ones"] == whole["ones"] - round(whole["ones"] / 4)
    table = experiments.tables(frame_of(folder))["study-lan"]
    shown = {row[0].text: row[1].number for row in table.rows}
    lost = found["attention=False"].metrics["macro_f1"] - found[""].metrics["macro_f1"]
    assert shown["LAN"] == pytest.approx(100 * found[""].metrics["macro_f1"])
    assert shown["attention=True"] == 0 and shown["attention=False"] == pytest.approx(100 * lost) and lost < 0


def test_a_study_keeps_an_earlier_tuning_and_may_go_without_one(folder):
    run(folder, methods="lan", vary=["attention=false"], tune=False)
    assert rows(folder)["attention=False"].record["hyperparameters"]["gamma"] == 1e9
    run(folder, methods="lan", trials=2)
    plan = run(folder, methods="lan", vary=["attention=false"])
    assert [task.run.params for task in plan.to_do.values()] == [{"attention": False}]
    assert rows(folder)[""].budget == 2


def test_a_name_that_is_given_again_replaces_its_values_and_others_stay(folder):
    run(folder, methods="lan", vary=["gamma=1,2", "attention=false"])
    run(folder, methods="lan", vary=["gamma=2,1e3"])
    run(folder, methods="prior")
    assert rows(folder).keys() == {"", "gamma=2", "gamma=1000.0", "attention=False"}
    assert {entry.state for entry in rows(folder).values()} == {"done"}
    run(folder, methods="lan", vary=["gamma="])
    assert rows(folder).keys() == {"", "attention=False"}


def test_the_curve_is_of_the_settings_that_take_numbers(folder):
    run(folder, methods="lan", vary=["gamma=1e6,1", "attention=true,false"])
    frame, found = frame_of(folder), rows(folder)
    (axes,) = figure.draw(frame)["lan"].axes
    x, y = axes.containers[0].lines[0].get_data()
    quality = {
        name: np.mean([entry.metrics[metric] for metric in ("macro_f1", "micro_f1", "p@5")])
        for name, entry in found.items()
    }
    assert list(x) == [1, 1e6] and axes.get_xscale() == "log"
    assert list(y) == pytest.approx([0, 100 * (quality["gamma=1000000.0"] - quality[""])])
    draw.write_figure(frame, "study", folder)
    assert (folder / "figures/study-lan.pdf").exists()


def test_a_method_of_the_posters_task_is_studied_by_its_auc(tmp_path):
    options = {"datasets": "digit-parity", "experiments": None, "tune": False}
    run(tmp_path, methods="k-means", vary=["n_clusters=2"], **options)
    table = experiments.tables(frame_of(tmp_path))["study-k-means"]
    assert table.header[1] == "AUC" and table.rows[1][1].number < 0


def test_algorithm_1_does_not_see_the_hidden_labels(tmp_path):
    plan = run(tmp_path, methods="adios-mbc", vary=["missing_labels=0.5"], only=lambda task: False)
    (task,) = [task for task in plan.tasks.values() if task.is_fit and task.run.options]
    assert plan.tasks[task.partition].run.options["missing_labels"] == 0.5


def test_hidden_labels_are_true_ones_and_never_the_test_rows():
    Y = sparse.csr_array((np.random.default_rng(0).random((200, 10)) < 0.3).astype(np.float32))
    part = Part(None, Y, None, np.arange(200))
    few, many = (thinned(Dataset(part, part, part, []), {"missing_labels": s}, 0) for s in (0.2, 0.6))
    for name in "train", "validation":
        milder, harsher = (getattr(each, name).Y.toarray() for each in (few, many))
        assert (harsher <= milder).all() and (milder <= Y.toarray()).all()
        assert harsher.sum() == Y.nnz - round(0.6 * Y.nnz)
    assert many.test.Y is Y and Y.sum() == Y.nnz


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "lan,br", "vary": ["gamma=1"]}, "one method"),
        ({"methods": "lan", "vary": ["gamma"]}, "NAME=A,B,C"),
        ({"methods": "lan", "vary": ["gamma=1", "gamma=2"]}, "gamma twice"),
        ({"methods": "lan", "vary": ["gamma=.inf"]}, "finite numbers"),
        ({"methods": "lan", "vary": ["gamma=[1"]}, "finite numbers"),
        ({"methods": "lan", "vary": ["missing_labels=30"]}, "between 0 and 1"),
        ({"methods": "lam", "vary": ["gamma=1"]}, "Did you mean 'lan'"),
    ],
)
def test_a_faulty_study_is_refused(folder, options, message):
    with pytest.raises(UserError, match=message):
        run(folder, **options)


def test_a_variant_names_the_users_class_and_leaves_when_it_is_deleted(folder):
    def shown():
        return {entry.method: entry.state for entry in entries(folder)}

    variants, other = folder / "variants.yaml", folder / "other.yaml"
    text = "methods: {plain: {estimator: baselines.lan.LAN, params: {attention: false}}}"
    variants.write_text(text)
    run(folder, methods="lan,plain", configfile=variants)
    assert entries(folder, "plain")[0].record["hyperparameters"]["attention"] is False
    assert [frame_of(folder).name_of(name) for name in ("lan", "plain")] == ["LAN", "plain"]
    variants.write_text("methods:")
    assert shown() == {"lan": "done"}
    run(folder, methods="lan")
    variants.write_text(text)
    assert shown() == {"lan": "done", "plain": "done"}

    other.write_text("seeds: 1")
    run(folder, methods="lan", configfile=variants)
    run(folder, methods="lan", configfile=other)
    assert shown() == {"lan": "done", "plain": "done"}
    (folder / "baselines/lan.py").write_text(METHOD.replace(":8]", ":9]"))
    assert shown() == {"lan": "stale", "plain": "stale"}


def test_the_users_class_has_the_same_name_in_a_python_started_in_their_folder(folder):
    code = "from baselines.lan import LAN; from baselines.prior import LabelPrior; print(LAN.__module__)"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.stdout == "baselines.lan\n", done.stderr


def test_a_helper_with_the_name_of_one_of_ours_is_refused(folder):
    (folder / "baselines/_saving.py").write_text("")
    with pytest.raises(UserError, match="both define '_saving'"):
        run(folder, methods="lan")
