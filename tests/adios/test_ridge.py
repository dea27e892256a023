import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model

from adios.common.ridge import Ridge


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("density", [0.04, 0.4])
@pytest.mark.parametrize("widest_gram", [1, 100])
def test_ridge_agrees_with_scikit_learn(form, density, widest_gram, monkeypatch):
    monkeypatch.setattr("adios.common.ridge.WIDEST_GRAM", widest_gram)
    monkeypatch.setattr("adios.common.arrays.BATCH_ROWS", 40)
    random = np.random.default_rng(0)
    X = (random.random((90, 12)) * (random.random((90, 12)) < density)).astype(np.float32)
    Y, encoder = random.random((90, 5)) < 0.3, random.normal(size=(5, 45))
    encoder[:, 1] = 0  # A column that is solved from the start, beside others that are not.
    ridge = Ridge(form(X))
    assert ridge.mean_scatter == pytest.approx(len(X) * X.var(axis=0).mean(), rel=1e-5)
    for alpha in 0.05, 3, 3, 0.05:
        expected = linear_model.Ridge(alpha).fit(X.astype(float), Y @ encoder)
        for weights, intercepts in (
            ridge.solve(Y @ encoder, alpha),
            ridge.path(form(Y), [1, alpha], encoder=encoder)[1],
        ):
            np.testing.assert_allclose(weights, expected.coef_.T, atol=1e-3)
            np.testing.assert_allclose(intercepts, expected.intercept_, atol=1e-3)


def test_features_far_from_zero_lose_no_precision():
    random = np.random.default_rng(0)
    X = (1e5 + random.normal(size=(200, 3))).astype(np.float32)
    weights, _ = Ridge(X).solve(X.astype(float) @ [[1.0], [-2], [0]], 1e-6)
    np.testing.assert_allclose(weights.ravel(), [1, -2, 0], atol=1e-4)


def test_ridge_takes_a_million_sparse_features():
    X = sparse.random_array((200, 10**6), density=1e-5, format="csr", dtype=np.float32, rng=0)
    targets = np.random.default_rng(0).normal(size=(200, 1))
    weights, intercepts = Ridge(X, max_iterations=40).solve(targets, 1e-6)
    np.testing.assert_allclose(X @ weights + intercepts, targets, atol=1e-2)
