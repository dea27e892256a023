"""Longer chains, chosen targets, and labels that are known at prediction."""

import numpy as np
import pytest
import torch
from scipy import sparse

from adios import ADIOSClassifier, mbc_order
from adios.architecture import adios_layers, count_parameters
from adios.common.metrics import macro_f1
from adios.hardware import seeded
from adios.network import Network
from adios.training import revealed
from tests.adios.test_estimator import fit

WELL = {"max_epochs": 20, "dropout": 0.1, "learning_rate": 0.1}


def test_a_chain_is_cut_from_the_one_order_and_learns(problem):
    model = fit(problem, n_groups=3, g1_size=2, threshold="adaptive", **WELL)
    order = mbc_order(problem[1]).tolist()
    assert [group.tolist() for group in model.groups_] == [order[:2], order[2:4], order[4:]]
    assert model.g2_.tolist() == order[2:]
    assert model.thresholds_.weights.shape[1] == 3
    assert macro_f1(problem[3], model.predict(problem[2])) > 0.7


def test_each_group_reads_all_those_before_it_and_known_labels_in_their_place():
    layers = adios_layers(6, [2, 2, 1], hidden=8, h0=0, g1_link=True, g1_norm=False, g2_hidden=0)
    network, x = Network(layers, dropout=0.0).eval(), torch.ones(1, 6)
    assert count_parameters(layers) == sum(p.numel() for p in network.parameters())

    def linear(name, *inputs):
        return torch.tensor([inputs]) @ network.linear[name].weight + network.linear[name].bias

    g1, g2, g3 = network(x, torch.tensor([[1.0, 0, 0, -1, 1]]))
    first, second = g1.sigmoid()[0].tolist(), g2.sigmoid()[0].tolist()
    torch.testing.assert_close(g1, network(x)[0])
    torch.testing.assert_close(g2, linear("G2", 1.0, first[1]))
    torch.testing.assert_close(g3, linear("G3", 1.0, first[1], second[0], 0.0))


@pytest.mark.parametrize(("n_groups", "sizes"), [(2, [5, 2]), (3, [2, 3, 2])])
def test_targets_come_last_and_the_rest_keep_their_order(problem, n_groups, sizes):
    model = fit(problem, targets=[4, 1], n_groups=n_groups, order=[6, 5, 4, 3, 2, 1, 0], **WELL)
    assert np.concatenate(model.groups_).tolist() == [6, 5, 3, 2, 0, 4, 1]
    assert list(map(len, model.groups_)) == sizes
    assert macro_f1(problem[3][:, [4, 1]], model.predict(problem[2])[:, [4, 1]]) > 0.7


@pytest.fixture(scope="module")
def copied():
    """Label 1 is a copy of label 0, and the features say nothing of either."""
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(1500, 3)), np.repeat(random.integers(2, size=(1500, 1)), 2, axis=1)
    settings = {"targets": [1], "reveal": 1.0, "threshold": "fixed", "batch_size": 16, "learning_rate": 0.5}
    model = fit((X[:1000], Y[:1000], X[1000:], Y[1000:]), h0=0, **settings)
    return model, X[1000:], Y[1000:]


def test_a_known_label_decides_its_copy(copied):
    model, X, Y = copied
    known = np.column_stack([Y[:, 0], np.full(len(Y), np.nan)])
    assert (model.predict(X) == Y).mean() < 0.6
    assert (model.predict(X, known=known) == Y).mean() > 0.99
    np.testing.assert_array_equal(model.decision_function(X, known=known)[:, 0], Y[:, 0])


def test_sparse_known_labels_are_present_and_the_rest_unknown(copied):
    model, X, Y = copied
    tags = Y * [1, 0]
    scores = model.decision_function(X, known=sparse.csr_array(tags))
    np.testing.assert_array_equal(scores, model.decision_function(X, known=np.where(tags, 1, np.nan)))
    np.testing.assert_array_equal(scores[Y[:, 0] == 0], model.decision_function(X)[Y[:, 0] == 0])


def test_known_labels_come_back_as_given_whatever_the_cuts(problem):
    model, Y = fit(problem), problem[3]
    np.testing.assert_array_equal(model.predict(problem[2], known=1 - Y), 1 - Y)


def test_training_reveals_only_the_truth_and_in_its_share_of_the_rows():
    with seeded(0, torch.device("cpu")):
        truth = torch.rand(4000, 200).round()
        signs = revealed(truth, 0.3)
    assert torch.equal(signs[signs != 0] > 0, truth[signs != 0] > 0)
    assert signs.any(dim=1).float().mean().item() == pytest.approx(0.3, abs=0.03)


def test_a_saved_chain_takes_known_labels(problem, tmp_path):
    model = fit(problem, n_groups=3, targets=np.array([2]), reveal=0.5, g1_norm=True, g2_hidden=4)
    model.save(tmp_path / "model.npz")
    known = sparse.csr_array(problem[3] * (np.arange(7) % 2))
    np.testing.assert_array_equal(
        ADIOSClassifier.load(tmp_path / "model.npz").decision_function(problem[2], known=known),
        model.decision_function(problem[2], known=known),
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_groups": 1}, "n_groups == 1, must be >= 2"),
        ({"n_groups": 6}, "would leave a group without labels"),
        ({"reveal": 1.5}, "share of the rows"),
        ({"targets": [7]}, "from 0 to 6"),
        ({"targets": [-1]}, "from 0 to 6"),
        ({"targets": ["music"]}, "must list columns"),
        ({"targets": [True] * 7}, "must list columns"),
        ({"targets": []}, "targets must"),
        ({"targets": [1, 1]}, "twice"),
        ({"targets": range(7)}, "leave at least one"),
    ],
)
def test_bad_settings_are_named(problem, settings, message):
    with pytest.raises(ValueError, match=message):
        fit(problem, **settings)


@pytest.mark.parametrize(
    ("known", "message"),
    [(np.ones((3, 2)), r"shape \(3, 2\)"), (np.full((500, 2), 2), "only 0 and 1"), ([["a"]], "1, 0 and NaN")],
)
def test_bad_known_labels_are_named(copied, known, message):
    with pytest.raises(ValueError, match=message):
        copied[0].predict(copied[1], known=known)
