"""A control, not in the paper: does ADIOS gain from its labels' structure, or only from its size?"""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from adios.architecture import Layer, count_parameters, flat_layers
from adios.base import Labels
from adios.g1_size import count_g1
from adios.neural import ShapedAsADIOS


class MatchedMLP(ShapedAsADIOS):
    """A flat network with the depth and parameter count of the `ADIOSClassifier` of the same settings.

    It keeps H. The hidden layers after H share the width that brings the count nearest to ADIOS's.
    """

    def _design(self, Y: Labels, random: np.random.RandomState) -> tuple[list[Layer], NDArray[np.intp]]:
        n_features, n_labels = self.n_features_in_, Y.shape[1]
        n_g1 = count_g1(self.g1_size, n_labels)
        adios = self._adios_layers([n_g1, n_labels - n_g1])
        depths = {"X": 0}
        for layer in adios[1:]:
            depths[layer.name] = 1 + max(depths[name] for name in layer.inputs)
        n_after_h, target = max(depths.values()) - 2, count_parameters(adios)

        def flat(width: int) -> list[Layer]:
            return flat_layers(n_features, [self.hidden] + [width] * n_after_h, n_labels)

        def excess(width: int) -> int:
            return count_parameters(flat(width)) - target

        enough = bisect_left(range(target), 0, lo=2, key=excess)
        return flat(min(enough - 1, enough, key=lambda width: abs(excess(width)))), np.arange(n_labels)
