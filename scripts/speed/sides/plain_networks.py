"""ADIOS and the MLP as PyTorch's tutorials would write them: dense rows, stock layers, float32."""

from typing import Any

import torch
from torch import Tensor, nn

from adios.network import Network


class PlainNetwork(nn.Module):
    """Starts as a copy of `model`, whose output is either Y, or G1 and then G2."""

    def __init__(self, model: Network, *, dropout: float) -> None:
        super().__init__()

        def linear(name: str) -> nn.Linear:
            weight, bias = (model.get_parameter(f"linear.{name}.{part}") for part in ("weight", "bias"))
            layer = nn.Linear(weight.shape[0], weight.shape[1])
            layer.load_state_dict({"weight": weight.T, "bias": bias})
            return layer

        def hidden(name: str) -> nn.Sequential:
            layer = linear(name)
            return nn.Sequential(layer, nn.ReLU(), nn.BatchNorm1d(layer.out_features), nn.Dropout(dropout))

        self.flat = len(model.outputs) == 1
        self.h, self.g1 = hidden("H"), linear(model.outputs[0].name)
        if not self.flat:
            self.h0, self.g2 = hidden("H0"), linear("G2")

    def forward(self, x: Tensor) -> Tensor:
        h = self.h(x)
        g1 = self.g1(h)
        if self.flat:
            return g1
        g2 = self.g2(torch.cat([g1.sigmoid(), self.h0(h)], dim=1))
        return torch.cat([g1, g2], dim=1)


class PlainTrainer:
    """Batches are cut from tensors in memory, which is faster than a DataLoader."""

    def __init__(self, network: PlainNetwork, X: Tensor, Y: Tensor, settings: Any) -> None:
        self.network, self.X, self.Y, self.settings = network, X, Y, settings
        groups = [
            {"params": [p for p in network.parameters() if p.ndim == 2], "weight_decay": 2 * settings.l2},
            {"params": [p for p in network.parameters() if p.ndim == 1]},
        ]
        self.optimiser = torch.optim.Adagrad(groups, lr=settings.learning_rate)

    def run_epoch(self) -> None:
        self.network.train()
        for rows in torch.randperm(len(self.X)).split(self.settings.batch_size):
            if len(rows) == 1:  # Batch normalisation cannot train on it.
                continue
            self.optimiser.zero_grad()
            logits = self.network(self.X[rows])
            loss = nn.functional.binary_cross_entropy_with_logits(logits, self.Y[rows], reduction="sum")
            ((loss + self.settings.l1 * logits.sigmoid().sum()) / len(rows)).backward()
            self.optimiser.step()
