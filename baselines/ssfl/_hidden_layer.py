"""A network on dense rows, trained as scikit-learn's `MLPClassifier` is by default, but faster."""

import logging

import numpy as np
from scipy.special import expit
from sklearn.utils import gen_batches

from adios.common.compiling import jit

BATCH_SIZE = 200
LEARNING_RATE = 1e-3
PENALTY = 1e-4
# Training ends early after more than PATIENCE epochs in a row that lower the best loss by less than this.
TOLERANCE, PATIENCE = 1e-4, 10

logger = logging.getLogger(__name__)


def fit_hidden_layer(
    X: np.ndarray, y: np.ndarray, *, n_units: int, n_epochs: int, random: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """The weights (features, units) and biases of rectified units under a logistic output, by Adam."""
    parameters = []
    for shape in (X.shape[1], n_units), (n_units, 1):
        bound = np.sqrt(6 / sum(shape))  # Glorot and Bengio (2010).
        parameters += [random.uniform(-bound, bound, size).astype(np.float32) for size in (shape, shape[1])]
    moments = [np.zeros((2, parameter.size), np.float32) for parameter in parameters]
    order, targets = np.arange(len(X)), y.astype(np.float32)[:, None]
    step, best, stalled = 0, np.inf, 0
    for epoch in range(1, n_epochs + 1):
        order, loss = order[random.permutation(len(X))], 0.0
        for batch in gen_batches(len(X), BATCH_SIZE):
            rows, step = order[batch], step + 1
            batch_loss, gradients = _gradients(X[rows], targets[rows], *parameters)
            loss += batch_loss / len(X)
            rate = LEARNING_RATE * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
            for parameter, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
                decay = np.float32(PENALTY / len(rows) * (parameter.ndim == 2))
                _adam(parameter.ravel(), gradient.ravel(), mean, square, np.float32(rate), decay)
        logger.info("network: epoch %d of %d", epoch, n_epochs)
        best, stalled = min(best, loss), stalled + 1 if loss > best - TOLERANCE else 0
        if stalled > PATIENCE:
            break
    return parameters[0], parameters[1]


def _gradients(X: np.ndarray, targets: np.ndarray, *parameters: np.ndarray) -> tuple[float, list[np.ndarray]]:
    """The summed, penalised loss, and the gradients of the mean loss without its penalty."""
    weights, biases, output, intercept = parameters
    units = np.maximum(X @ weights + biases, 0)
    # The bounds keep denormal numbers, which are slow, out of the products.
    logits = (units @ output + intercept).clip(-30, 30)
    errors = (expit(logits) - targets) / len(X)
    slopes = errors * output.T * (units > 0)
    loss = np.logaddexp(0, (1 - 2 * targets) * logits).sum()
    loss += PENALTY / 2 * (np.vdot(weights, weights) + np.vdot(output, output))
    return float(loss), [X.T @ slopes, slopes.sum(axis=0), units.T @ errors, errors.sum(axis=0)]


@jit(fastmath=True, error_model="numpy")
def _adam(
    values: np.ndarray,
    gradients: np.ndarray,
    means: np.ndarray,
    squares: np.ndarray,
    rate: np.float32,
    decay: np.float32,
) -> None:
    # What dies away stops at `tiny`, short of the denormal numbers.
    tiny, zero = np.float32(1e-15), np.float32(0)
    for i in range(len(values)):
        gradient = gradients[i] + decay * values[i]
        gradient = gradient if abs(gradient) > tiny else zero
        mean = np.float32(0.9) * means[i] + np.float32(0.1) * gradient
        means[i] = mean if abs(mean) > tiny else zero
        squares[i] = max(np.float32(0.999) * squares[i] + np.float32(0.001) * gradient**2, tiny * tiny)
        values[i] -= rate * means[i] / (np.sqrt(squares[i]) + np.float32(1e-8))
