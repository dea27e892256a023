"""The binary job, and that neither of the poster's jobs lets test rows affect what is fitted."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from benchmarks.data.store import BinaryDataset, BinaryPart
from benchmarks.errors import UserError
from benchmarks.jobs.fits import Job, binary, kernel
from kernel_features.neural import NeuralKernel
from kernel_features.rankboost import RankBoost
from tests.metrics.scored import scored
from tests.poster.rows import STEMS, baseline, task

X, Y = task(120, 0)
UNLABELLED, _ = task(80, 1)
X_TEST, Y_TEST = task(60, 2)


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run a job on the given test rows. Returns its outcome, and the scores behind each part."""

    def run(module, estimator, rows=X_TEST, y=Y_TEST, *, options=None, unlabelled=UNLABELLED):
        train, test = BinaryPart(sparse.csr_matrix(X), Y, None), BinaryPart(sparse.csr_matrix(rows), y, None)
        data = BinaryDataset(train, test, sparse.csr_matrix(unlabelled), np.arange(len(Y)) % 5 == 0)
        monkeypatch.setattr(module, "load_binary", lambda _: data)
        outcome = module.run(Job(tmp_path, 0, options or {}, estimator))
        return outcome, {part: found.scores[:, 0] for part, found in outcome.predictions.items()}

    return run


def assert_faithful(run, module, estimator, options=None):
    """Ten test rows keep their scores when their labels flip and all the other test rows change."""
    others, y_others = task(90, 3)
    rows, y = sparse.vstack([X_TEST[:10], 7 * others]), np.concatenate([1 - Y_TEST[:10], 1 - y_others])
    _, before = run(module, estimator, options=options)
    _, after = run(module, estimator, rows, y, options=options)
    assert set(before) == set(after) == set(options["parts"] if options else [""])
    for part, scores in before.items():
        assert np.ptp(scores[:10]) > 0
        np.testing.assert_allclose(after[part][:10], scores[:10], atol=1e-3 * np.ptp(scores))


@pytest.mark.parametrize("stem", STEMS)
def test_test_rows_do_not_affect_a_baseline(run, stem):
    assert_faithful(run, binary, lambda: baseline(stem))


@pytest.mark.parametrize(
    ("estimator", "routes"),
    [
        (lambda: RankBoost(n_rounds=30), ["A", "AD", "ABD", "ACD", "ABCD"]),
        (lambda: RankBoost(n_rounds=15, weak="grid"), ["A", "AD", "ABD", "ACD", "ABCD"]),
        (lambda: NeuralKernel(hidden=[5], n_epochs=20, random_state=0), ["ABD", "ABCD"]),
    ],
    ids=["stumps", "grids", "neural"],
)
def test_test_rows_do_not_affect_a_kernel(run, estimator, routes):
    parts = {
        f"{stages} {scale}": {"stages": stages, "landmarks": 40, "scale": scale}
        for stages in routes
        for scale in kernel.SCALES
    }
    parts["orthogonal"] = {"stages": "ABCD", "landmarks": 40, "orthogonalise": True}
    assert_faithful(run, kernel, estimator, {"parts": parts})


class Returns:
    """An estimator whose one method, if any, is given."""

    def __init__(self, **methods):
        vars(self).update(methods)

    def fit(self, X, y, *, X_unlabelled=None):
        self.unlabelled_ = X_unlabelled
        return self


def test_the_check_of_faithfulness_catches_a_leak(run):
    def centred_on_the_scored_rows(rows):
        return rows.sum(axis=1).A1 - rows.sum(axis=1).mean()

    with pytest.raises(AssertionError):
        assert_faithful(run, binary, lambda: Returns(decision_function=centred_on_the_scored_rows))


def test_a_score_is_preferred_to_features(run):
    estimator = Returns(decision_function=lambda rows: rows @ np.arange(60), transform=lambda rows: rows)
    outcome, _ = run(binary, lambda: estimator)
    assert scored(outcome) == {"": {"auc": pytest.approx(roc_auc_score(Y_TEST, X_TEST @ np.arange(60)))}}
    assert "features" not in outcome.facts
    assert estimator.unlabelled_.shape == UNLABELLED.shape


def test_features_are_scored_as_libsvm_would(run):
    outcome, scores = run(binary, lambda: Returns(transform=lambda rows: rows[:, :9]))
    libsvm = SVC(kernel="linear", C=1).fit(X[:, :9].toarray(), Y).decision_function(X_TEST[:, :9].toarray())
    np.testing.assert_allclose(scores[""], libsvm, atol=0.15)
    assert outcome.facts == {"features": 9}


def test_a_dataset_may_have_no_unlabelled_rows(run):
    outcome, _ = run(binary, lambda: baseline("graph_smoothing"), unlabelled=UNLABELLED[:0])
    assert scored(outcome)[""]["auc"] > 0.9


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({}, "needs a decision_function or a transform"),
        (
            {"decision_function": lambda rows: np.full(rows.shape[0], np.nan)},
            "decision_function returned NaN",
        ),
        ({"decision_function": lambda rows: np.ones((rows.shape[0], 2))}, r"shape \(60,\), not \(60, 2\)"),
        ({"decision_function": lambda rows: None}, r"shape \(60,\), not \(\)"),
        ({"transform": lambda rows: rows * np.inf}, "transform returned NaN"),
        ({"transform": lambda rows: rows[:3]}, r"shape \(120, features\), not \(3, 60\)"),
    ],
)
def test_bad_output_is_named(methods, message):
    with pytest.raises(UserError, match=message):
        binary.fitted_scores(Returns(**methods), X, Y, UNLABELLED, X_TEST)
