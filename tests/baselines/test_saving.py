"""Every method saves and loads, and offers `predict_proba` only if its scores are probabilities."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import baselines
from tests.baselines.methods import NAMES, as_matrix, learnable, shrink, small_estimator

OFFERS = {"plst": False, "mlcs": False} | dict.fromkeys(["adios", "br", "fastxml", "ml_knn", "mlp"], True)


@pytest.fixture(params=[*NAMES, "adios"])
def name(request):
    return request.param


@pytest.fixture
def method(name):
    from adios import ADIOSClassifier

    return shrink(ADIOSClassifier()) if name == "adios" else small_estimator(name)


def test_a_loaded_model_is_the_saved_one(method, kind, tmp_path):
    X, Y = learnable(160, kind=kind)
    X, path = as_matrix(X, kind), tmp_path / "model.adios"
    scores = method.fit(X[:120], Y[:120]).decision_function(X)
    method.save(path)
    loaded = baselines.load(path)

    assert type(loaded) is type(method) and clone(loaded).get_params() == method.get_params()
    assert_array_equal(loaded.decision_function(X), scores)
    assert_array_equal(loaded.predict(X), method.predict(X))
    with np.load(path, allow_pickle=False) as stored:
        assert not any(array.dtype.hasobject for array in stored.values())
    loaded.save(path)
    assert_array_equal(type(method).load(path).decision_function(X), scores)


def test_probabilities_are_offered_where_they_are_true(name, method):
    assert hasattr(method, "predict_proba") is OFFERS.get(name, method.gives_probabilities)
    if method.gives_probabilities:
        X, Y = learnable(600)
        found = method.fit(X[:400], Y[:400]).predict_proba(X[400:])
        assert found.min() >= 0 and found.max() <= 1
        assert_allclose(found, method.decision_function(X[400:]), atol=1e-6)
        assert_allclose(found.mean(axis=0), Y[400:].mean(axis=0), atol=0.12)
