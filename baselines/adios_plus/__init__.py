"""Our own method, not the paper's: a mixture of ADIOS networks, kernel ridge regression and a forest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from adios.base import Labels, Matrix, MultiLabelEstimator, Scores
from adios.common.settings import require_count, require_share
from adios.common.soundness import require, require_type
from baselines.adios_plus.kernel_ridge import MOST_ROWS, KernelRidge
from baselines.adios_plus.members import member
from baselines.fastxml import FastXML


@dataclass(kw_only=True, eq=False, repr=False)
class ADIOSPlus(MultiLabelEstimator):
    """The mean probability of `n_networks` networks, mixed with two other models' scores.

    First kernel ridge regression takes a share `ridge`, unless there are over 20,000 training rows. Then
    FastXML takes a share `forest` of the whole.

    The first network has the MBC partition, and the others random ones. Each drops a share `input_dropout` of
    the features in training, and keeps a running mean of its weights. `structure` "mlp" or "mlp-matched" puts
    those flat networks in ADIOS's place. The other parameters are `ADIOSClassifier`'s.
    """

    needs_validation = True
    gives_probabilities = True
    search_space = {
        "input_dropout": [0.0, 0.15, 0.3],
        "dropout": [0.2, 0.5, 0.7],
        "learning_rate": [0.02, 0.01],
    }
    # So that its tuning costs what another network's does.
    while_tuning = {"n_networks": 1, "ridge": 0.0, "forest": 0.0}

    n_networks: int = 2
    structure: str = "adios"
    ridge: float = 0.5
    forest: float = 0.2
    order: Any = None
    hidden: int = 1024
    h0: int = 512
    reveal: float = 0.5
    dropout: float = 0.5
    input_dropout: float = 0.15
    learning_rate: float = 0.02
    l2: float = 1e-4
    batch_size: int = 256
    max_epochs: int = 100
    patience: int | None = None
    threshold: str = "frequency"
    device: str = "auto"
    precision: str = "auto"
    random_state: Any = None

    def _fit_with_validation(self, X: Matrix, Y: Labels, X_val: Matrix, Y_val: Labels) -> None:
        require_count(n_networks=self.n_networks)
        require_share(ridge=self.ridge, forest=self.forest, input_dropout=self.input_dropout)
        random = check_random_state(self.random_state)
        forest_seed, *seeds = random.randint(2**31 - 1, size=1 + self.n_networks)
        self.networks_ = [
            member(**self.get_params() | {"random_state": seed, "partition": "random" if number else "mbc"})
            for number, seed in enumerate(seeds)
        ]
        for network in self.networks_:
            network.fit(X, Y, X_val=X_val, Y_val=Y_val)
        self.ridge_ = KernelRidge(X, Y) if self.ridge and X.shape[0] <= MOST_ROWS else None
        if self.forest:
            self.forest_ = FastXML(threshold="fixed", random_state=forest_seed).fit(X, Y)
        details: list[dict[str, Any]] = [network.fit_details_ for network in self.networks_]
        self.fit_details_ = {
            "parameters": sum(each["parameters"] for each in details),
            "epochs_of_members": [each["epochs"] for each in details],
            "has_ridge": self.ridge_ is not None,
            "device": details[0]["device"],
            "precision": details[0]["precision"],
        }

    def _scores(self, X: Matrix) -> Scores:
        mean = np.mean([network._scores(X) for network in self.networks_], axis=0)
        if self.ridge_:
            mean = (1 - self.ridge) * mean + self.ridge * self.ridge_.scores(X)
        if not self.forest:
            return mean
        return (1 - self.forest) * mean + self.forest * self.forest_.decision_function(X)

    def _check_arrays(self, n_features: int, n_labels: int) -> None:
        require_share(ridge=self.ridge, forest=self.forest)
        require(len(self.networks_) > 0, "it has no networks")
        members: list[MultiLabelEstimator] = [*self.networks_]
        if self.forest:
            members.append(self.forest_)
        for each in members:  # Each that is fitted has checked its own arrays.
            require_type(each, MultiLabelEstimator)
            check_is_fitted(each)
            sizes = each.n_features_in_, len(each.classes_)
            require(sizes == (n_features, n_labels), "a member has other features or labels")
        if self.ridge_:
            require_type(self.ridge_, KernelRidge)
            self.ridge_.check(n_features, n_labels)
