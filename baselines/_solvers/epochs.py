"""What the rival networks share: Adam in epochs, until the validation rows' quality stops rising."""

import logging
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.utils import check_random_state
from torch import Tensor, nn

from adios.base import Labels, Matrix, MultiLabelEstimator, Scores
from adios.common.arrays import label_counts
from adios.common.metrics import objective, row_precisions
from adios.common.settings import require_count, require_not_negative, require_positive, require_share
from adios.common.soundness import require, require_array, require_indices, require_type
from adios.common.thresholds import ScoreHistogram, relative_frequencies
from adios.hardware import choose_device, denormals_flushed, memory_named, seeded
from adios.inputs import Batch, Rows, Scaling
from adios.training import PATIENT_EPOCHS, PATIENT_STEPS

log = logging.getLogger(__name__)

SCORING_ROWS = 256


class Network(nn.Module):
    """Called with a batch of scaled rows, it gives each label's probability."""

    def backward(self, x: Batch, y: Tensor) -> None:
        """Give each parameter the gradient of this batch's loss."""
        raise NotImplementedError

    def start_at(self, log_odds: Tensor) -> None:
        """Give the labels these intercepts, which rare ones would take many epochs to reach."""
        raise NotImplementedError


@dataclass(kw_only=True, eq=False, repr=False)
class EpochsEstimator(MultiLabelEstimator):
    """A subclass gives the network and its optimiser. A fitted model keeps the weights alone, as arrays.

    Parameters
    ----------
    patience, tol : training ends when so many epochs gain no more than this share of the quality, and the
        best epoch is kept. None is 5 epochs or 80 steps, whichever is longer, as for ADIOS.
    device : where it trains: "auto", "cpu", "cuda", "cuda:N" or "mps". It always predicts on the CPU.
    """

    needs_validation = True
    gives_probabilities = True

    dropout: float
    weight_decay: float
    learning_rate: float = 0.005
    batch_size: int = 128
    max_epochs: int = 100
    patience: int | None = None
    tol: float = 2e-3
    threshold: str = "frequency"
    device: str = "auto"
    random_state: Any = None

    def _network(self, n_features: int, n_labels: int) -> Network:
        raise NotImplementedError

    def _optimiser(self, network: Network) -> torch.optim.Optimizer:
        raise NotImplementedError

    def _learning_rate(self, epochs_done: int) -> float:
        return self.learning_rate

    def _fit_with_validation(self, X: Matrix, Y: Labels, X_val: Matrix, Y_val: Labels) -> None:
        require_count(batch_size=self.batch_size, max_epochs=self.max_epochs)
        if self.patience is not None:
            require_count(patience=self.patience)
        require_positive(learning_rate=self.learning_rate)
        require_not_negative(weight_decay=self.weight_decay, tol=self.tol)
        require_share(dropout=self.dropout)
        device, seed = choose_device(self.device), check_random_state(self.random_state).randint(2**31 - 1)

        self.columns_ = _used_columns(X)
        X, X_val = X[:, self.columns_], X_val[:, self.columns_]
        scaling = Scaling(X.shape[1])
        scaling.fit(X)
        with seeded(seed, device), denormals_flushed(), memory_named(device, "training"):
            network = self._network(X.shape[1], Y.shape[1])
            network.start_at(torch.from_numpy((label_counts(Y) + 0.5) / (Y.shape[0] + 1)).logit())
            curve = self._train(network.to(device), scaling.to(device), X, Y, X_val, Y_val)
        self.scaling_ = scaling.cpu()
        self.fit_details_ = {
            "parameters": sum(parameter.numel() for parameter in network.parameters()),
            "epochs": len(curve),
            "best_epoch": int(np.argmax(curve)) + 1,
            "validation_curve": [round(value, 5) for value in curve],
            "device": device.type,
        }

    def _train(
        self, network: Network, scaling: Scaling, X: Matrix, Y: Labels, X_val: Matrix, Y_val: Labels
    ) -> list[float]:
        """Keep the best epoch's weights, and return the validation rows' quality after each epoch."""
        optimiser, frequencies = self._optimiser(network), relative_frequencies(Y)
        features, labels = scaling.rows(X), Rows(Y, scaling.scale.device)
        starts = range(self.batch_size, X.shape[0], self.batch_size)
        patience = self.patience or max(PATIENT_EPOCHS, math.ceil(PATIENT_STEPS / (len(starts) + 1)))
        curve: list[float] = []
        for epoch in range(1, self.max_epochs + 1):
            for group in optimiser.param_groups:
                group["lr"] = self._learning_rate(epoch - 1)
            batches = np.split(torch.randperm(X.shape[0]).numpy(), starts)
            network.train()
            for x, y in zip(features.take(batches), labels.take(batches), strict=True):
                network.backward(scaling(x), y)
                optimiser.step()
                optimiser.zero_grad()

            quality = quality_of(_score_batches(network, scaling, X_val), Y_val, frequencies)
            log.info("epoch %d of at most %d: validation quality %.4f", epoch, self.max_epochs, quality)
            if quality > max(curve, default=-math.inf):
                state = network.state_dict()
                self.weights_ = {name: tensor.numpy(force=True).copy() for name, tensor in state.items()}
            curve.append(quality)
            if epoch > patience and max(curve) - max(curve[:-patience]) <= self.tol * max(curve):
                break
        return curve

    def _scores(self, X: Matrix) -> Scores:
        network = self._blank_network()
        network.load_state_dict({name: torch.tensor(array) for name, array in self.weights_.items()})
        with denormals_flushed():
            batches = _score_batches(network, self.scaling_, X[:, self.columns_])
            return np.concatenate([scores for _, scores in batches])

    def _check_arrays(self, n_features: int, n_labels: int) -> None:
        require_indices(self.columns_, (None,), n_features)
        require_type(self.scaling_, Scaling)
        for tensor in self.scaling_.shift, self.scaling_.scale:
            require_array(tensor.numpy(), self.columns_.shape, np.float32)
        expected = self._blank_network().state_dict()
        require(self.weights_.keys() == expected.keys(), "its weights are those of other layers")
        for name, tensor in expected.items():
            require_array(self.weights_[name], tuple(tensor.shape), np.float32)

    def _blank_network(self) -> Network:
        with seeded(0, torch.device("cpu")):  # Its first weights must not use up the caller's random numbers.
            return self._network(len(self.columns_), len(self.classes_))


