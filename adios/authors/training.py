"""The training of the authors' `jobman.py`, with what Keras did for it."""

import copy
import math

import numpy as np
import torch
from torch import Tensor, nn

from adios.authors.network import Network, as_tensor, score_batches
from adios.common.arrays import Labels, Matrix
from adios.common.metrics import objective, row_precisions
from adios.common.thresholds import ScoreHistogram, relative_frequencies

Rows = tuple[Matrix, Labels]

KERAS = ("1.0.3", "0.3.1")  # The newest release when the code was published, and in January 2016.
CRITERIA = ("hamming_loss", "quality")

_CLIPPED_BEYOND = math.log(1e7)  # Keras keeps a probability 1e-7 away from 0 and 1.


def train(
    network: Network,
    rows: Rows,
    validation: Rows,
    *,
    keras: str,
    learning_rate: float,
    batch_size: int,
    max_epochs: int,
    patience: int,
    stop_on: str,
) -> tuple[list[float], int]:
    """Leave the network at the epoch that is kept. Return the criterion from epoch 0 on, and that epoch.

    Their callback measures the Hamming loss as an epoch begins, and the checkpoint is saved as it ends. So
    the epoch after the best is kept, and the last epoch is never judged.
    """
    optimiser = _start(network, keras, learning_rate)
    is_theirs = stop_on == "hamming_loss"
    lag, sign = (1, 1) if is_theirs else (0, -1)

    def judged() -> float:
        return _hamming_loss(network, *validation) if is_theirs else _quality(network, *validation, rows[1])

    curve, best_epoch = [judged()], 0
    kept: dict[str, Tensor] = {}
    for epoch in range(1, max_epochs + 1):
        run_epoch(network, optimiser, *rows, batch_size)
        curve.append(judged())
        if not kept or sign * curve[epoch - lag] < sign * curve[best_epoch - lag]:
            kept, best_epoch = copy.deepcopy(network.state_dict()), epoch
        elif epoch - best_epoch >= patience + lag:  # Keras waits for one epoch more than its patience.
            break
    network.load_state_dict(kept)
    network.zero_grad()
    return curve, best_epoch


def run_epoch(network: Network, optimiser: torch.optim.Optimizer, X: Matrix, Y: Labels, size: int) -> None:
    network.train()
    for batch in torch.randperm(X.shape[0]).split(size):
        rows = batch.numpy()
        logits = network(as_tensor(X[rows], network))
        truths = as_tensor(Y[rows], network).split([layer.shape[1] for layer in logits], dim=1)
        optimiser.zero_grad()
        torch.autograd.backward(logits, list(map(_gradient, logits, truths)))
        optimiser.step()


def _gradient(logits: Tensor, truth: Tensor) -> Tensor:
    """Of one output layer's mean cross-entropy. The loss itself is never needed."""
    logits = logits.detach()
    return logits.sigmoid().sub_(truth).mul_(logits.abs().lt_(_CLIPPED_BEYOND)).div_(logits.numel())


def _start(network: Network, keras: str, learning_rate: float) -> torch.optim.Optimizer:
    """Before 1.0.3, Adagrad added 1e-6 under its root, which damps the small gradients of a mean loss."""
    is_fused = network.g1.weight.is_cpu
    if keras == "1.0.3":
        return torch.optim.Adagrad(network.parameters(), learning_rate, eps=1e-8, fused=is_fused)
    for layer in network.modules():
        if isinstance(layer, nn.LayerNorm):
            nn.init.uniform_(layer.weight, -0.05, 0.05)
    return torch.optim.Adagrad(
        network.parameters(), learning_rate, initial_accumulator_value=1e-6, eps=0, fused=is_fused
    )


def _hamming_loss(network: Network, X: Matrix, Y: Labels) -> float:
    """The wrong labels in a row, at a cut of 0.5."""
    wrong = (
        np.count_nonzero((scores > 0.5) != Y[rows].toarray()) for rows, scores in score_batches(network, X)
    )
    return int(sum(wrong)) / X.shape[0]


def _quality(network: Network, X: Matrix, Y: Labels, Y_train: Labels) -> float:
    histogram, precision = ScoreHistogram(Y.shape[1]), 0.0
    for rows, scores in score_batches(network, X):
        histogram.add(Y[rows], scores)
        precision += row_precisions(Y[rows], scores, [5]).sum()
    macro, micro = histogram.f1_by_scaled_cuts(relative_frequencies(Y_train))
    return float(np.max(objective(macro, micro, precision / X.shape[0])))
