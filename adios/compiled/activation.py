"""ReLU, batch normalisation and dropout as one operation, forwards and backwards."""

import numpy as np
from numpy.typing import NDArray
from torch import nn

from adios.compiled import kernel

LEVELS = 2**16  # Drawing the mask is most of dropout's cost, so each random number is cut in four.


class Activation:
    """One batch's pass through `norm`, whose running statistics it updates."""

    def __init__(
        self, sums: NDArray[np.float32], norm: nn.BatchNorm1d, dropout: float, bits: np.random.BitGenerator
    ) -> None:
        draws = bits.random_raw((sums.size + 3) // 4).view(np.uint16)[: sums.size].reshape(sums.shape)
        self.sums, self.kept, self.boost = sums, draws >= int(LEVELS * dropout), np.float32(1 / (1 - dropout))
        self.mean, variance = _moments(sums)
        self.inverse_spread = 1 / np.sqrt(variance + norm.eps)
        self.gain = norm.weight.detach().numpy() * self.inverse_spread
        shift = norm.bias.detach().numpy()
        self.output = _forward(sums, self.mean, self.gain * self.boost, shift * self.boost, self.kept)

        unbiased = variance * (len(sums) / (len(sums) - 1))
        for name, latest in ("running_mean", self.mean), ("running_var", unbiased):
            running = norm.get_buffer(name).numpy()
            running += norm.momentum * (latest - running)

    def backward(self, gradient: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Turn the output's gradient into that of `sums`, in place. Returns the norm's own two."""
        by_weight, by_bias = _totals(gradient, self.sums, self.mean, self.kept)
        by_weight *= self.inverse_spread
        tilt, level = by_weight * self.inverse_spread / len(gradient), by_bias / len(gradient)
        _backward(gradient, self.sums, self.mean, self.gain * self.boost, tilt, level)
        return by_weight * self.boost, by_bias * self.boost


@kernel
def _moments(sums: NDArray) -> tuple[NDArray, NDArray]:
    n_rows, width = sums.shape
    mean, variance = np.zeros(width, np.float32), np.zeros(width, np.float32)
    share = np.float32(1 / n_rows)
    for row in range(n_rows):
        for unit in range(width):
            mean[unit] += share * max(sums[row, unit], np.float32(0))
    for row in range(n_rows):
        for unit in range(width):
            centred = max(sums[row, unit], np.float32(0)) - mean[unit]
            variance[unit] += share * centred * centred
    return mean, variance


@kernel
def _forward(sums: NDArray, mean: NDArray, gain: NDArray, shift: NDArray, kept: NDArray) -> NDArray:
    output = np.empty(sums.shape, np.float32)
    for row in range(sums.shape[0]):
        for unit in range(sums.shape[1]):
            centred = max(sums[row, unit], np.float32(0)) - mean[unit]
            output[row, unit] = (centred * gain[unit] + shift[unit]) * np.float32(kept[row, unit])
    return output


@kernel
def _totals(gradient: NDArray, sums: NDArray, mean: NDArray, kept: NDArray) -> tuple[NDArray, NDArray]:
    """Clear the dropped units' gradient. Sum the rest over the rows, times the centred values and alone."""
    weighted, plain = np.zeros(len(mean), np.float32), np.zeros(len(mean), np.float32)
    for row in range(sums.shape[0]):
        for unit in range(sums.shape[1]):
            slope = gradient[row, unit] * np.float32(kept[row, unit])
            gradient[row, unit] = slope
            weighted[unit] += slope * (max(sums[row, unit], np.float32(0)) - mean[unit])
            plain[unit] += slope
    return weighted, plain


@kernel
def _backward(
    gradient: NDArray, sums: NDArray, mean: NDArray, gain: NDArray, tilt: NDArray, level: NDArray
) -> None:
    for row in range(sums.shape[0]):
        for unit in range(sums.shape[1]):
            slope = gradient[row, unit] - level[unit] - tilt[unit] * (sums[row, unit] - mean[unit])
            gradient[row, unit] = slope * gain[unit] * np.float32(sums[row, unit] > 0)
