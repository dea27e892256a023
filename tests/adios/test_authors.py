"""The authors' models, against their definitions written out in plain NumPy and scikit-learn."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import sparse, special
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.model_selection import ParameterGrid

from adios.authors import AuthorsADIOS, AuthorsMLP, training
from adios.authors.network import Dropout, Network
from tests.baselines.methods import as_matrix, learnable

X, Y = learnable(500, n_labels=9)
ORDER = [4, 0, 7, 2, 8, 1, 3, 6, 5]
SMALL = {"hidden": (32, 0.3, True), "h0": (16, 0.3, False), "order": ORDER}


def fitted(kind=AuthorsADIOS, matrix="dense", **settings):
    small = SMALL if kind is AuthorsADIOS else {"layers": ((32, 0.3, True),)}
    model = kind(**small | {"max_epochs": 10, "learning_rate": 0.05, "random_state": 0} | settings)
    return model.fit(as_matrix(X[:350], matrix), Y[:350], X_val=as_matrix(X[350:], matrix), Y_val=Y[350:])


def test_the_grids_are_their_600_and_73_configurations():
    for kind, size in (AuthorsADIOS, 600), (AuthorsMLP, 73):
        grid = list(ParameterGrid(kind.search_space))
        assert len(set(map(str, grid))) == len(grid) == size
        assert {name: getattr(kind(), name) for name in kind.search_space} in grid


@pytest.mark.parametrize("kind", [AuthorsADIOS, AuthorsMLP])
def test_it_learns_repeats_itself_and_survives_saving(kind, tmp_path):
    model = fitted(kind, max_epochs=40)
    assert f1_score(Y[350:], model.predict(X[350:]), average="macro") > 0.75
    assert np.array_equal(model.predict_proba(X), fitted(kind, "sparse", max_epochs=40).predict_proba(X))
    model.save(tmp_path / "model")
    loaded = kind.load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert np.array_equal(loaded.predict(X), model.predict(X))


def test_the_scores_are_those_of_their_deepest_network():
    model = fitted(h1=(8, 0.5, True), g1_norm=True, g1_quarters=3)
    weights = {name: value.numpy() for name, value in model.network_.state_dict().items()}

    def dense(name, rows):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def mode_1(name, rows):
        rows = (rows - rows.mean(axis=1, keepdims=True)) / (rows.std(axis=1, keepdims=True) + 1e-6)
        return rows * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    hidden = mode_1("trunk.2", dense("trunk.0", X).clip(0))
    g1 = special.expit(dense("g1", hidden))
    both = np.hstack([mode_1("g1_norm", g1), dense("h0.0", hidden).clip(0)])
    g2 = special.expit(dense("g2", mode_1("h1.2", dense("h1.0", both).clip(0))))
    assert g1.shape[1] == 3 * (9 // 4)
    assert model.predict_proba(X)[:, ORDER] == pytest.approx(np.hstack([g1, g2]), abs=1e-3)


@pytest.mark.parametrize("keras", training.KERAS)
def test_steps_follow_keras_adagrad_on_the_sum_of_the_layers_mean_losses(keras):
    torch.manual_seed(0)
    ours, theirs = (Network(27, [(8, 0, True)], 2, 7, h0=(4, 0, False)) for _ in range(2))
    ours.g2.bias.data[0] = -30  # Clipped, so it learns nothing.
    optimiser = training._start(ours, keras, 0.01)
    theirs.load_state_dict(ours.state_dict())
    squares = [0] * len(list(theirs.parameters()))
    for _ in range(3):
        training.run_epoch(ours, optimiser, X, sparse.csr_array(Y, dtype=np.float32), len(X))
        outputs = zip(theirs(torch.tensor(X)), torch.tensor(Y).float().split([2, 7], dim=1), strict=True)
        cross_entropy = torch.nn.functional.binary_cross_entropy
        loss = sum(cross_entropy(logits.sigmoid().clamp(1e-7, 1 - 1e-7), truth) for logits, truth in outputs)
        gradients = torch.autograd.grad(loss, list(theirs.parameters()))
        for n, (weight, gradient) in enumerate(zip(theirs.parameters(), gradients, strict=True)):
            squares[n] = squares[n] + gradient**2
            root = squares[n].sqrt() + 1e-8 if keras == "1.0.3" else (squares[n] + 1e-6).sqrt()
            weight.data -= 0.01 * gradient / root
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-4, rtol=0)
    assert (ours.trunk[2].weight.abs().max() < 0.1) == (keras == "0.3.1")


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(100_000))
    assert ((dropped == 0).float().mean(), dropped.mean()) == pytest.approx((0.3, 1), abs=0.01)


def test_the_epoch_after_the_best_is_kept(monkeypatch):
    """Keras sees the loss of 3 at the end of epoch 3, and gives up at the third epoch without a better."""
    after_three = fitted(max_epochs=3).predict_proba(X)
    losses = iter([9, 5, 3, 4, 3, 4, 1, 1, 1])
    monkeypatch.setattr(training, "_hamming_loss", lambda *_: next(losses))
    model = fitted(patience=2)
    assert (model.fit_details_["best_epoch"], model.fit_details_["epochs"]) == (3, 6)
    assert np.array_equal(model.predict_proba(X), after_three)


def test_the_curve_counts_wrong_labels_and_our_stopping_keeps_the_best_epoch():
    model = fitted()
    curve, best = model.fit_details_["validation_curve"], model.fit_details_["best_epoch"]
    wrong = (model.predict_proba(X[350:]).round() != Y[350:]).sum(axis=1).mean()
    assert curve[best] == pytest.approx(wrong, abs=1e-4)
    details = fitted(stop_on="quality", patience=2, max_epochs=60, learning_rate=0.3).fit_details_
    assert details["best_epoch"] == np.argmax(details["validation_curve"]) == details["epochs"] - 2


def best_cuts(scores, truths):
    cuts = []
    for row, truth in zip(scores, truths, strict=True):
        ranked = np.argsort(-row)
        f1 = [2 * truth[ranked[:n]].sum() / (n + truth.sum()) for n in range(1, len(row) + 1)]
        cuts.append(np.append(row[ranked], 0)[np.argmax(f1) :][:2].mean())
    return cuts


def test_the_thresholds_are_their_regressions():
    model = fitted()
    scores, penalty = model.predict_proba(X), None
    assert not Y[:, ORDER[:4]].any(axis=1).all()
    for layer in ORDER[:4], ORDER[4:]:
        cuts = best_cuts(scores[:, layer], Y[:, layer])
        ridges = {alpha: Ridge(alpha).fit(X[:350], cuts[:350]) for alpha in np.logspace(-3, 3, 10)}
        penalty = penalty or max(ridges, key=lambda alpha: ridges[alpha].score(X[350:], cuts[350:]))
        assert np.array_equal(
            model.predict(X)[:, layer], scores[:, layer] >= ridges[penalty].predict(X)[:, None]
        )
    assert model.thresholds_.chosen == {"penalty": penalty}


def test_their_random_order_is_the_same_for_every_seed():
    model = fitted(partition="random", random_state=5, max_epochs=1)
    assert np.array_equal(model.output_labels_, np.random.RandomState(42).permutation(9))


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"keras": "2"}, "keras"),
        ({"stop_on": "loss"}, "stop_on"),
        ({"hidden": 1024}, "hidden layer"),
        ({"h0": (8, 1.0, False)}, "dropout"),
        ({"g1_quarters": 4}, "g1_quarters"),
        ({"order": ORDER[1:]}, "order"),
        ({"partition": "best"}, "partition"),
    ],
)
def test_a_bad_setting_is_named(settings, named):
    with pytest.raises(ValueError, match=named):
        fitted(**settings)


def test_it_loads_none_of_our_own_networks():
    program = "import sys, adios.authors; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert not {"adios.compiled", "adios.training", "adios.network"} & set(loaded.split())
