"""C-GMVAE, as github.com/JunwenBai/c-gmvae trains it."""

import math
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from adios.authors.network import Dropout
from adios.common.settings import require_count, require_not_negative
from adios.inputs import Batch, sparse_product
from baselines._solvers.epochs import EpochsEstimator, Network

CROSS_ENTROPY_WEIGHT = 0.5
FIRST_CYCLE, LOWEST_RATE = 50, 0.1  # In epochs, and as a share of the first rate.
# The authors have no such bound. Nothing holds a component that explains no draw, so on many labels its
# log-variance drifts until float32 overflows.
WIDEST_LOG_VARIANCE = 20


@dataclass(kw_only=True, eq=False, repr=False)
class CGMVAE(EpochsEstimator):
    """A variational autoencoder whose prior for a row is a mixture of one Gaussian for each of its labels.

    A row and a latent point are decoded to a direction, and a label's logit is its embedding's length along
    that. A contrastive loss turns the direction towards the row's own labels.

    The defaults are quicker than the authors' script, which has `embedding=2048, intercepts=False,
    learning_rate=0.002, patience=90`. Under any settings, features are scaled as for ADIOS, and the epoch is
    chosen by quality, where they choose it by macro-F1. Tuning's trials are half as wide as its winner.

    Parameters
    ----------
    hidden : the width of the wider hidden layers. The others have half of it.
    embedding, latent : the dimensions of a label's embedding, and of the latent space.
    intercepts : whether each label has one, which starts at its log-odds. Without them, as the authors have
        it, training on many labels spends tens of epochs on learning which are rare.
    kl_weight : the weight in the loss of a row's divergence from its prior.

    The others are those of `EpochsEstimator`.
    """

    citation = (
        "Bai, Kong and Gomes. Gaussian mixture variational autoencoder with contrastive learning for "
        "multi-label classification. ICML 2022."
    )
    search_space = {
        "dropout": [0.3, 0.5, 0.7],
        "learning_rate": [0.002, 0.005, 0.01],
        "weight_decay": [0.0, 1e-5, 1e-4],
        "kl_weight": [0.1, 1.0, 6.0],
    }
    while_tuning = {"hidden": 256, "embedding": 256}

    hidden: int = 512
    embedding: int = 512
    latent: int = 64
    intercepts: bool = True
    kl_weight: float = 6.0
    dropout: float = 0.5
    weight_decay: float = 1e-5
    max_epochs: int = 90

    def _network(self, n_features: int, n_labels: int) -> Network:
        require_count(2, hidden=self.hidden)
        require_count(embedding=self.embedding, latent=self.latent)
        require_not_negative(kl_weight=self.kl_weight)
        if self.intercepts not in (True, False):
            raise ValueError(f"intercepts must be True or False, not {self.intercepts!r}.")
        widths = self.hidden, self.embedding, self.latent
        return Autoencoder(
            n_features,
            n_labels,
            *widths,
            intercepts=self.intercepts,
            dropout=self.dropout,
            kl_weight=self.kl_weight,
        )

    def _optimiser(self, network: Network) -> torch.optim.Optimizer:
        return torch.optim.Adam(network.parameters(), weight_decay=self.weight_decay, fused=True)

    def _learning_rate(self, epochs_done: int) -> float:
        """It falls along a cosine, and starts again with a cycle twice as long."""
        cycle = FIRST_CYCLE
        while epochs_done >= cycle:
            epochs_done, cycle = epochs_done - cycle, 2 * cycle
        height = (1 + math.cos(math.pi * epochs_done / cycle)) / 2
        return self.learning_rate * (LOWEST_RATE + (1 - LOWEST_RATE) * height)


