import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from adios.common.products import times_dense
from kernel_features import KernelFeatures, NeuralKernel, RankBoost
from kernel_features.pipelines import Stages, auc_by_round, score_pipelines
from kernel_features.rows import DenseRows, SparseRows
from kernel_features.svm import LinearSVM
from tests.kernel_features.tasks import mixed

(X, Y), X_TEST, UNLABELLED = mixed(), mixed(100, seed=1)[0], mixed(seed=2)[0]
KERNELS = {
    "stumps": RankBoost(n_rounds=40),
    "grids": RankBoost(n_rounds=20, weak="grid"),
    "neural": NeuralKernel(hidden=(7, 6), n_epochs=5, random_state=0),
}
WITH_B = [
    Stages("ABCD", None, 30),
    Stages("ABD", None, 30),
    Stages("ABD", None, 280, draw=1),
    Stages("ABCD", None, 30, orthogonalise=True),
]


def scored(kernel, pipelines):
    radii = dict.fromkeys(pipelines, (3.0,))
    results = score_pipelines(kernel, radii, X, Y, X_unlabelled=UNLABELLED, X_test=X_TEST, seed=5)
    return {result.stages: result.scores for result in results}


def plain_pipeline(kernel, stages):
    features = KernelFeatures(
        FrozenEstimator(kernel.prefix(stages.rounds) if stages.rounds else kernel),
        n_landmarks=stages.landmarks,
        orthogonalise=stages.orthogonalise,
        n_components=100 if "C" in stages.stages else None,
        radius=3.0,
        random_state=int(np.random.SeedSequence([5, stages.draw]).generate_state(1)[0]),
    ).fit(X, Y, X_unlabelled=UNLABELLED)
    train, test = (sparse.csr_array(features.transform(rows)).toarray() for rows in (X, X_TEST))
    return SVC(kernel="linear", tol=1e-4).fit(train, Y).decision_function(test)


@pytest.mark.parametrize("name", KERNELS)
def test_shared_pipelines_score_as_libsvm_on_plain_features_and_as_they_do_alone(name):
    kernel = KERNELS[name].fit(X, Y)
    pipelines = WITH_B + ([] if name == "neural" else [Stages("AD", 15), Stages("ACD")])
    together = scored(kernel, pipelines)
    for stages in pipelines:
        expected = plain_pipeline(kernel, stages)
        assert_allclose(together[stages], expected, atol=0.1 * expected.std())
        assert_array_equal(together[stages], scored(kernel, [stages])[stages])


@pytest.mark.parametrize("name", ["stumps", "grids"])
def test_terms_multiply_to_phi(name):
    model = KERNELS[name].fit(X, Y)
    terms, weights = model.terms(X_TEST)
    assert set(terms.data) == {1}
    assert_allclose((terms @ weights).toarray(), model.transform(X_TEST).toarray(), atol=1e-6)
    expected = [roc_auc_score(Y, model.prefix(rounds).decision_function(X)) for rounds in (1, 9)]
    assert_allclose(auc_by_round(model, X, Y, np.array([1, 9])), expected, atol=1e-3)


def test_times_dense_is_the_matrix_product():
    dense = np.random.default_rng(0).normal(size=(12, 19))
    assert_allclose(times_dense(X, dense), X.toarray() @ dense, atol=1e-12)
    with pytest.raises(ValueError, match="shapes"):
        times_dense(X, dense[1:])


@pytest.mark.parametrize("kind", ["dense", "sparse", "product"])
def test_rows_act_as_their_dense_matrix(kind):
    plain = X.toarray().astype(float)
    rows, plain = {
        "dense": (DenseRows(X.toarray()), plain - plain.mean(axis=0)),
        "sparse": (SparseRows(X), plain),
        "product": (SparseRows(X, X[:20].T, X[20:40]), plain @ plain[:20].T @ plain[20:40]),
    }[kind]
    w, weights, some = np.cos(np.arange(12)), np.sin(np.arange(300)) * Y, np.arange(5, 300, 2)
    assert_allclose(rows @ w, plain @ w, atol=1e-9)
    assert_allclose(rows.combine(weights), weights @ plain, atol=1e-9)
    assert_allclose(rows.take(some).toarray(), plain[some], atol=1e-9)
    assert_allclose(rows.inner(rows.take(some)), plain @ plain[some].T, atol=1e-7)
    assert_allclose(rows.squared_norms(), np.square(plain).sum(axis=1), atol=1e-7)


def test_the_svm_reaches_libsvms_objective_on_a_wide_product():
    """So many rows are free at first that conjugate gradients take the steps."""
    first, y = mixed(900, 40)
    second = mixed(600, 40, seed=1)[0].T / 100
    dense = (first @ second).toarray()
    ours, libsvm = LinearSVM().fit(SparseRows(first, second), y), SVC(kernel="linear").fit(dense, y)
    objectives = [
        w @ w / 2 + (1 - (2 * y - 1) * (dense @ w + b)).clip(0).sum()
        for w, b in [(ours.coef_, ours.intercept_), (libsvm.coef_[0], libsvm.intercept_)]
    ]
    assert objectives[0] == pytest.approx(objectives[1], rel=1e-3)
