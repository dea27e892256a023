"""A model that a release saved still predicts as it did. The rows of each sample are generated."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import baselines
from adios import ADIOSClassifier
from tests.baselines.methods import installed
from tests.promises.model_samples import FOLDER, command

HERE = Path(__file__).parent


@pytest.mark.parametrize("load", [ADIOSClassifier.load, baselines.load])
def test_format_1(load, tmp_path):
    model = load(HERE / "format-1/model.npz")
    model.save(tmp_path / "again")
    with np.load(HERE / "format-1/predictions.npz") as then:
        for each in model, load(tmp_path / "again"):
            np.testing.assert_allclose(each.decision_function(then["X"]), then["scores"], atol=1e-5)
            np.testing.assert_array_equal(each.predict(then["X"]), then["predicted"])


def test_the_present_format_has_samples():
    assert {"adios", "br", "fastxml", "mlcs", "mlp", "plst"} <= {path.stem for path in FOLDER.glob("*.adios")}


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("models-*/*.adios")), ids=lambda p: f"{p.parent.name}/{p.stem}"
)
def test_a_saved_estimator(path):
    if not installed(path.stem):
        pytest.skip("needs an extra")
    model = baselines.load(path)
    with np.load(path.with_suffix(".npz")) as then:
        np.testing.assert_allclose(model.decision_function(then["X"]), then["scores"], atol=1e-4)
        np.testing.assert_array_equal(model.predict(then["X"]), then["predicted"])


@pytest.mark.parametrize("folder", sorted(HERE.glob("models-*/fit")), ids=lambda path: path.parent.name)
def test_a_model_of_the_command_line(folder, tmp_path):
    pytest.importorskip("gensim")
    command("predict", folder / "model.adios", folder / "rows.csv", "--scores", "--out", tmp_path / "now.csv")
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "now.csv"), pd.read_csv(folder / "scores.csv"), atol=1e-3
    )


def test_a_model_from_before_its_class_took_a_threshold_names_the_rule_that_it_has():
    assert baselines.load(HERE / "models-2/br.adios").get_params()["threshold"] == "adaptive"
