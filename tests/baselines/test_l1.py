"""BR with the L1 penalty."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

import baselines
from baselines import BinaryRelevance
from baselines.br import LOSSES
from baselines.ssfl._logistic import _L1
from tests.baselines.methods import learnable


@pytest.fixture(params=LOSSES)
def br(request):
    return BinaryRelevance(loss=request.param, penalty="l1", threshold="fixed")


@pytest.mark.parametrize("C", [0.3, 3, 30])
@pytest.mark.parametrize(("tol", "error"), [(1e-8, 1e-4), (BinaryRelevance().tol, 0.01)])
def test_it_reaches_liblinears_optimum(br, kind, C, tol, error):
    X, Y = learnable(500, kind=kind)
    X[0], X[:, 1], Y[:, 2] = 0, 0, np.arange(500) % 100 == 5
    br.set_params(C=C, tol=tol).fit(X, Y)
    # With the intercept as a last weight.
    rows = np.column_stack([sparse.csr_array(br.scaling_(X)).toarray(), np.ones(500)])
    found, signs = np.vstack([br.weights_, br.intercepts_]), 2 * Y - 1
    settings = {"fit_intercept": False, "tol": 1e-6, "max_iter": 10**5, "random_state": 0}
    if br.loss == "logistic":
        peer = LogisticRegression(C=C, solver="liblinear", **_L1, **settings)
    else:
        peer, found = LinearSVC(C=C / 8, penalty="l1", dual=False, **settings), found / 4
    expected = np.column_stack([peer.fit(rows, y).coef_[0] for y in Y.T])

    def objective(weights):
        margins = signs * (rows @ weights)
        losses = np.logaddexp(0, -margins) if br.loss == "logistic" else np.maximum(1 - margins, 0) ** 2
        return np.abs(weights).sum(axis=0) + peer.C * losses.sum(axis=0)

    assert_allclose(objective(found), objective(expected), rtol=error)
    assert np.mean((found == 0) == (expected == 0)) > 0.95


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("C", [1, 3])
def test_constant_and_rare_labels_converge(br, kind, C):
    X, Y = learnable(3000, kind=kind)
    Y[:, 0], Y[:, 1], Y[:, 2] = 0, 1, np.arange(3000) == 5
    assert_array_equal(br.set_params(C=C).fit(X, Y).predict(X)[:, :2], Y[:, :2])
    assert br.n_iter_.max() < 100


def test_stopping_early_warns(br):
    with pytest.warns(ConvergenceWarning, match="6 labels"):
        br.set_params(max_iter=1).fit(*learnable())


def test_neither_threads_nor_saving_change_a_score(br, kind, tmp_path):
    X, Y = learnable(kind=kind)
    with threadpool_limits(1, user_api="openmp"):
        expected = clone(br).fit(X, Y).decision_function(X)
    with threadpool_limits(3, user_api="openmp"):
        br.fit(X, Y).save(tmp_path / "model")
    assert_array_equal(baselines.load(tmp_path / "model").decision_function(X), expected)


AFTER_FASTXML = """
from baselines import BinaryRelevance, FastXML
from tests.baselines.methods import learnable

X, Y = learnable(900, kind="sparse")
for model in FastXML(n_trees=2, random_state=0), BinaryRelevance(penalty="l1", C=30):
    print(model.fit(X, Y).predict_proba(X).tolist())
"""


def test_freshly_compiled_code_gives_the_digits_of_cached_code(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command, root = [sys.executable, "-c", AFTER_FASTXML], Path(__file__).parents[2]
    fresh, cached = (hash(subprocess.check_output(command, cwd=root, env=environment)) for _ in range(2))
    assert list(tmp_path.rglob("*.nbi"))
    assert fresh == cached  # Hashed, to keep a failure short.
