"""The networks that the authors' `assemble.py` builds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from adios.common.arrays import Matrix, Scores, batches
from adios.common.settings import require_count, require_share

Hidden = tuple[int, float, bool]  # Its units, its dropout, and whether its rows are normalised.


class Network(nn.Module):
    """X → trunk → G1. With a G2, that reads G1's probabilities and H0, through H1."""

    def __init__(
        self,
        n_features: int,
        trunk: Sequence[Hidden],
        n_g1: int,
        n_g2: int = 0,
        *,
        h0: Hidden | None = None,
        h1: Hidden | None = None,
        g1_norm: bool = False,
    ) -> None:
        super().__init__()
        self.trunk, width = _stack(n_features, trunk)
        self.g1 = _dense(width, n_g1)
        self.g1_norm = _normalisation(n_g1) if g1_norm else nn.Identity()
        self.h0, n_h0 = _stack(width, [h0]) if h0 else (nn.Sequential(), 0)
        self.h1, width = _stack(n_g1 + n_h0, [h1] if h1 else [])
        self.g2 = _dense(width, n_g2) if n_g2 else None

    def forward(self, X: Tensor) -> list[Tensor]:
        """The logits of each output layer."""
        hidden = self.trunk(X)
        g1 = self.g1(hidden)
        if self.g2 is None:
            return [g1]
        read = self.g1_norm(g1.sigmoid())
        if len(self.h0):
            read = torch.cat([read, self.h0(hidden)], dim=1)
        return [g1, self.g2(self.h1(read))]


class Dropout(nn.Dropout):
    """PyTorch's own draws its mask four times as slowly on a CPU."""

    def forward(self, values: Tensor) -> Tensor:
        return values * torch.rand_like(values).ge_(self.p).div_(1 - self.p) if self.training else values


def score_batches(network: Network, X: Matrix) -> Iterator[tuple[slice, Scores]]:
    """The output layers' probabilities, side by side."""
    network.eval()
    for rows in batches(X.shape[0], X.shape[1]):
        with torch.no_grad():
            logits = torch.cat(network(as_tensor(X[rows], network)), dim=1)
        yield rows, logits.sigmoid_().cpu().numpy()


def as_tensor(rows: Any, network: Network) -> Tensor:
    values = rows.toarray() if sparse.issparse(rows) else np.require(rows, requirements="W")
    return torch.from_numpy(values).to(network.g1.weight.device)


def _stack(width: int, layers: Sequence[Hidden]) -> tuple[nn.Sequential, int]:
    """With the width of its output."""
    stack = nn.Sequential()
    for layer in layers:
        if not isinstance(layer, tuple | list) or len(layer) != 3:
            raise ValueError(f"A hidden layer is (units, dropout, whether it is normalised), not {layer!r}.")
        units, dropout, is_normalised = layer
        require_count(units=units)
        require_share(dropout=dropout)
        stack.extend([_dense(width, units), nn.ReLU()])
        if is_normalised:
            stack.append(_normalisation(units))
        stack.append(Dropout(dropout))
        width = units
    return stack, width


def _dense(n_inputs: int, n_units: int) -> nn.Linear:
    layer = nn.Linear(n_inputs, n_units)
    nn.init.xavier_uniform_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def _normalisation(width: int) -> nn.LayerNorm:
    """Keras's batch normalisation in `mode: 1`. It adds 1e-6 to a row's deviation, not to its variance."""
    return nn.LayerNorm(width, eps=1e-12)
