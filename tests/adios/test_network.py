import numpy as np
import pytest
import torch
from scipy import sparse

from adios.architecture import adios_layers, count_parameters
from adios.descent import Descent, loss
from adios.g1_size import count_g1
from adios.hardware import denormals_flushed, seeded
from adios.inputs import Rows, Scaling, sparse_product
from adios.network import Network

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def _seeded():
    with seeded(0, CPU):
        yield


def build(**changes):
    shape = {"hidden": 8, "h0": 4, "g1_link": True, "g1_norm": True, "g2_hidden": 0} | changes
    return Network(adios_layers(6, [3, 2], **shape), dropout=0.0)


@pytest.mark.parametrize("changes", [{}, {"h0": 0}, {"g2_hidden": 5}, {"g1_norm": False}, {"g1_link": False}])
def test_g2_sends_gradient_through_g1_only_by_the_link(changes):
    network = build(**changes)
    _, g2 = network(torch.randn(16, 6))
    loss([g2], [torch.rand(16, 2).round()], l1=0).backward()
    gradient = network.linear["G1"].weight.grad
    assert (gradient is not None and bool(gradient.abs().max() > 1e-5)) == changes.get("g1_link", True)
    assert count_parameters(network.layers) == sum(p.numel() for p in network.parameters())


def test_forward_pass_is_figure_1b():
    network, x = build(g1_norm=False), torch.randn(16, 6)

    def linear(name, inputs):
        return inputs @ network.linear[name].weight + network.linear[name].bias

    def hidden(name, inputs):
        active = linear(name, inputs).relu()
        return (active - active.mean(0)) / (active.var(0, correction=0) + 1e-5).sqrt()

    h = hidden("H", x)
    g1 = linear("G1", h)
    torch.testing.assert_close(network(x), [g1, linear("G2", torch.hstack([g1.sigmoid(), hidden("H0", h)]))])


def test_steps_match_equation_3_written_out_under_pytorchs_adagrad():
    ours, plain = build(g1_norm=False), build(g1_norm=False)
    plain.load_state_dict(ours.state_dict())
    ours.double(), plain.double()
    descent = Descent(ours, learning_rate=0.05, l1=0.2, l2=0.03, precision="float32")
    reference = torch.optim.Adagrad(plain.parameters(), lr=0.05)
    for _ in range(4):
        x, y = torch.randn(16, 6).double(), torch.rand(16, 5).round()
        descent.step(x, y, None)

        p = torch.hstack(plain(x)).sigmoid()
        by_row = (-y * p.log() - (1 - y) * (1 - p).log() + 0.2 * p.abs()).sum(dim=1)
        reference.zero_grad()
        (
            by_row.mean() + 0.03 * sum(layer.weight.square().sum() for layer in plain.linear.values())
        ).backward()
        reference.step()
    torch.testing.assert_close(ours.state_dict(), plain.state_dict(), atol=1e-4, rtol=0)


def test_sparse_product_matches_the_dense_one():
    x = sparse.random_array((9, 20), density=0.08, format="csr", dtype=np.float32, rng=0)
    weight, upstream = torch.randn(20, 5, requires_grad=True), torch.randn(9, 5)
    ours, plain = sparse_product(x, weight), torch.from_numpy(x.toarray()) @ weight
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(y, weight, upstream) for y in (ours, plain)))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_rows_are_taken_as_asked(form):
    X = sparse.random_array((10, 6), density=0.3, dtype=np.float32, rng=0).toarray()
    X[4] = 0
    groups = [np.array([7, 4, 0]), np.array([4]), np.array([9, 1])]
    for group, batch in zip(groups, Rows(form(X), CPU).take(groups), strict=True):
        np.testing.assert_array_equal(batch, X[group])


def test_dense_features_are_standardised_and_sparse_ones_keep_their_zeros():
    X = np.random.default_rng(0).normal([1000, 0, 0.1], [5, 1e-4, 0], (50, 3)).astype(np.float32)
    scaling = Scaling(3)
    scaling.fit(X)
    scaled = scaling(torch.from_numpy(X)).numpy()
    np.testing.assert_allclose([scaled.mean(axis=0), scaled.std(axis=0)], [[0, 0, 0], [1, 1, 0]], atol=1e-4)
    X = sparse.csr_array(np.eye(50, 3, dtype=np.float32) * np.float32([4, -2, 0]))
    scaling.fit(X)
    np.testing.assert_array_equal(scaling(X).toarray(), np.sign(X.toarray()))


@pytest.mark.parametrize(
    ("size", "count"), [(0.5, 5), (0.01, 1), (0.99, 9), (1.0, 10), (1, 1), (np.int64(7), 7), (10, 10)]
)
def test_g1_size(size, count):
    assert count_g1(size, 10) == count


def test_denormals_come_back_after_training():
    tiny = np.float32(1e-37)
    with denormals_flushed():
        assert tiny / 1000 == 0
    assert tiny / 1000 > 0
