import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse

from adios import ADIOSClassifier, mbc_order
from adios.common.metrics import macro_f1
from adios.common.thresholds import RULES
from adios.training import CRITERIA, evaluate
from baselines.mlp import MLP
from baselines.mlp_matched import MatchedMLP

NETWORKS = [ADIOSClassifier, MLP, MatchedMLP]


def fit(problem, cls=ADIOSClassifier, **settings):
    X, Y, X_val, Y_val = problem
    small = {"hidden": 32, "max_epochs": 3, "device": "cpu", "precision": "float32", "random_state": 0}
    if cls is not MLP:
        small["h0"] = 16
    return cls(**small | settings).fit(X, Y, X_val=X_val, Y_val=Y_val)


@pytest.mark.parametrize(
    ("cls", "settings"),
    [
        *((cls, {}) for cls in NETWORKS),
        (ADIOSClassifier, {"partition": "random", "threshold_per_layer": True}),
        (ADIOSClassifier, {"h0": 0, "g2_hidden": 16, "g1_size": 6}),
        (ADIOSClassifier, {"precision": "bfloat16"}),
    ],
)
def test_networks_learn_labels_in_the_callers_order(problem, cls, settings):
    model = fit(problem, cls, max_epochs=20, dropout=0.1, learning_rate=0.1, **settings)
    assert macro_f1(problem[3], model.predict(problem[2])) > 0.7
    assert json.loads(json.dumps(model.fit_details_))["precision"] == settings.get("precision", "float32")


def test_the_seed_decides_the_result_and_nothing_else(problem):
    state = torch.get_rng_state()
    first, again, other = (fit(problem, partition="random", random_state=seed) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first.decision_function(problem[2]), again.decision_function(problem[2]))
    assert first.g1_.tolist() != other.g1_.tolist()
    assert torch.equal(state, torch.get_rng_state())


def test_mlp_is_adios_with_g2_empty(problem):
    flat, deep = fit(problem, MLP), fit(problem, g1_size=1.0, order=range(7), threshold_per_layer=True)
    np.testing.assert_array_equal(flat.decision_function(problem[2]), deep.decision_function(problem[2]))


def test_networks_share_their_defaults_and_grid():
    adios = ADIOSClassifier().get_params().items()
    assert MLP().get_params().items() <= adios
    assert MatchedMLP().get_params().items() <= adios
    assert MLP.search_space.items() <= ADIOSClassifier.search_space.items()


@pytest.mark.parametrize("shape", [{}, {"h0": 0}, {"g2_hidden": 20}, {"g1_size": 2}, {"g1_size": 1.0}])
def test_the_control_matches_adios_in_size_and_depth(problem, shape):
    deep, flat = (
        fit(problem, cls, **{"hidden": 128, "h0": 64, "max_epochs": 1} | shape).fit_details_
        for cls in (ADIOSClassifier, MatchedMLP)
    )
    assert abs(flat["parameters"] - deep["parameters"]) < 128  # less than one unit after H
    n_hidden = 1 if shape.get("g1_size") == 1 else 2 + ("g2_hidden" in shape)
    assert [layer["kind"] for layer in flat["layers"]] == ["input", *["hidden"] * n_hidden, "output"]


def test_groups_and_layers_follow_the_order(problem):
    order, model = mbc_order(problem[1], k=2, gain="exact"), fit(problem, g1_size=3, k=2, gain="exact")
    assert (model.g1_.tolist(), model.g2_.tolist()) == (order[:3].tolist(), order[3:].tolist())
    assert [(layer["name"], layer["width"], layer["inputs"]) for layer in model.fit_details_["layers"]] == [
        ("X", 10, []),
        ("H", 32, ["X"]),
        ("G1", 3, ["H"]),
        ("H0", 16, ["H"]),
        ("G2", 4, ["G1", "H0"]),
    ]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_training_stops_early_and_keeps_the_best_epoch(problem, criterion):
    model = fit(
        problem, MLP, stop_on=criterion, max_epochs=200, patience=2, tol=0, learning_rate=0.5, batch_size=16
    )
    details, curve = model.fit_details_, model.fit_details_["validation_curve"]
    assert details["epochs"] == details["best_epoch"] + 2 < 200
    frequencies = problem[1].sum(axis=0) / problem[1].sum(axis=0).max()
    Y_val = sparse.csr_array(problem[3], dtype=np.float32)
    now = evaluate(model.network_, problem[2], Y_val, criterion, frequencies)
    assert now == pytest.approx((min if criterion == "loss" else max)(curve), abs=1e-5)


