"""The multi-layer perceptron of Figure 1a."""

import numpy as np
from numpy.typing import NDArray

from adios.architecture import Layer, flat_layers
from adios.base import Labels
from adios.neural import NetworkEstimator


class MLP(NetworkEstimator):
    """One hidden layer, then every label at once: ADIOS with G2 empty, and with the same parameters."""

    citation = (
        "Nam, Kim, Loza Mencía, Gurevych and Fürnkranz. Large-scale multi-label text classification: "
        "revisiting neural networks. ECML PKDD 2014."
    )

    def _design(self, Y: Labels, random: np.random.RandomState) -> tuple[list[Layer], NDArray[np.intp]]:
        return flat_layers(self.n_features_in_, [self.hidden], Y.shape[1]), np.arange(Y.shape[1])
