"""A model that a release saved still predicts as it did. The rows of each sample are generated."""

from pathlib import Path

import numpy as np
import pytest

import baselines
from adios import ADIOSClassifier

HERE = Path(__file__).parent


@pytest.mark.parametrize("load", [ADIOSClassifier.load, baselines.load])
def test_format_1(load, tmp_path):
    model = load(HERE / "format-1/model.npz")
    model.save(tmp_path / "again")
    with np.load(HERE / "format-1/predictions.npz") as then:
        for each in model, load(tmp_path / "again"):
            np.testing.assert_allclose(each.decision_function(then["X"]), then["scores"], atol=1e-5)
            np.testing.assert_array_equal(each.predict(then["X"]), then["predicted"])
