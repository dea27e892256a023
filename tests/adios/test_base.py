import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from adios.base import MultiLabelEstimator
from adios.common.metrics import macro_f1, micro_f1, precision_at_k
from adios.common.thresholds import RULES


class LeastSquares(MultiLabelEstimator):
    def __init__(self, *, threshold="adaptive", distort=np.asarray):
        self.threshold = threshold
        self.distort = distort

    def _fit(self, X, Y):
        self.seen_ = X, Y
        self.sizes_ = [*getattr(self, "sizes_", []), X.shape[0]]
        self.model_ = LinearRegression().fit(X, Y.toarray())

    def _scores(self, X):
        return self.distort(self.model_.predict(X))


def test_a_subclass_gets_float32_and_csr(problem):
    X, Y, *_ = problem
    seen_X, seen_Y = LeastSquares().fit(sparse.coo_matrix(X.astype(float)), Y.tolist()).seen_
    for seen, given in (seen_X, X), (seen_Y, Y):
        assert isinstance(seen, sparse.csr_array) and seen.dtype == np.float32
        np.testing.assert_array_equal(seen.toarray(), given)


def test_batches_add_up_to_the_whole(problem, monkeypatch):
    X, Y, X_val, Y_val = problem
    whole = LeastSquares().fit(X, Y, X_val=X_val, Y_val=Y_val)
    scores, predicted = whole.decision_function(X_val), whole.predict(X_val)
    monkeypatch.setattr("adios.common.arrays.BATCH_CELLS", 7 * 40)
    model = LeastSquares().fit(X, Y, X_val=X_val, Y_val=Y_val)
    parts = list(model.predict_batches(X_val))
    assert [len(part) for _, part, _ in parts] == [40, 40, 40, 30]
    for rows, batch_scores, batch_predicted in parts:
        np.testing.assert_allclose(batch_scores, scores[rows], atol=1e-6)
        np.testing.assert_array_equal(batch_predicted, predicted[rows])
    metrics = macro_f1(Y_val, predicted), micro_f1(Y_val, predicted), precision_at_k(Y_val, scores)
    assert model.score(X_val, Y_val) == pytest.approx(np.mean(metrics))


@pytest.mark.parametrize("rule", RULES)
def test_another_rule_equals_a_refit_and_changes_nothing(problem, rule):
    X, Y, X_val, Y_val = problem
    model = LeastSquares().fit(X, Y, X_val=X_val, Y_val=Y_val)
    before = model.predict(X)
    other = model.fit_thresholds(rule, X, Y, X_val=X_val, Y_val=Y_val)
    refitted = LeastSquares(threshold=rule).fit(X, Y, X_val=X_val, Y_val=Y_val)
    np.testing.assert_array_equal(other.predict(X, model.decision_function(X)), refitted.predict(X))
    np.testing.assert_array_equal(model.predict(X), before)


@pytest.mark.parametrize(
    ("rule", "sizes"),
    [("adaptive", [350]), ("fixed", [350]), ("tuned", [280, 350]), ("frequency", [280, 350])],
)
def test_rows_held_out_for_the_thresholds_alone_are_learnt_from_in_the_end(problem, rule, sizes):
    X, Y, X_val, Y_val = problem
    assert LeastSquares(threshold=rule).fit(X, Y).sizes_ == sizes
    assert LeastSquares(threshold=rule).fit(X, Y, X_val=X_val, Y_val=Y_val).sizes_ == [350]


def test_a_subclass_without_the_parameter_chooses_thresholds_on_rows_that_it_has_not_seen():
    class Nearest(MultiLabelEstimator):
        """Sure of its training rows, and too timid for a cut at 0.5 on any other."""

        def _fit(self, X, Y):
            self.search_, self.labels_ = NearestNeighbors(n_neighbors=1).fit(X), Y.toarray()

        def _scores(self, X):
            distances, nearest = self.search_.kneighbors(X)
            return self.labels_[nearest[:, 0]] * np.where(distances < 1e-6, 1, 0.1)

    X = np.random.default_rng(0).normal(size=(400, 2))
    Y = X > 0
    assert micro_f1(Y[300:], clone(Nearest()).fit(X[:300], Y[:300]).predict(X[300:])) > 0.9


def test_validation_rows_without_labels_predict_none(problem):
    X, Y, X_val, Y_val = problem
    model = LeastSquares(threshold="frequency", distort=expit).fit(X, Y, X_val=X_val, Y_val=0 * Y_val)
    assert not model.predict(X).any()


def test_grid_search_over_a_pipeline(problem):
    X, Y, X_val, Y_val = problem
    pipeline = make_pipeline(StandardScaler(), LeastSquares())
    search = GridSearchCV(pipeline, {"leastsquares__distort": [np.negative, np.asarray]}, cv=2).fit(X, Y)
    assert search.best_index_ == 1
    assert micro_f1(Y_val, search.predict(X_val)) > 0.8


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, Y: {"X": X * np.nan}, "X contains NaN"),
        (lambda X, Y: {"X": sparse.csr_array(X * np.inf)}, "X contains NaN, infinity"),
        (lambda X, Y: {"y": Y[1:]}, "X has 350 rows but Y has 349"),
        (lambda X, Y: {"y": 2 * Y - 1}, "only 0 and 1, but holds -1"),
        (lambda X, Y: {"y": Y[:, 0]}, "one column for each label"),
        (lambda X, Y: {"X_val": X}, "both X_val and Y_val"),
        (lambda X, Y: {"X_val": X[:, 1:], "Y_val": Y}, "X_val has 9 features"),
        (lambda X, Y: {"X_val": X, "Y_val": Y[:, 1:]}, "Y_val has 6 labels"),
    ],
)
def test_bad_data(problem, change, message):
    X, Y, *_ = problem
    with pytest.raises(ValueError, match=message):
        LeastSquares().fit(**{"X": X, "y": Y} | change(X, Y))


@pytest.mark.parametrize(
    ("distort", "message"), [(lambda s: s * np.nan, "returned NaN"), (np.transpose, "returned shape")]
)
def test_bad_scores_name_the_method_and_leave_it_unfitted(problem, distort, message):
    model = LeastSquares().fit(*problem[:2]).set_params(distort=distort)
    with pytest.raises(ValueError, match=f"LeastSquares._scores {message}"):
        model.fit(*problem[:2])
    with pytest.raises(NotFittedError):
        model.predict(problem[0])
