"""Equation 3 and a step of Adagrad on it, in stock PyTorch. A GPU trains with this."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from adios.inputs import Batch
from adios.network import Network


def loss(logits: Sequence[Tensor], truths: Sequence[Tensor], l1: float) -> Tensor:
    """Equation 3, averaged over rows: each output layer's cross-entropy and the L1 norm of its activations.

    The rest of Ω is `l2` times the squared weights, whose gradient Adagrad adds itself.
    """
    terms = [
        binary_cross_entropy_with_logits(layer, truth, reduction="sum")
        for layer, truth in zip(logits, truths, strict=True)
    ]
    if l1:
        terms += [l1 * layer.sigmoid().sum() for layer in logits]
    return torch.stack(terms).sum() / len(logits[0])


class Descent:
    def __init__(
        self, network: Network, *, learning_rate: float, l1: float, l2: float, precision: str
    ) -> None:
        self.network, self.l1, self.precision = network, l1, precision
        groups: list[dict] = [  # only weight matrices are penalised
            {"params": [p for p in network.parameters() if p.ndim == 2], "weight_decay": 2 * l2},
            {"params": [p for p in network.parameters() if p.ndim == 1]},
        ]
        self.optimiser = torch.optim.Adagrad(groups, lr=learning_rate)

    def step(self, x: Batch, y: Tensor, known: Tensor | None) -> None:
        with torch.autocast(y.device.type, torch.bfloat16, enabled=self.precision == "bfloat16"):
            logits = self.network(x, known)
        loss(logits, self.network.split(y), self.l1).backward()
        self.optimiser.step()
        self.optimiser.zero_grad()

    def settle(self) -> None:
        """Make the network's weights current. Here they always are."""
