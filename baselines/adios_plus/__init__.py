"""Our own method, not the paper's: the mean of several ADIOS networks, each with its own partition."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from adios.base import Labels, Matrix, MultiLabelEstimator, Scores
from baselines._settings import require_count, require_share
from baselines.adios_plus.members import member
from baselines.fastxml import FastXML


@dataclass(kw_only=True, eq=False, repr=False)
class ADIOSPlus(MultiLabelEstimator):
    """The mean probability of `n_networks` networks, mixed with a share `forest` of FastXML's.

    The first network has the MBC partition, and the others random ones. Each drops a share `input_dropout` of
    the features in training, and keeps a running mean of its weights. `structure` "mlp" or "mlp-matched" puts
    those flat networks in ADIOS's place. The other parameters are `ADIOSClassifier`'s.
    """

    needs_validation = True
    gives_probabilities = True
    search_space = {"learning_rate": [0.01, 0.02], "input_dropout": [0.0, 0.15], "dropout": [0.5, 0.65]}
    while_tuning = {"n_networks": 1, "forest": 0.0}  # So that its tuning costs what another network's does.

    n_networks: int = 4
    structure: str = "adios"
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
    max_epochs: int = 80
    patience: int = 3
    threshold: str = "frequency"
    device: str = "auto"
    precision: str = "auto"
    random_state: Any = None

    def _fit_with_validation(self, X: Matrix, Y: Labels, X_val: Matrix, Y_val: Labels) -> None:
        require_count(n_networks=self.n_networks)
        require_share(forest=self.forest, input_dropout=self.input_dropout)
        random = check_random_state(self.random_state)
        forest_seed, *seeds = random.randint(2**31 - 1, size=1 + self.n_networks)
        self.networks_ = [
            member(**self.get_params() | {"random_state": seed, "partition": "random" if number else "mbc"})
            for number, seed in enumerate(seeds)
        ]
        for network in self.networks_:
            network.fit(X, Y, X_val=X_val, Y_val=Y_val)
        if self.forest:
            self.forest_ = FastXML(threshold="fixed", random_state=forest_seed).fit(X, Y)
        details: list[dict[str, Any]] = [network.fit_details_ for network in self.networks_]
        self.fit_details_ = {
            "parameters": sum(each["parameters"] for each in details),
            "epochs_of_members": [each["epochs"] for each in details],
            "device": details[0]["device"],
            "precision": details[0]["precision"],
        }

    def _scores(self, X: Matrix) -> Scores:
        mean = np.mean([network._scores(X) for network in self.networks_], axis=0)
        if not self.forest:
            return mean
        return (1 - self.forest) * mean + self.forest * self.forest_.decision_function(X)
