import sys
import tempfile

import numpy as np
import pytest

from baselines.label_tree import LabelTree
from tests.baselines.methods import learnable, small_estimator


def test_no_model_folder_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    X, Y = learnable()
    assert small_estimator("label_tree").fit(X, Y).predict(X).any()
    assert not list(tmp_path.iterdir())


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "napkinxc.models", None)
    with pytest.raises(ImportError, match="peers"):
        LabelTree().fit(*learnable())


def test_equal_rows_with_other_labels_get_even_chances():
    """The node between them has no weight, which napkinXC cannot store."""
    X, Y = np.ones((2, 1)), np.eye(2)
    model = small_estimator("label_tree").set_params(threshold="fixed").fit(X, Y)
    np.testing.assert_allclose(model.decision_function(X), 0.5, atol=0.01)