@pytest.mark.parametrize(("steps_an_epoch", "patience"), [(4, 20), (10, 8), (50, 5)])
def test_the_default_patience_is_five_epochs_or_eighty_steps(problem, steps_an_epoch, patience):
    batch_size = -(-len(problem[0]) // steps_an_epoch)
    model = fit(problem, MLP, max_epochs=100, patience=None, tol=1, batch_size=batch_size)
    assert model.fit_details_["epochs"] == 1 + patience


def test_gains_below_the_tolerance_do_not_prolong_training(problem):
    assert [fit(problem, max_epochs=6, patience=2, tol=tol).fit_details_["epochs"] for tol in (0, 1)] == [
        6,
        3,
    ]


def test_validation_rows_reach_neither_weights_nor_partition(problem):
    X, Y, X_val, Y_val = problem
    one, other = (fit((X, Y, *rows), max_epochs=1) for rows in [(X_val, Y_val), (9 * X_val, 1 - Y_val)])
    np.testing.assert_array_equal(one.decision_function(X), other.decision_function(X))


@pytest.mark.parametrize("density", [0.05, 0.6])
def test_dense_and_sparse_input_give_one_model(problem, density):
    X, Y, *_ = problem
    X = X * (np.random.default_rng(0).random(X.shape) < density)
    dense, thin = (fit((form(X), Y, form(X), Y)) for form in (np.asarray, sparse.csc_matrix))
    np.testing.assert_array_equal(dense.decision_function(sparse.csr_array(X)), thin.decision_function(X))


@pytest.mark.parametrize("form", ["coo", "lil", "dok", "bsr", "csr64"])
def test_every_sparse_format_is_read(problem, form):
    X, Y = problem[0] * (problem[0] > 1.5), problem[1]
    given = sparse.csr_array(X).asformat(form.removesuffix("64"))
    if form == "csr64":
        given.indices, given.indptr = given.indices.astype(np.int64), given.indptr.astype(np.int64)
    np.testing.assert_array_equal(fit((given, Y) * 2).predict(given), fit((X, Y) * 2).predict(X))


def test_a_rows_scores_do_not_depend_on_the_other_rows(problem):
    model, X = fit(problem), problem[2]
    np.testing.assert_allclose(model.decision_function(X[::-7]), model.decision_function(X)[::-7], rtol=1e-5)


@pytest.mark.parametrize("cls", NETWORKS)
@pytest.mark.parametrize("n_labels", [1, 7])
@pytest.mark.parametrize("density", [0, 0.05, 1])
def test_constant_labels_empty_rows_and_a_last_batch_of_one(problem, cls, n_labels, density):
    X, Y = problem[0][:129] * (np.random.default_rng(0).random((129, 10)) < density), problem[1][:129].copy()
    X[0], Y[0], Y[:, 1], Y[:, 2] = 0, 0, 0, 1
    X.flags.writeable, Y = False, Y[:, :n_labels]
    scores = fit((X, Y, X[:1], Y[:1]), cls).decision_function(X)
    assert scores.shape == Y.shape
    if n_labels > 2:
        assert scores[:, 1].mean() < 0.1 < 0.9 < scores[:, 2].mean()


@pytest.mark.parametrize(
    "settings",
    [
        {"g1_size": 8},
        {"g1_size": 0.0},
        {"g1_size": "half"},
        {"partition": "mcb"},
        {"order": [0, 1, 2, 3, 4, 5, 5]},
        {"h0": 0, "g1_link": False},
        {"hidden": 0},
        {"batch_size": 1},
        {"dropout": 1},
        {"l2": "1e-4"},
        {"learning_rate": 0},
        {"learning_rate": 1e38},
        {"stop_on": "auc"},
        {"threshold": "best"},
        {"device": "tpu"},
        {"device": "cuda:99"},
        {"precision": "float8"},
    ],
)
def test_a_bad_setting_is_named(problem, settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        fit(problem, **settings)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("density", [0.1, 1])
def test_a_saved_model_predicts_the_same(problem, tmp_path, rule, density):
    X = problem[0] * (np.random.default_rng(0).random((350, 10)) < density)
    X, path = pd.DataFrame(X, columns=list("abcdefghij")), tmp_path / "mön modèle"
    model = fit((X, problem[1]) * 2, threshold=rule, order=np.arange(7)[::-1], threshold_per_layer=True)
    model.save(path)
    loaded = ADIOSClassifier.load(path)
    assert list(tmp_path.iterdir()) == [path]
    np.testing.assert_array_equal(loaded.decision_function(X), model.decision_function(X))
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))
    assert (loaded.g2_.tolist(), loaded.fit_details_) == (model.g2_.tolist(), model.fit_details_)


def test_newer_and_damaged_files_are_refused_by_name(problem, tmp_path, monkeypatch):
    path = tmp_path / "model.npz"
    with monkeypatch.context() as patch:
        patch.setattr("adios.common.saving.FORMAT_VERSION", 99)
        fit(problem).save(path)
    with pytest.raises(ValueError, match=r"model\.npz has format_version 99"):
        ADIOSClassifier.load(path)
    for content in path.read_bytes()[:2000], b"", b"text":
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"model\.npz is not a saved ADIOSClassifier"):
            ADIOSClassifier.load(path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import adios.base, adios.partition, adios.common.cuts", ["torch"]),
        ("import adios.estimator", ["numba"]),
        (
            "import numpy; from baselines.mlp import MLP; MLP(max_epochs=1).fit(numpy.eye(9), numpy.eye(9))",
            ["adios.partition", "torch._dynamo"],
        ),
    ],
)
def test_imports_stay_narrow(code, unwanted):
    check = f"{code}; import sys; print(sorted(set({unwanted}) & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"
