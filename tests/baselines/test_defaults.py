"""What every class does when it is called from Python with nothing but rows."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from adios import ADIOSClassifier
from benchmarks.data import read
from tests.baselines.methods import NAMES, learnable, shrink, small_estimator


@pytest.fixture(params=[*NAMES, "adios"])
def method(request):
    return shrink(ADIOSClassifier()) if request.param == "adios" else small_estimator(request.param)


def test_every_class_takes_a_rule_and_has_that_of_the_runs(method):
    assert method.get_params()["threshold"] == "frequency"
    X, Y = learnable(60)
    model = clone(type(method)(**method.get_params() | {"threshold": "fixed"})).fit(X=X, y=Y)
    assert_array_equal(model.predict(X), model.decision_function(X) > 0.5)
    assert model.score(X=X, y=Y) == model.score(X, Y)


def test_predictions_add_up_without_wrapping_round(method):
    X, Y = learnable(60)
    Y[:, 0] = 1
    predicted = method.fit(X, Y).predict(np.tile(X, (20, 1)))
    counts = np.count_nonzero(predicted, axis=0)
    assert counts.max() > 255
    assert_array_equal(sum(predicted), counts)
    assert_array_equal((predicted.T @ predicted).diagonal(), counts)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["br", "fastxml", "mlp"])
def test_the_default_is_near_what_a_run_gets_on_chess(name, mirror):
    data = read(mirror / "stackex-chess/Stackex_chess.arff")
    X, X_new, Y, Y_new = train_test_split(data.X, data.Y, test_size=0.2, random_state=0)
    X_fit, X_val, Y_fit, Y_val = train_test_split(X, Y, test_size=0.25, random_state=0)
    method = type(small_estimator(name))()
    if "random_state" in method.get_params():
        method.random_state = 0
    as_in_a_run = clone(method)
    as_in_a_run.threshold = "frequency"
    models = method.fit(X, Y), as_in_a_run.fit(X_fit, Y_fit, X_val=X_val, Y_val=Y_val)
    default, run = (f1_score(Y_new, model.predict(X_new), average="micro") for model in models)
    assert default > run - 0.02
