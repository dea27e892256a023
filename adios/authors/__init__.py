"""The models of github.com/alshedivat/adios, trained as its search trains them. See docs/authors.md.

They share no network or trainer with `ADIOSClassifier`, so that work on its speed leaves their results alone.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from adios.authors.network import Hidden, Network, score_batches
from adios.authors.thresholds import regressed_cuts
from adios.authors.training import CRITERIA, KERAS, train
from adios.common.arrays import Labels, Matrix, Scores
from adios.common.estimator import MultiLabelEstimator
from adios.common.settings import require_count, require_positive
from adios.common.soundness import require_order, require_type
from adios.common.thresholds import Thresholds
from adios.hardware import choose_device, denormals_flushed, memory_named, seeded

_ORDER_SEED = 42  # Of their random order, which is the same in every fit.


def _choices(*units: int) -> list[Hidden]:
    return list(product(units, (0.3, 0.5), (False, True)))


@dataclass(kw_only=True, eq=False, repr=False)
class _AuthorsEstimator(MultiLabelEstimator):
    needs_validation = True
    gives_probabilities = True
    citation = "Cissé, Al-Shedivat and Bengio 2016"

    keras: str = "1.0.3"
    learning_rate: float = 0.01
    batch_size: int = 128
    max_epochs: int = 100
    patience: int = 15
    stop_on: str = "hamming_loss"
    threshold: str = "adaptive"
    device: str = "auto"
    random_state: Any = None

    def _network(self, n_labels: int) -> Network:
        raise NotImplementedError

    def _output_labels(self, Y: Labels) -> NDArray[np.intp]:
        """The column of Y that each output unit predicts."""
        return np.arange(Y.shape[1])

    def _fit_with_validation(self, X: Matrix, Y: Labels, X_val: Matrix, Y_val: Labels) -> None:
        require_count(batch_size=self.batch_size, max_epochs=self.max_epochs, patience=self.patience)
        require_positive(learning_rate=self.learning_rate)
        for name, allowed in ("keras", KERAS), ("stop_on", CRITERIA):
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {getattr(self, name)!r}.")
        device, seed = choose_device(self.device), check_random_state(self.random_state).randint(2**31 - 1)
        order = self.output_labels_ = self._output_labels(Y)
        with seeded(seed, device), denormals_flushed(), memory_named(device, "training"):
            network = self._network(Y.shape[1]).to(device)
            curve, best_epoch = train(
                network,
                (X, Y[:, order]),
                (X_val, Y_val[:, order]),
                keras=self.keras,
                learning_rate=self.learning_rate,
                batch_size=self.batch_size,
                max_epochs=self.max_epochs,
                patience=self.patience,
                stop_on=self.stop_on,
            )
        self.network_ = network.cpu()
        self.fit_details_ = {
            "parameters": sum(parameter.numel() for parameter in network.parameters()),
            "epochs": len(curve) - 1,
            "best_epoch": best_epoch,
            "validation_curve": [round(value, 5) for value in curve],
            "device": device.type,
        }

    def _scores(self, X: Matrix) -> Scores:
        with denormals_flushed():
            scores = np.concatenate([scores for _, scores in score_batches(self.network_, X)])
        return scores.take(np.argsort(self.output_labels_), axis=1)

    def _check_arrays(self, n_features: int, n_labels: int) -> None:
        require_order(self.output_labels_, n_labels)
        require_type(self.network_, Network)

    def _threshold_layers(self) -> NDArray[np.integer]:
        return (np.argsort(self.output_labels_) >= self.network_.g1.out_features).astype(np.intp)

    def _fit_rule(
        self, rule: str, train: tuple[Matrix, Labels], validation: tuple[Matrix, Labels] | None
    ) -> Thresholds:
        if rule != "adaptive":
            return super()._fit_rule(rule, train, validation)
        if validation is None:
            raise ValueError("The authors' thresholds are chosen on validation rows: pass X_val and Y_val.")
        return regressed_cuts(self._score_batches, train, validation, self._threshold_layers())


@dataclass(kw_only=True, eq=False, repr=False)
class AuthorsMLP(_AuthorsEstimator):
    """The authors' MLP. Its grid is their 73 configurations.

    Parameters
    ----------
    layers : the hidden layers, each as (units, dropout, whether its rows are normalised).
    keras : the release whose Adagrad, and whose start for the normalisation's gains, are followed.
    stop_on : "hamming_loss", as they do, or "quality", as our contest does.
    threshold : "adaptive" is their regression.
    """

    search_space: ClassVar[dict[str, list[Any]]] = {
        "layers": [layers for depth in range(3) for layers in product(_choices(512, 1024), repeat=depth)]
    }

    layers: tuple[Hidden, ...] = ((1024, 0.5, True),)

    def _network(self, n_labels: int) -> Network:
        return Network(self.n_features_in_, self.layers, n_labels)


@dataclass(kw_only=True, eq=False, repr=False)
class AuthorsADIOS(_AuthorsEstimator):
    """The authors' ADIOS. Its grid is their 200 configurations, each with three sizes of G1.

    Parameters
    ----------
    hidden : the layer before G1, as (units, dropout, whether its rows are normalised).
    h0 : the layer beside G1, or None.
    h1 : the layer before G2, or None.
    g1_norm : whether G1's probabilities are normalised before they are read.
    g1_quarters : G1 holds so many quarters of the labels, each rounded down.
    partition : "mbc" cuts `order`, or Algorithm 1's order if that is None. "random" cuts their fixed shuffle.

    The others are those of `AuthorsMLP`.
    """

    search_space: ClassVar[dict[str, list[Any]]] = {
        "hidden": _choices(1024),
        "h0": [None, *_choices(512)],
        "h1": [None, *_choices(1024)],
        "g1_norm": [False, True],
        "g1_quarters": [1, 2, 3],
    }

    hidden: Hidden = (1024, 0.5, True)
    h0: Hidden | None = (512, 0.5, True)
    h1: Hidden | None = None
    g1_norm: bool = False
    g1_quarters: int = 2
    partition: str = "mbc"
    order: Any = None

    def _network(self, n_labels: int) -> Network:
        if self.g1_quarters not in (1, 2, 3):
            raise ValueError(f"g1_quarters must be 1, 2 or 3, not {self.g1_quarters!r}.")
        if n_labels < 4:
            raise ValueError(f"G1 holds quarters of the labels, so there must be at least 4, not {n_labels}.")
        n_g1 = self.g1_quarters * (n_labels // 4)
        after_g1: dict[str, Any] = {"h0": self.h0, "h1": self.h1, "g1_norm": self.g1_norm}
        return Network(self.n_features_in_, [self.hidden], n_g1, n_labels - n_g1, **after_g1)

    def _output_labels(self, Y: Labels) -> NDArray[np.intp]:
        if self.partition == "random":
            return np.random.RandomState(_ORDER_SEED).permutation(Y.shape[1])
        if self.partition != "mbc":
            raise ValueError(f"partition must be mbc or random, not {self.partition!r}.")
        if self.order is None:
            from adios.partition import mbc_order  # Only here, so that a fit to a given order outlives it.

            return mbc_order(Y)
        if sorted(self.order) != list(range(Y.shape[1])):
            raise ValueError(f"order must name each of the {Y.shape[1]} columns of Y once.")
        return np.array(self.order, dtype=np.intp)
