import numpy as np
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.preprocessing import MaxAbsScaler, StandardScaler, normalize

from baselines._solvers.scaling import Scaling


def test_dense_features_are_standardised():
    X = np.random.default_rng(0).normal(50, [0.1, 1, 1000, 0], (5000, 4)).astype(np.float32)
    expected = normalize(StandardScaler().fit_transform(X.astype(float)))
    assert_allclose(Scaling(X)(X), expected, atol=1e-6)
    assert_allclose(Scaling(sparse.csr_array(X))(sparse.csr_array(X)), expected, atol=1e-6)


def test_sparse_features_stay_sparse():
    random = np.random.default_rng(0)
    X = (random.normal(0, [1e-20, 1, 1e20, 0], (200, 4)) * (random.random((200, 4)) < 0.3)).astype(np.float32)
    expected = normalize(MaxAbsScaler().fit_transform(X / np.array([1e-20, 1, 1e20, 1])))
    assert_allclose(Scaling(X)(X).toarray(), expected, atol=1e-6)


def test_rows_can_keep_their_relative_lengths(kind):
    random = np.random.default_rng(0)
    X = (random.random((200, 9)) < (0.8 if kind == "dense" else 0.2)).astype(np.float32)
    squares = (Scaling(X, unit_rows=False)(X) ** 2).sum(axis=1)
    assert_allclose(squares.mean(), 1, rtol=1e-5)
    assert squares.std() > 0.1
