"""The baselines' own solvers, beside the plain versions that they replace for speed."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from baselines.ssfl._centres import Centres
from baselines.ssfl._hidden_layer import fit_hidden_layer
from baselines.ssfl._logistic import fit_logistic, ridge_logistic_weights
from tests.kernel_features.tasks import mixed


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("scale", "n_epochs"), [(1, 8), (0, 500)])  # Without signal, both stop early.
def test_the_hidden_layer_is_scikit_learns(scale, n_epochs):
    X, y = mixed(450)
    rows = scale * X.toarray()
    weights, biases = fit_hidden_layer(rows, y, n_units=9, n_epochs=n_epochs, random=np.random.RandomState(0))
    plain = MLPClassifier((9,), max_iter=n_epochs, random_state=0).fit(rows, y)
    assert plain.n_iter_ < 500
    assert_allclose(weights, plain.coefs_[0], atol=1e-4)
    assert_allclose(biases, plain.intercepts_[0], atol=1e-4)


@pytest.mark.parametrize("C", [1, 100])
def test_ridge_logistic_weights_are_scikit_learns(C):
    X, y = mixed(600)
    X = sparse.csc_array(X.toarray().astype(float) * (np.arange(600) % 3 > 0)[:, None])
    expected = LogisticRegression(C=C, solver="newton-cg").fit(X, y).coef_[0]
    assert_allclose(ridge_logistic_weights(X, y, C=C), expected, rtol=0.01, atol=0.01)


def test_dense_columns_beside_the_rows_act_as_if_joined_to_them():
    X, y = mixed()
    left, right = X[:, :7], X[:, 7:].toarray()
    joined = fit_logistic(X, y, C=1, random=np.random.RandomState(0))
    apart = fit_logistic(left, y, C=1, random=np.random.RandomState(0), beside=right)
    assert_allclose(apart(left, beside=right), joined(X), atol=0.01)


def test_distances_over_common_and_rare_features():
    random = np.random.default_rng(0)
    rows = (random.normal(size=(1160, 30)) * (random.random((1160, 30)) < np.linspace(0, 0.8, 30))).astype(
        "f"
    )
    centres = Centres.starting_at(sparse.csr_array(rows[:60]))
    found = np.vstack(list(centres.similarities(sparse.csr_array(rows[60:]), gamma=0.1)))
    assert_allclose(found, np.exp(-0.1 * cdist(rows[60:], rows[:60], "sqeuclidean")), rtol=1e-4)