class Autoencoder(Network):
    """Its two encoders, of rows and of labels, each give a mean and a log-variance side by side."""

    def __init__(
        self,
        n_features: int,
        n_labels: int,
        hidden: int,
        embedding: int,
        latent: int,
        *,
        intercepts: bool,
        dropout: float,
        kl_weight: float,
    ) -> None:
        super().__init__()
        self.kl_weight, narrow = kl_weight, hidden // 2
        self.row_to_encoder = _uniform(n_features, narrow, fan_in=n_features)
        self.row_bias = _uniform(narrow, fan_in=n_features)
        self.row_encoder = _encoder([narrow, hidden, narrow, 2 * latent], dropout)
        self.label_embeddings = _uniform(n_labels, embedding, fan_in=n_labels)
        self.label_bias = _uniform(embedding, fan_in=n_labels)
        self.label_encoder = _encoder([embedding, hidden, narrow, 2 * latent], dropout)
        # The decoder's first layer is in two parts, so that a row's share serves all of its latent points.
        self.row_to_decoder = _uniform(n_features, hidden, fan_in=n_features + latent)
        self.latent_to_decoder = _uniform(latent, hidden, fan_in=n_features + latent)
        self.decoder_bias = _uniform(hidden, fan_in=n_features + latent)
        self.decoder = nn.Sequential(nn.ReLU(), nn.Linear(hidden, embedding), nn.LeakyReLU())
        self.intercepts = nn.Parameter(torch.zeros(n_labels)) if intercepts else None

    def forward(self, x: Batch) -> Tensor:
        mean, _ = self._posterior(x)
        return self._logits(x, mean).sigmoid()

    def start_at(self, log_odds: Tensor) -> None:
        if self.intercepts is not None:
            self.intercepts.detach().copy_(log_odds)

    def backward(self, x: Batch, y: Tensor) -> None:
        self.loss(x, y).backward()

    def loss(self, x: Batch, y: Tensor) -> Tensor:
        """Three points are decoded: the prior's mean and two draws. A third draw estimates the divergence.

        A row without labels has no prior and nothing to contrast, so only its cross-entropy counts.
        """
        mean, log_variance = self._posterior(x)
        draws = mean + torch.randn(3, *mean.shape, device=y.device) * (log_variance / 2).exp()

        # Labels that no row of the batch has are in no prior, so they are not encoded.
        present = y.any(dim=0).nonzero().flatten()
        embedded = self.label_embeddings.index_select(0, present) + self.label_bias
        components = self.label_encoder(embedded)
        counts = y.sum(dim=1).clamp(min=1)
        prior_mean = y[:, present] @ _gaussians(components)[0] / counts[:, None]

        logits = self._logits(x, torch.stack([prior_mean, draws[0], draws[1]]))
        true_logits = (logits * y).sum(dim=2)
        cross_entropy = (functional.softplus(logits).sum(dim=2) - true_logits).sum(dim=0)
        contrast = (logits[:2].logsumexp(dim=2) - true_logits[:2] / counts).mean(dim=0)
        log_prior = _log_sum_of_densities(draws[2], components, y[:, present]) - counts.log()
        divergence = _log_density(draws[2], mean, log_variance) - log_prior
        of_labelled = torch.where(y.any(dim=1), contrast + self.kl_weight * divergence, 0)
        return (CROSS_ENTROPY_WEIGHT * cross_entropy + of_labelled).mean()

    def _posterior(self, x: Batch) -> tuple[Tensor, Tensor]:
        return _gaussians(self.row_encoder(_product(x, self.row_to_encoder) + self.row_bias))

    def _logits(self, x: Batch, points: Tensor) -> Tensor:
        summed = _product(x, self.row_to_decoder) + self.decoder_bias + points @ self.latent_to_decoder
        embedded = functional.normalize(self.decoder(summed), dim=-1)
        return functional.linear(embedded, self.label_embeddings, self.intercepts)


def _gaussians(encoded: Tensor) -> tuple[Tensor, Tensor]:
    mean, log_variance = encoded.chunk(2, dim=1)
    return mean, log_variance.clamp(-WIDEST_LOG_VARIANCE, WIDEST_LOG_VARIANCE)


def _log_sum_of_densities(points: Tensor, components: Tensor, belongs: Tensor) -> Tensor:
    """For each point, over the components that its row of `belongs` marks. No other pair is worked out."""
    rows, columns = belongs.nonzero(as_tuple=True)
    # On a GPU, index_select adds up a repeated index's gradients in any order, so no seed would repeat a fit.
    mean, log_variance = _gaussians(functional.embedding(columns, components))
    densities = _log_density(functional.embedding(rows, points), mean, log_variance)
    table = torch.full_like(belongs, torch.finfo(belongs.dtype).min)
    return table.index_put((rows, columns), densities).logsumexp(dim=1)


def _log_density(points: Tensor, mean: Tensor, log_variance: Tensor) -> Tensor:
    """Without its constant, which cancels in the divergence."""
    return -(log_variance + (points - mean).square() * (-log_variance).exp()).sum(dim=1) / 2


def _encoder(widths: list[int], dropout: float) -> nn.Sequential:
    layers = nn.Sequential()
    for n_inputs, n_outputs in pairwise(widths):
        layers.extend([nn.ReLU(), Dropout(dropout), nn.Linear(n_inputs, n_outputs)])
    return layers


def _uniform(*shape: int, fan_in: int) -> nn.Parameter:
    """As `nn.Linear` starts."""
    return nn.Parameter(torch.empty(shape).uniform_(-(fan_in**-0.5), fan_in**-0.5))


def _product(x: Batch, weights: Tensor) -> Tensor:
    return x @ weights if isinstance(x, Tensor) else sparse_product(x, weights)
