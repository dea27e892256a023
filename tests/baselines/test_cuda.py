"""Every network on a real GPU, beside itself on the CPU."""

import copy

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

import baselines
from adios import ADIOSClassifier
from adios.architecture import adios_layers
from adios.authors import AuthorsADIOS, AuthorsMLP
from adios.network import Network
from adios.training import Trainer
from tests.baselines.methods import as_matrix, learnable, small_estimator

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

OF_THE_PAPER = {
    "adios": ADIOSClassifier(hidden=32, h0=16),
    "adios-authors": AuthorsADIOS(hidden=(32, 0.3, True), h0=(16, 0.3, True)),
    "mlp-authors": AuthorsMLP(layers=((32, 0.3, True),)),
}


@pytest.fixture(params=[*OF_THE_PAPER, "mlp", "mlp_matched", "mlp_asl", "c_gmvae", "tabm", "adios_plus"])
def method(request):
    found = clone(OF_THE_PAPER.get(request.param) or small_estimator(request.param))
    return found.set_params(device="auto", max_epochs=20, batch_size=32, random_state=0)


def fitted(method, X, Y):
    return clone(method).fit(X[:600], Y[:600], X_val=X[600:800], Y_val=Y[600:800])


def test_it_learns_as_on_the_cpu_repeats_itself_and_is_saved(method, kind, tmp_path):
    X, Y = learnable(1400, kind=kind)
    X = as_matrix(X, kind)
    model = fitted(method, X, Y)
    scores = model.decision_function(X[800:])
    assert model.fit_details_["device"] == "cuda"
    assert_array_equal(fitted(method, X, Y).decision_function(X[800:]), scores)

    on_cpu = fitted(method.set_params(device="cpu"), X, Y).decision_function(X[800:])
    assert roc_auc_score(Y[800:], scores) > max(roc_auc_score(Y[800:], on_cpu) - 0.02, 0.85)

    model.save(tmp_path / "model.adios")
    assert_allclose(baselines.load(tmp_path / "model.adios").decision_function(X[800:]), scores, atol=1e-4)


def test_an_epoch_moves_the_weights_as_the_compiled_step_does(kind):
    X, Y = learnable(128, kind=kind, n_labels=12)
    X, Y = as_matrix(X, kind), as_matrix(Y.astype(np.float32), "sparse")
    torch.manual_seed(0)
    layers = adios_layers(X.shape[1], [5, 7], hidden=16, h0=8, g1_link=True, g1_norm=False, g2_hidden=0)
    first = Network(layers, dropout=0)
    first.initialise(X, Y)
    logits = []
    for device in "cpu", "cuda":
        network = copy.deepcopy(first).to(device)
        settings = {"learning_rate": 0.01, "l1": 1e-3, "l2": 1e-4, "precision": "float32"}
        trainer = Trainer(network, X, Y, batch_size=32, **settings)
        torch.manual_seed(1)  # Only now, since the compiled step draws a seed, which would change the order.
        trainer.run_epoch()
        logits.append(torch.cat(network.cpu().eval()(torch.ones(1, X.shape[1])), dim=1).detach())
    untrained = torch.cat(first.eval()(torch.ones(1, X.shape[1])), dim=1).detach()
    assert (logits[0] - untrained).abs().max() > 0.05
    assert_allclose(*logits, atol=2e-3)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_known_labels_are_read(precision):
    X, Y = learnable(1400)
    Y[:, 5] = Y[:, 0] = np.random.default_rng(0).random(1400) < 0.5  # The features say nothing of these.
    settings = {"targets": [5], "reveal": 1.0, "dropout": 0.0, "learning_rate": 0.1, "precision": precision}
    model = fitted(ADIOSClassifier(hidden=32, h0=16, batch_size=32, random_state=0, **settings), X, Y)
    known = np.full((600, 6), np.nan)
    known[:, 0] = Y[800:, 0]
    assert roc_auc_score(Y[800:, 5], model.decision_function(X[800:], known=known)[:, 5]) > 0.9


def test_a_full_card_is_named():
    X, Y = learnable(200)
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(200e6 / torch.cuda.get_device_properties(0).total_memory)
    try:
        with pytest.raises(MemoryError, match=r"The GPU \(cuda\) ran out of memory while training"):
            ADIOSClassifier(hidden=20_000, h0=5_000).fit(X, Y)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
