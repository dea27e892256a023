"""One epoch on the CPU. Both sides start from the same weights and see the same batches; dropout differs."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import torch
from scipy import sparse

from adios.architecture import adios_layers, flat_layers
from adios.common.arrays import Matrix
from adios.descent import Descent
from adios.estimator import ADIOSClassifier
from adios.g1_size import count_g1
from adios.hardware import choose_precision, denormals_flushed
from adios.network import Network
from adios.training import Trainer, predict_logits
from baselines.mlp import MLP

from ..inputs import Input, Rows
from ..timing import Side
from .plain_networks import PlainNetwork, PlainTrainer
from .quality import of_scores

JUDGED_EPOCHS = 5  # Untimed epochs make up this number, since the first few are noisy.


def adios(data: Input) -> Side:
    return _ours(data, ADIOSClassifier())


def adios_in_float32(data: Input) -> Side:
    return _ours(data, ADIOSClassifier(precision="float32"))


def adios_unjudged(data: Input) -> Side:
    return replace(adios(data), judge=lambda trainer: {})


def mlp(data: Input) -> Side:
    return _ours(data, MLP())


def plain_adios(data: Input) -> Side:
    return _plain(data, ADIOSClassifier())


def plain_mlp(data: Input) -> Side:
    return _plain(data, MLP())


def dense_update(data: Input) -> Side:
    """Sparse rows too, but autograd's dense gradient and PyTorch's fused Adagrad over every weight."""
    return _ours(data, ADIOSClassifier(), by_autograd=True)


def _ours(data: Input, settings: Any, *, by_autograd: bool = False) -> Side:
    rows, network = _start(data, settings)
    precision = choose_precision(settings.precision, torch.device("cpu"))
    shared = {name: getattr(settings, name) for name in ("learning_rate", "l1", "l2")}
    shared["precision"] = precision
    trainer = Trainer(network, rows.X, rows.Y, batch_size=settings.batch_size, **shared)
    if by_autograd:
        trainer.descent = descent = Descent(network, **shared)
        groups = [group | {"fused": True} for group in descent.optimiser.param_groups]
        descent.optimiser = torch.optim.Adagrad(groups, fused=True)
    return _side(trainer, lambda: predict_logits(network, rows.X_val), rows, precision)


def _plain(data: Input, settings: Any) -> Side:
    rows, model = _start(data, settings)
    network, scaling = PlainNetwork(model, dropout=settings.dropout), model.scaling
    trainer = PlainTrainer(network, scaling(_dense(rows.X)), _dense(rows.Y), settings)
    return _side(trainer, lambda: network.eval()(scaling(_dense(rows.X_val))).detach(), rows, "float32")


def _start(data: Input, settings: Any) -> tuple[Rows, Network]:
    """The rows, with a random partition of their labels, and the untrained network."""
    X, Y, X_val, Y_val = data.multilabel()
    n_features, n_labels = X.shape[1], Y.shape[1]
    order = np.random.default_rng(0).permutation(n_labels)
    rows = Rows(X, Y[:, order], X_val, Y_val[:, order])
    layers = flat_layers(n_features, [settings.hidden], n_labels)
    if isinstance(settings, ADIOSClassifier):
        n_g1 = count_g1(settings.g1_size, n_labels)
        widths = {"hidden": settings.hidden, "h0": settings.h0, "g2_hidden": 0}
        layers = adios_layers(n_features, [n_g1, n_labels - n_g1], g1_link=True, g1_norm=False, **widths)
    torch.manual_seed(0)
    network = Network(layers, dropout=settings.dropout)
    network.initialise(rows.X, rows.Y)
    return rows, network


def _side(trainer: Any, logits: Callable[[], torch.Tensor], rows: Rows, precision: str) -> Side:
    epochs = count(1)

    def run() -> int:
        torch.manual_seed(epoch := next(epochs))
        with denormals_flushed():
            trainer.run_epoch()
        return epoch

    def judge(epoch: int) -> dict[str, float]:
        for _ in range(epoch, JUDGED_EPOCHS):
            run()
        return of_scores(rows.Y_val, logits().sigmoid().numpy())

    return Side(run, judge, {"precision": precision})


def _dense(matrix: Matrix) -> torch.Tensor:
    return torch.from_numpy(sparse.csr_array(matrix).toarray())
