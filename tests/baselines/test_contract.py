"""What every multi-label method promises. A new file in baselines/ is covered with no edit here."""

import contextlib
import json
import subprocess
import sys
import unittest

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

from baselines.prior import LabelPrior
from tests.baselines.methods import NAMES, estimator_classes, learnable, shrink, small_estimator

# These are checked beside ADIOS, in tests/adios.
NETWORKS = {"mlp", "mlp_matched"}


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def method(name):
    return small_estimator(name)


def test_the_scan_finds_the_papers_methods():
    assert {"prior", "br", "plst", "mlcs", "fastxml", "mlp"} <= set(NAMES)


def test_a_file_defines_one_documented_estimator(name):
    (estimator_class,) = estimator_classes(name)
    assert estimator_class.__doc__
    assert estimator_class.search_space.keys() <= estimator_class().get_params().keys()
    assert json.loads(json.dumps(estimator_class.search_space)) == estimator_class.search_space


def test_shapes_for_any_number_of_rows(method, kind):
    X, Y = learnable(120, kind=kind)
    assert method.fit(X, Y, X_val=X[:30], Y_val=Y[:30]) is method
    scores, predicted = method.decision_function(X), method.predict(X)
    assert scores.shape == predicted.shape == Y.shape
    assert set(np.unique(predicted)) <= {0, 1}
    assert_allclose(method.decision_function(X[7:8]), scores[7:8], atol=0.02)


def test_fitting_changes_neither_parameters_nor_data(method, kind):
    X, Y = (sparse.csr_array(array, dtype=np.float32) for array in learnable(120, kind=kind))
    before = method.get_params(), X.copy(), Y.copy()
    method.fit(X, Y).predict(X)
    assert clone(method).get_params() == before[0]
    assert (before[1] != X).nnz == (before[2] != Y).nnz == 0


def test_pipeline_and_grid_search(method):
    X, Y = learnable(120)
    pipeline = make_pipeline(MaxAbsScaler(), method)
    step = pipeline.steps[-1][0]
    grid = {f"{step}__{key}": values[:2] for key, values in list(method.search_space.items())[:1]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, Y)
    assert 0 < search.best_score_ <= 1
    assert search.predict(X).shape == Y.shape


def test_dense_and_sparse_input_agree(method, kind):
    X, Y = learnable(120, kind=kind)
    dense = clone(method).fit(X, Y).decision_function(X)
    method.fit(sparse.csr_matrix(X), sparse.csc_array(Y))
    assert_allclose(method.decision_function(sparse.coo_array(X)), dense, atol=0.02)


def test_same_seed_same_result(method, kind):
    X, Y = learnable(120, kind=kind)
    first, second = clone(method).fit(X, Y), clone(method).fit(X, Y)
    assert_array_equal(first.decision_function(X), second.decision_function(X))
    assert_array_equal(first.predict(X), second.predict(X))


def test_learns_each_label_in_the_callers_order(method, kind):
    X, Y = learnable(700, kind=kind)
    train, held = slice(500), slice(500, None)
    if "max_epochs" in method.get_params():  # After eight, whether a network passes depends on its seed.
        method.set_params(max_epochs=20)
    scores = method.fit(X[train], Y[train]).decision_function(X[held])
    if isinstance(method, LabelPrior):
        assert_allclose(scores, np.tile(Y[train].mean(axis=0), (200, 1)), rtol=1e-6)
        return
    assert roc_auc_score(Y[held], scores, average=None).min() > 0.75
    assert method.score(X[held], Y[held]) > LabelPrior().fit(X[train], Y[train]).score(X[held], Y[held])


def test_constant_labels_and_empty_rows(method, kind):
    X, Y = learnable(300, kind=kind)
    Y[:, 1], Y[:, -1] = 1, 0
    X[:5], X[:, 4] = 0, 0
    scores = method.fit(X, Y).decision_function(X)
    assert (scores[:, 1] > scores[:, -1]).all()
    assert method.decision_function(sparse.csr_array(X[:1])).shape == (1, 6)


@pytest.mark.parametrize(
    "case", ["no features", "no labels", "all labels", "one label", "one feature", "3 rows"]
)
def test_degenerate_data(method, case, tmp_path):
    X, Y = learnable(40)
    X, Y = {
        "no features": (0 * X, Y),
        "no labels": (X, 0 * Y),
        "all labels": (X, np.ones_like(Y)),
        "one label": (X, Y[:, :1]),
        "one feature": (X[:, :1], Y),
        "3 rows": (X[:3], Y[:3]),
    }[case]
    predicted = method.fit(X, Y).predict(X)
    assert predicted.shape == Y.shape
    method.save(tmp_path / "model")  # Loading must not take an odd model for a damaged one.
    assert_array_equal(method.load(tmp_path / "model").predict(X), predicted)


def test_features_of_any_scale(name, method):
    X, Y = learnable(700)
    X = (X + 100) * np.float32(10) ** np.resize([-6, 0, 6, 3], X.shape[1])
    scores = method.fit(X[:500], Y[:500]).decision_function(X[500:])
    assert np.isfinite(scores).all()
    if hasattr(method, "scaling_") or name in NETWORKS:  # A method that scales its features must also learn.
        assert roc_auc_score(Y[500:], scores) > 0.75


def test_only_networks_import_torch_and_no_fit_imports_the_saving_code():
    modules = ", ".join(f"baselines.{name}" for name in ["prior", "br", "plst", "mlcs", "fastxml", "ml_knn"])
    code = f"""
import sys, baselines, kernel_features, {modules}
kernel_features.KernelFeatures().fit([[0], [1]], [0, 1])
baselines.PLST().fit([[0], [1]], [[0, 1], [1, 0]])
sys.exit("torch" in sys.modules or "adios.common.saving" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(NAMES) - NETWORKS))
def test_scikit_learn_checks(name, monkeypatch):
    # Imported here because it loads torch. Each exception is listed there with its reason.
    from tests.adios.test_scikit_learn import EXCEPTIONS, TakesClassNames

    checked = type("Checked", (TakesClassNames, type(small_estimator(name))), {"__module__": __name__})
    monkeypatch.setitem(globals(), "Checked", checked)  # One check looks the class up by name.
    checks = list(estimator_checks_generator(shrink(checked())))
    assert len(checks) > 30
    for estimator, check in checks:
        if check.func.__name__ not in EXCEPTIONS:
            with contextlib.suppress(unittest.SkipTest):
                check(estimator)
