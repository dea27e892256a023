import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import estimator_checks_generator

from kernel_features import KernelFeatures, NeuralKernel, RankBoost
from kernel_features.svm import LinearSVM
from tests.kernel_features.tasks import mixed

X, y = mixed(60)
ESTIMATORS = [
    RankBoost(n_rounds=20),
    RankBoost(n_rounds=20, weak="grid"),
    NeuralKernel(n_epochs=1, random_state=0),
    KernelFeatures(RankBoost(n_rounds=20), random_state=0),
]
each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)

CUT = "decision_function is the poster's H, so predict cuts it at a fitted value and not at 0"
EXCEPTIONS = {RankBoost: {"check_classifiers_train": CUT}}


CHECKS = [pair for estimator in [*ESTIMATORS, LinearSVM()] for pair in estimator_checks_generator(estimator)]


def name_of(check):
    return getattr(check, "func", check).__name__


@pytest.mark.parametrize(("estimator", "check"), CHECKS, ids=[f"{e!r}-{name_of(c)}" for e, c in CHECKS])
def test_scikit_learn_check(estimator, check, request):
    if reason := EXCEPTIONS.get(type(estimator), {}).get(name_of(check)):
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    check(estimator)


def output(estimator, rows=X, labels=y):
    features = clone(estimator).fit(rows, labels).transform(rows)
    return features.toarray() if sparse.issparse(features) else features


@each_estimator
def test_labels_may_be_signs_strings_or_booleans(estimator):
    for labels in (2 * y - 1, 2.0 * y - 1, y == 1, ["spam" if label else "ham" for label in y]):
        np.testing.assert_array_equal(output(estimator, labels=labels), output(estimator))


@each_estimator
def test_the_form_of_the_matrix_does_not_matter_and_it_is_left_alone(estimator):
    halves = sparse.csr_matrix((np.repeat(X.data / 2, 2), np.repeat(X.indices, 2), 2 * X.indptr), X.shape)
    stored_zeros = sparse.csr_array(np.ones(X.shape, np.float32))
    stored_zeros.data[:] = X.toarray().ravel()
    for rows in (X.toarray(), X.tocsc(), halves, stored_zeros):
        np.testing.assert_allclose(output(estimator, rows), output(estimator), atol=1e-5)
    assert halves.nnz == 2 * X.nnz
    np.testing.assert_array_equal(stored_zeros.data, X.toarray().ravel())


@each_estimator
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": np.ones(60)}, "only one class"),
        ({"y": np.arange(60) % 3}, "3 classes"),
        ({"y": y[:-1]}, "59 labels for 60 rows"),
        ({"y": np.where(y, np.nan, 0)}, "y contains NaN"),
        ({"y": np.array(["a", None] * 30)}, "y "),
        ({"X": X * np.nan}, "X contains NaN"),
        ({"X": X * 0}, "No feature varies|only zeros"),
        ({"X_unlabelled": X * np.nan}, "X_unlabelled contains NaN"),
        ({"X_unlabelled": X[:, :5]}, "X_unlabelled has 5 features, but X has 12"),
    ],
)
def test_bad_data(estimator, change, message):
    with pytest.raises(ValueError, match=message):
        clone(estimator).fit(**{"X": X, "y": y, **change})


@each_estimator
def test_bad_use(estimator):
    with pytest.raises(NotFittedError):
        clone(estimator).transform(X)
    with pytest.raises(ValueError, match=r"5 features, but \w+ is expecting 12"):
        clone(estimator).fit(X, y).transform(X[:, :5])


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (RankBoost(n_rounds=0), "n_rounds"),
        (RankBoost(weak="tree"), "'stump' or 'grid'"),
        (RankBoost(smoothing=0), "smoothing"),
        (NeuralKernel(hidden="20x20"), "hidden"),
        (NeuralKernel(hidden=()), "hidden"),
        (NeuralKernel(dropout=1), "dropout"),
        (NeuralKernel(learning_rate=1e30), "diverged"),
        (KernelFeatures(n_landmarks=61), r"I_sample\) is 61, but there are only 60 unlabelled rows"),
        (KernelFeatures(n_landmarks="all"), "n_landmarks"),
        (KernelFeatures(n_components=0), "n_components"),
        (KernelFeatures(radius=-1), "radius"),
        (KernelFeatures("rbf"), "kernel must be"),
        (KernelFeatures(RankBoost), "kernel must be"),
        (KernelFeatures(NeuralKernel(), n_landmarks=None), "no explicit Φ"),
        (KernelFeatures(n_landmarks=None, orthogonalise=True), "needs landmarks"),
        (KernelFeatures(lambda A, B: np.ones(3)), "shape"),
        (KernelFeatures(lambda A, B: A @ B.T * np.nan), "NaN"),
        (KernelFeatures(lambda A, B: -A @ B.T, orthogonalise=True), "no positive eigenvalue"),
        (LinearSVM(C=0), "C == 0, must be > 0"),
    ],
)
def test_bad_settings(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y)
