"""Predictions, from `load_results` and from `export`, on records that the real `evaluate` has scored."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics

from benchmarks import load_results
from benchmarks.commands.export import Format, export
from benchmarks.errors import UserError
from benchmarks.experiments import table4
from benchmarks.jobs.evaluate import evaluate
from benchmarks.jobs.task import Scoring
from benchmarks.records import formats, predictions
from benchmarks.records.predictions import BestScores, Predictions
from benchmarks.records.results import Results
from benchmarks.report import exporting

NAMES = ["=1+1", 'a,"b"', "música", "d", "e", "f"]
RANDOM = np.random.default_rng(0)
Y = (RANDOM.random((60, 6)) < [0.2, 0.6, 0.3, 0.5, 0.1, 0.4]).astype(int)
SCORES = (0.3 * Y + RANDOM.random(Y.shape)).astype(np.float32)
DECISIONS = (SCORES > 0.7).astype(int)
FOLDS = RANDOM.permutation(60).reshape(2, 30)


def add_fit(made_up, found, *, method="br", fold=0, experiment="table4"):
    name = f"records/d/{method}/fit-0-{fold}.json"
    path = made_up.add(experiment, "d", method, fold=fold, name=name, has_scores=True)
    predictions.write(formats.scores_file(path), {"": found})
    evaluate(path, Scoring(made_up.folder, {}, {"replicates": 20}))


def multilabel(rows, truth, scores, decisions, names):
    marks = (sparse.csr_array(matrix.astype(np.float32)) for matrix in (truth, decisions))
    counts = np.resize([20, 60, 30, 50, 10, 40], len(names))
    return Predictions(next(marks), scores, next(marks), rows, None, np.array(names), counts, np.array(100))


@pytest.fixture
def folder(made_up):
    for fold, rows in enumerate(FOLDS):
        add_fit(made_up, multilabel(rows, Y[rows], SCORES[rows], DECISIONS[rows], NAMES), fold=fold)
    return made_up.load().folder


def test_predictions_come_in_the_order_of_the_file(folder):
    found, rows = load_results(str(folder)).predictions("d", "br", fold=1), np.sort(FOLDS[1])
    assert (found.rows.tolist(), found.label_names) == (rows.tolist(), NAMES)
    for ours, given in (found.truth, Y), (found.scores, SCORES), (found.decisions, DECISIONS):
        np.testing.assert_array_equal(ours, given[rows])


def test_the_table_by_label_is_scikit_learns_over_all_folds(folder):
    table = load_results(folder).by_label("d", "br")
    expected = metrics.precision_recall_fscore_support(Y, DECISIONS)
    np.testing.assert_allclose(table[["precision", "recall", "f1", "support"]].T, expected)
    assert list(table.index) == NAMES


@pytest.mark.parametrize(
    ("asked", "message"),
    [(("e", "br"), "Unknown dataset"), (("d", "brr"), "Did you mean 'br'"), (("d", "br", 2), "no fold 2")],
)
def test_what_is_not_there_is_named(folder, asked, message):
    with pytest.raises(UserError, match=message):
        load_results(folder).predictions(*asked)


@pytest.mark.parametrize("kind", Format)
def test_scikit_learn_finds_the_metrics_again_in_the_exported_predictions(
    folder, tmp_path, monkeypatch, kind
):
    monkeypatch.setattr(exporting, "_BATCH", 50)
    export(tmp_path / "out", folder, kind)
    read = getattr(pd, f"read_{kind}")
    recorded, labels = read(tmp_path / f"out/metrics.{kind}"), read(tmp_path / f"out/labels.{kind}")
    assert list(recorded) == list(load_results(folder).metrics)
    names = ["'=1+1", *NAMES[1:]] if kind == "csv" else NAMES
    assert (list(labels["label"]), list(labels["support"])) == (names, Y.sum(axis=0).tolist())
    for fold, long in read(tmp_path / f"out/predictions/d/br.{kind}").groupby("fold"):
        wide = long.pivot(index="row", columns="label")
        truth, scores, decisions = (wide[name][names].to_numpy() for name in ("truth", "score", "decision"))
        np.testing.assert_array_equal(truth, Y[wide.index])
        expected = {
            "macro_f1": metrics.f1_score(truth, decisions, average="macro", zero_division=0),
            "micro_f1": metrics.f1_score(truth, decisions, average="micro"),
            "example_f1": metrics.f1_score(truth, decisions, average="samples", zero_division=0),
            "hamming_loss": metrics.hamming_loss(truth, decisions),
            "subset_accuracy": metrics.accuracy_score(truth, decisions),
            "ranking_loss": metrics.label_ranking_loss(truth, scores),
            "lrap": metrics.label_ranking_average_precision_score(truth, scores),
            "ndcg@3": metrics.ndcg_score(truth, scores, k=3),
            "p@1": truth[np.arange(len(truth)), scores.argmax(axis=1)].mean(),
        }
        ours = recorded[recorded["fold"] == fold].set_index("metric")["value"]
        assert dict(ours[list(expected)]) == pytest.approx(expected)


def test_a_large_matrix_is_exported_as_its_best_true_and_predicted_labels(made_up, tmp_path):
    scores = RANDOM.normal(size=(5, 300)).astype(np.float32)
    scores[0] -= scores[0].max()  # A score of 0 is a score.
    truth, decisions = RANDOM.random(scores.shape) < 0.1, scores > 2
    add_fit(
        made_up,
        multilabel(np.arange(5), truth, BestScores.of(scores), decisions, [f"L{n}" for n in range(300)]),
    )
    export(tmp_path / "out", made_up.load().folder)
    long = pd.read_csv(tmp_path / "out/predictions/d/br.csv")
    assert list(long.groupby("row")["score"].count()) == [predictions.BEST] * 5
    assert list(long.groupby("row")["score"].max()) == pytest.approx(scores.max(axis=1))
    assert (long["truth"].sum(), long["decision"].sum()) == (truth.sum(), decisions.sum())


def test_the_posters_task_has_scores_and_no_decisions(made_up, tmp_path):
    found = Predictions(sparse.csr_array(Y[:, :1].astype(np.float32)), SCORES[:, :1], rows=np.arange(60))
    add_fit(made_up, found, experiment="ssfl-baselines")
    export(tmp_path / "out", made_up.load().folder)
    long, recorded = (
        pd.read_csv(tmp_path / "out" / name) for name in ("predictions/d/br.csv", "metrics.csv")
    )
    assert long["decision"].isna().all()
    auc = recorded.set_index("metric")["value"]["auc"]
    assert metrics.roc_auc_score(long["truth"], long["score"]) == pytest.approx(auc)


def test_predictions_that_left_the_cache_are_named_and_the_bands_are_still_drawn(
    folder, made_up, tmp_path, capsys
):
    export(tmp_path / "out", folder)
    (folder / "scores/d/br/fit-0-1.npz").unlink()
    export(tmp_path / "out", folder)
    assert "br on d are not in this folder's cache" in capsys.readouterr().out
    assert [path.name for path in (tmp_path / "out").rglob("[!.]*.*")] == ["metrics.csv"]

    f1 = np.mean([metrics.f1_score(Y[rows], DECISIONS[rows], average=None) for rows in FOLDS], axis=0)
    (row,) = table4.tables(made_up.load())["table4-labels"].rows
    assert [value.number for value in row[1:]] == pytest.approx(
        100 * f1[[[1, 3], [5, 2], [0, 4]]].mean(axis=1)
    )


def test_a_runs_folder_is_not_written_into(folder):
    with pytest.raises(UserError, match="holds a run"):
        export(folder, folder)


def test_an_export_writes_over_no_file_of_the_users(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("mine")
    (out / "labels.csv").write_text("mine")
    for target in (out, out / "labels.csv"):
        with pytest.raises(UserError, match=r"labels\.csv"):
            exporting.export(Results.load(folder), target, "csv")
    assert (out / "labels.csv").read_text() == "mine"


@pytest.fixture
def with_validation(made_up):
    """Scores that are true exactly above 0.5, and decisions that are cut at 0.9."""
    scores = np.where(Y, 0.6 + SCORES / 4, SCORES / 4).astype(np.float32)
    test, validation = (multilabel(rows, Y[rows], scores[rows], scores[rows] > 0.9, NAMES) for rows in FOLDS)
    path = made_up.add("table4", "d", "br", name="records/d/br/fit.json", has_scores=True, scored_by={})
    predictions.write(formats.scores_file(path), {"": test, "validation": validation})
    return scores


def test_the_validation_rows_and_each_metrics_decisions_can_be_had(made_up, with_validation):
    results = load_results(made_up.load().folder)
    for part, rows in zip(("test", "validation"), np.sort(FOLDS), strict=True):
        found = results.predictions("d", "br", part=part)
        np.testing.assert_array_equal(found.rows, rows)
        np.testing.assert_array_equal(found.decisions, with_validation[rows] > 0.9)
        np.testing.assert_array_equal(found.decisions_for("hamming_loss"), Y[rows])
    with pytest.raises(UserError, match="Unknown part 'train'"):
        results.predictions("d", "br", part="train")


def test_the_decisions_are_those_of_the_runs_aim(made_up, with_validation):
    made_up.index["config"]["aim"] = "hamming_loss"
    results = load_results(made_up.load().folder)
    np.testing.assert_array_equal(results.predictions("d", "br").decisions, Y[np.sort(FOLDS[0])])
    assert set(results.by_label("d", "br").f1) == {1}
