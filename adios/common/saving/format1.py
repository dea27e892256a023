"""Format 1, which held an `ADIOSClassifier` as its parameters, its network's weights and its thresholds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from adios.common.saving.classes import AllowList
from adios.common.thresholds import Thresholds

CLASSES = "adios.estimator:ADIOSClassifier", "adios.architecture:Layer", "adios.network:Network"


def restore(cls: type, header: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> Any:
    def under(prefix: str) -> dict[str, Any]:
        return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}

    # By name, as in later formats, since these classes stand on this package.
    ADIOSClassifier, Layer, Network = map(AllowList().find, CLASSES)
    model = (cls if issubclass(cls, ADIOSClassifier) else ADIOSClassifier)(**header["parameters"])
    model.fit_details_ = header["fit_details"]
    layers = [Layer(**layer) for layer in header["fit_details"]["layers"]]
    with torch.random.fork_rng([]):  # the initial weights are drawn only to be replaced
        model.network_ = Network(layers, dropout=model.dropout)
    model.network_.load_state_dict(
        {name: torch.from_numpy(array) for name, array in under("network/").items()}
    )
    model.network_.scaling.keeps_zeros = header["keeps_zeros"]
    model.output_labels_ = arrays["output_labels"]
    model.classes_, model.n_features_in_ = np.arange(len(model.output_labels_)), layers[0].width
    if header["feature_names"] is not None:
        model.feature_names_in_ = np.array(header["feature_names"], dtype=object)
    model.thresholds_ = Thresholds(**under("thresholds/"), chosen=header["threshold_choices"])
    model._check_loaded()
    return model