def _used_columns(X: Matrix) -> NDArray[np.intp]:
    """Those that are not always zero, or else the first. Adam would visit the others' weights in vain."""
    used = np.flatnonzero((X != 0).sum(axis=0))
    return used if len(used) else np.arange(1)


def _score_batches(network: Network, scaling: Scaling, X: Matrix) -> Iterator[tuple[NDArray, Scores]]:
    network.eval()
    batches = np.split(np.arange(X.shape[0]), range(SCORING_ROWS, X.shape[0], SCORING_ROWS))
    for rows, x in zip(batches, scaling.rows(X).take(batches), strict=True):
        with torch.no_grad():
            scores = network(scaling(x))
        yield rows, scores.cpu().numpy()


def quality_of(batches: Iterable[tuple[Any, Scores]], Y: Labels, frequencies: NDArray) -> float:
    """The mean of macro-F1, micro-F1 and P@5, under the best cuts that scale with `frequencies`."""
    histogram, precision = ScoreHistogram(Y.shape[1]), 0.0
    for rows, scores in batches:
        if not np.isfinite(scores).all():
            raise ValueError("Training diverged: the network's outputs are not finite. Lower learning_rate.")
        truth = Y[rows]
        histogram.add(truth, scores)
        precision += row_precisions(truth, scores, [5]).sum()
    macro, micro = histogram.f1_by_scaled_cuts(frequencies)
    return float(np.max(objective(macro, micro, precision / Y.shape[0])))
