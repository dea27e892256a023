"""C-GMVAE's loss against one that is worked out a row and a label at a time."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit, log_softmax
from scipy.stats import norm

from baselines.c_gmvae import CGMVAE

LATENT = 3
X = np.array([[1, 0, -2, 0], [0, 0, 0, 0], [0, 3, 0, 1], [0.5, 0, 0, 0]], np.float32)
Y = np.array([[1, 0, 0, 1, 1], [0, 0, 0, 1, 0], [0, 0, 0, 0, 0], [1, 0, 1, 0, 0]], np.float32)


class ByHand:
    def __init__(self, network):
        self.weights = {name: value.double().numpy() for name, value in network.state_dict().items()}

    def gaussian(self, summed, encoder):
        for layer in 2, 5, 8:
            weight, bias = (self.weights[f"{encoder}.{layer}.{part}"] for part in ("weight", "bias"))
            summed = weight @ summed.clip(min=0) + bias
        return norm(summed[:LATENT], np.sqrt(np.exp(summed[LATENT:])))

    def posterior(self, x):
        return self.gaussian(x @ self.weights["row_to_encoder"] + self.weights["row_bias"], "row_encoder")

    def logits(self, x, point):
        w = self.weights
        hidden = np.r_[x, point] @ np.r_[w["row_to_decoder"], w["latent_to_decoder"]] + w["decoder_bias"]
        decoded = w["decoder.1.weight"] @ hidden.clip(min=0) + w["decoder.1.bias"]
        decoded = np.maximum(decoded, 0.01 * decoded)
        return w["label_embeddings"] @ decoded / np.linalg.norm(decoded) + w.get("intercepts", 0)

    def loss(self, x, y, noise):
        posterior = self.posterior(x)
        first, second, third = posterior.mean() + posterior.std() * noise
        own = self.weights["label_embeddings"][y == 1] + self.weights["label_bias"]
        prior = [self.gaussian(embedding, "label_encoder") for embedding in own]
        centre = np.mean([part.mean() for part in prior], axis=0) if prior else np.zeros(LATENT)
        logits = [self.logits(x, point) for point in (centre, first, second)]
        cross_entropy = -sum(np.log(np.where(y, expit(each), 1 - expit(each))).sum() for each in logits)
        if not prior:
            return 0.5 * cross_entropy
        contrast = -np.mean([log_softmax(each)[y == 1] for each in logits[:2]])
        divergence = np.log(posterior.pdf(third).prod() / np.mean([part.pdf(third).prod() for part in prior]))
        return 0.5 * cross_entropy + 6 * divergence + contrast


@pytest.mark.parametrize("intercepts", [True, False])
def test_the_loss_and_the_scores(kind, intercepts):
    torch.manual_seed(0)
    network = CGMVAE(hidden=8, embedding=6, latent=LATENT, intercepts=intercepts)._network(4, 5).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    by_hand, x = ByHand(network), torch.from_numpy(X) if kind == "dense" else sparse.csr_array(X)

    torch.manual_seed(1)
    noise = torch.randn(3, len(X), LATENT).numpy()
    torch.manual_seed(1)
    loss = network.loss(x, torch.from_numpy(Y))
    expected = [by_hand.loss(X[row], Y[row], noise[:, row]) for row in range(len(X))]
    assert loss.item() == pytest.approx(np.mean(expected), rel=1e-5)
    loss.backward()
    assert all(parameter.grad.isfinite().all() and parameter.grad.any() for parameter in network.parameters())

    scores = [expit(by_hand.logits(row, by_hand.posterior(row).mean())) for row in X]
    assert_allclose(network(x).detach(), scores, rtol=1e-5)


@pytest.mark.parametrize("of_rows", [-200, 0, 200])
@pytest.mark.parametrize("of_labels", [-200, 0, 200])
def test_no_variance_overflows_the_gradient_or_its_square(of_rows, of_labels):
    torch.manual_seed(0)
    network = CGMVAE(hidden=8, embedding=6, latent=LATENT)._network(4, 5)
    network.row_encoder[-1].bias.detach()[LATENT:] = of_rows
    network.label_encoder[-1].bias.detach()[LATENT:] = of_labels
    network.backward(torch.from_numpy(X), torch.from_numpy(Y))
    assert all(parameter.grad.square().isfinite().all() for parameter in network.parameters())


def test_the_learning_rate_follows_the_authors_scheduler():
    optimiser = torch.optim.SGD([torch.zeros(1)], lr=0.002)
    scheduler = torch.optim.lr_scheduler.CosineAnnealingWarmRestarts(optimiser, 50, T_mult=2, eta_min=2e-4)
    for epochs_done in range(160):
        rate = CGMVAE(learning_rate=0.002)._learning_rate(epochs_done)
        assert rate == pytest.approx(scheduler.get_last_lr()[0])
        optimiser.step()
        scheduler.step()
