"""A ratio means something only if the peer computes what we do."""

import pkgutil

import numpy as np
import pytest
import torch
from scipy import sparse

from adios import ADIOSClassifier
from baselines import MLP
from benchmarks.data import read
from kernel_features import RankBoost
from scripts.speed.comparisons import COMPARISONS
from scripts.speed.generated import write_multilabel
from scripts.speed.inputs import Input
from scripts.speed.sides import boosting, cuts, decoding, epoch, linear, reading


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    write_multilabel(folder, rows=600, features=60, labels=70, cardinality=8)
    return Input(folder)


def quality(side):
    return side.judge(side.run())


@pytest.mark.parametrize("name", COMPARISONS)
def test_every_side_exists(name):
    comparison = COMPARISONS[name]
    for peer in comparison.peers:
        if peer.needs:
            pytest.importorskip(peer.needs)
        assert callable(pkgutil.resolve_name(peer.side)) and callable(pkgutil.resolve_name(comparison.side))


@pytest.mark.parametrize("model", [ADIOSClassifier(h0=8), MLP()], ids=["adios", "mlp"])
def test_without_dropout_the_plain_network_learns_the_same_function(data, model, monkeypatch):
    model.set_params(hidden=16, dropout=0.0, l1=0.1, l2=0.01, precision="float32")
    monkeypatch.setattr(epoch, "of_scores", lambda Y, scores: scores)
    with torch.random.fork_rng([]):
        ours, plain = (quality(side(data, model)) for side in (epoch._ours, epoch._plain))
    np.testing.assert_allclose(ours, plain, atol=1e-4)


def test_sorting_finds_the_same_thresholds(data):
    ours, theirs = cuts.ours(data).run(), cuts.sorting(data).run()
    np.testing.assert_array_equal(ours.cuts, theirs.cuts)
    np.testing.assert_array_equal(ours.weights, theirs.weights)


def test_plain_boosting_gives_the_same_scores():
    random = np.random.default_rng(0)
    X = sparse.csr_array(random.random((1000, 30)) < np.linspace(0, 0.4, 30), dtype=np.float32)
    y = (X @ random.normal(size=30) + random.normal(size=1000) > 0).astype(int)
    ours = RankBoost(n_rounds=60, smoothing=0.01).fit(X, y).decision_function(X)
    np.testing.assert_allclose(X @ boosting.boost(X, y, n_rounds=60, smoothing=0.01), ours, atol=1e-5)


def test_both_lassos_reach_one_objective(data):
    ours, theirs = quality(decoding.ours(data)), quality(decoding.lasso(data))
    assert ours["objective"] == pytest.approx(theirs["objective"], rel=1e-3)


def test_one_vs_rest_fits_the_same_weights(data):
    ours, (_, theirs) = linear.ours(data).run(), linear.one_vs_rest(data).run()
    weights = np.column_stack([model.coef_[0] for model in theirs.estimators_])
    # LIBLINEAR also penalises the intercept, which shows on so few rows.
    assert np.linalg.norm(weights - ours.weights_) < 0.1 * np.linalg.norm(weights)


def test_napkinxc_gets_the_same_rows_and_penalty(data, monkeypatch):
    napkin = pytest.importorskip("scripts.speed.sides.napkin", exc_type=ImportError)
    # Both of these run LIBLINEAR, though napkinXC then drops its smallest weights.
    for module in linear, napkin:
        monkeypatch.setattr(module, "of_scores", lambda Y, scores: scores)
    liblinear = quality(linear.one_vs_rest(data))
    np.testing.assert_allclose(quality(napkin.br(data)), liblinear, atol=0.04)
    tree = quality(napkin.plt(data))
    assert tree.all() and np.corrcoef(tree.ravel(), liblinear.ravel())[0, 1] > 0.9


def test_both_readers_give_the_same_matrices(tmp_path):
    pytest.importorskip("arff")
    path, labels = tmp_path / "rows.arff", tmp_path / "rows.xml"
    header = "@relation r\n@attribute a numeric\n@attribute x {0,1}\n@attribute b {0,1}\n@attribute y {0,1}\n"
    path.write_text(header + "@data\n{0 2.5,1 1}\n{2 1}\n{0 -1,2 1,3 1}\n")
    labels.write_text('<labels><label name="x"/><label name="y"/></labels>')
    ours, (X, Y) = read(path, labels), reading.read_with_liac(path, labels)
    assert X.toarray().tolist() == sparse.csr_array(ours.X).toarray().tolist() == [[2.5, 0], [0, 1], [-1, 1]]
    assert Y.toarray().tolist() == ours.Y.toarray().tolist() == [[1, 0], [0, 0], [0, 1]]
