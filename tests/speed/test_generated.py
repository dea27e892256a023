import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.data import store
from scripts.speed import generated


def test_multilabel_rows_have_the_shape_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(generated, "BLOCK_ROWS", 700)
    generated.write_multilabel(tmp_path, rows=5001, features=100, labels=300, cardinality=4.7)
    data = store.load(tmp_path)
    for part, rows in (data.train, 3000), (data.validation, 1000), (data.test, 1001):
        assert (part.X.shape, part.Y.shape, part.X.dtype) == ((rows, 100), (rows, 300), np.float32)
        assert set(part.Y.data) == {1} and part.Y.sum(axis=1).min() >= 1
    assert data.train.Y.nnz / 3000 == pytest.approx(4.7, abs=0.1)
    counts = np.sort(data.train.Y.sum(axis=0))[::-1]
    assert -1.3 < np.polyfit(np.log(np.arange(20, 300)), np.log(counts[20:]), 1)[0] < -0.7

    y, y_val = (part.Y[:, [0]].toarray().ravel() for part in (data.train, data.validation))
    model = LogisticRegression().fit(data.train.X, y)
    assert roc_auc_score(y_val, model.decision_function(data.validation.X)) > 0.75


def test_binary_rows_have_the_shape_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(generated, "BLOCK_ROWS", 700)
    generated.write_binary(tmp_path, labelled=1000, unlabelled=2000, features=1_000_000, per_row=115)
    data = store.load_binary(tmp_path)
    for X, rows in (data.train.X, 1000), (data.test.X, 1000), (data.unlabelled, 2000):
        assert X.shape == (rows, 1_000_000) and set(np.diff(X.indptr)) == {115}
        assert X.has_canonical_format and X.data.all() and 990_000 < X.indices.max() < 1_000_000
    assert data.train.y.mean() == pytest.approx(0.5, abs=0.05)


def test_data_is_generated_once(tmp_path):
    shape = {"rows": 50, "features": 3, "labels": 4, "cardinality": 2}
    list(generated.ensure(str(tmp_path), "multilabel", shape))
    list(generated.ensure(str(tmp_path), "multilabel", shape | {"rows": 100}))
    assert store.load(tmp_path).train.X.shape == (30, 3)
