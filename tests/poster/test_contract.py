"""What every file in baselines/ssfl/ promises."""

import tracemalloc
from functools import cache

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from benchmarks.jobs.fits.binary import fitted_scores
from kernel_features.svm import LinearSVM
from tests.poster.rows import STEMS, baseline, estimators_in, output, task

X, Y = task(120, 0)
UNLABELLED, _ = task(60, 1)
X_NEW, Y_NEW = task(100, 2)

pytestmark = pytest.mark.parametrize("stem", STEMS)


@cache
def fitted(stem):
    return baseline(stem).fit(X, Y, X_unlabelled=UNLABELLED)


def test_file_holds_one_documented_estimator(stem):
    (estimator,) = estimators_in(stem)
    assert estimator.__doc__
    assert set(estimator.search_space) <= set(estimator().get_params())


def test_defaults_learn(stem):
    assert roc_auc_score(Y_NEW, fitted_scores(baseline(stem), X, Y, UNLABELLED, X_NEW)) > 0.9


def test_features_are_at_most_100(stem):
    shape = output(fitted(stem), X_NEW).shape
    assert shape == (100,) or shape[1] <= 100


def test_dense_rows_and_named_labels_give_the_same_fit(stem):
    names = np.array(["benign", "phishing"])[Y]
    again = clone(fitted(stem)).fit(X.toarray(), names, X_unlabelled=UNLABELLED.toarray())
    np.testing.assert_array_equal(output(again, X_NEW.toarray()), output(fitted(stem), X_NEW))


def test_wide_indices_give_the_same_fit_and_rows_are_left_unchanged(stem):
    wide, unlabelled, new = X.copy(), UNLABELLED.copy(), X_NEW.copy()
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    again = baseline(stem).fit(wide, 2 * Y - 1, X_unlabelled=unlabelled)
    np.testing.assert_array_equal(output(again, new), output(fitted(stem), X_NEW))
    for given, original in ((wide, X), (unlabelled, UNLABELLED), (new, X_NEW)):
        np.testing.assert_array_equal(given.toarray(), original.toarray())


def test_a_row_is_scored_without_regard_to_the_others(stem):
    alone = np.concatenate([output(fitted(stem), X_NEW[[row]]) for row in range(5)])
    np.testing.assert_allclose(alone, output(fitted(stem), X_NEW)[:5], rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("rows", [np.eye(4), np.zeros((4, 4))], ids=["separable", "empty"])
def test_degenerate_rows_give_finite_output(stem, rows):
    estimator = baseline(stem).fit(rows, [0, 0, 1, 1])
    assert np.isfinite(output(estimator, np.vstack([rows, np.zeros(4), np.ones(4)]))).all()


def test_bad_input_is_refused(stem):
    with pytest.raises(NotFittedError):
        output(baseline(stem), X)
    with pytest.raises(ValueError, match="one class"):
        baseline(stem).fit(X, 0 * Y)
    with pytest.raises(ValueError, match="3 classes"):
        baseline(stem).fit(X, np.arange(len(Y)) % 3)
    with pytest.raises(ValueError, match="features"):
        baseline(stem).fit(X, Y, X_unlabelled=UNLABELLED[:, :7])
    with pytest.raises(ValueError, match="features"):
        output(fitted(stem), X[:, :7])


@pytest.mark.slow
def test_works_in_a_grid_search(stem):
    estimator = baseline(stem)
    steps = [estimator] if hasattr(estimator, "decision_function") else [estimator, LinearSVM()]
    pipeline = make_pipeline(*steps)
    grid = {f"{pipeline.steps[0][0]}__{name}": values[:2] for name, values in estimator.search_space.items()}

    def auc(model, rows, y):
        return roc_auc_score(y, model.decision_function(rows))

    assert GridSearchCV(pipeline, grid, scoring=auc, cv=2, error_score="raise").fit(X, Y).best_score_ > 0.9


@pytest.mark.slow
def test_a_million_columns_are_never_made_dense(stem):
    rows, y = task(1200, 3)
    wide = sparse.csr_array((rows.data, rows.indices * 16_000, rows.indptr), shape=(1200, 10**6))
    fitted(stem)  # Compiling is not what is measured.
    tracemalloc.start()
    output(baseline(stem).fit(wide, y), wide)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6
