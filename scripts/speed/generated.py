"""Generated data of the papers' shapes, stored as prepared datasets are. It serves for timing only."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data import manifest
from benchmarks.data.writing import save_array, save_blocks

BLOCK_ROWS = 16_384
TOPICS = 16
ON_TOPIC = 0.7
LABEL_SIGNAL = 0.15  # Beside noise of 1 in each feature.


def ensure(folder: str, task: str, shape: dict[str, Any]) -> Iterator[None]:
    """Write the dataset unless it is there already."""
    if not Path(folder, manifest.MANIFEST).exists():
        write = write_multilabel if task == "multilabel" else write_binary
        write(Path(folder), **shape)
    yield


def write_multilabel(folder: Path, *, rows: int, features: int, labels: int, cardinality: float) -> None:
    """A row's features are the sum of its labels' own directions, and noise. The split is 60/20/20."""
    random = np.random.default_rng(0)
    directions = LABEL_SIGNAL * random.standard_normal((labels, features), np.float32)
    sizes = np.diff([0, int(0.6 * rows), int(0.8 * rows), rows]).tolist()
    files = []
    for part, size in zip(("train", "validation", "test"), sizes, strict=True):
        Y = _label_sets(size, labels, cardinality, random)
        files += [save_array(folder, f"{part}-Y", Y), save_array(folder, f"{part}-rows", np.arange(size))]
        files.append(f"{part}-X.npy")
        save_blocks(folder / files[-1], (size, features), _noisy_sums(Y, directions, random))
    manifest.save(folder, "multilabel", files, [f"generated-{label}" for label in range(labels)])


def write_binary(folder: Path, *, labelled: int, unlabelled: int, features: int, per_row: int) -> None:
    """The class is a noisy linear function of the commoner features. Train and test have `labelled` rows."""
    random = np.random.default_rng(0)
    weights = random.standard_normal(features) * (np.arange(features) < features // 50 + per_row)
    X = _sparse_rows(2 * labelled, features, per_row, random)
    score = X @ weights
    score += random.normal(scale=score.std() / 4, size=len(score))
    y = (score > np.median(score)).astype(np.int64)
    arrays = {
        "train-X": X[:labelled],
        "train-y": y[:labelled],
        "train-rows": np.arange(labelled),
        "test-rows": np.arange(labelled, 2 * labelled),
        "test-X": X[labelled:],
        "test-y": y[labelled:],
        "unlabelled-X": _sparse_rows(unlabelled, features, per_row, random),
        "validation-rows": np.arange(labelled) % 5 == 0,
    }
    files = [save_array(folder, name, array) for name, array in arrays.items()]
    manifest.save(folder, "binary", files)


def _noisy_sums(Y: Any, directions: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    for start in range(0, Y.shape[0], BLOCK_ROWS):
        block = Y[start : start + BLOCK_ROWS] @ directions
        yield block + random.standard_normal(block.shape, np.float32)


def _label_sets(n_rows: int, n_labels: int, cardinality: float, random: np.random.Generator) -> Any:
    """Frequencies follow Zipf's law, and most of a row's labels share its topic, so that labels correlate."""
    shares = 1 / (np.arange(n_labels) + TOPICS / 2)
    wanted = np.minimum(1 + random.poisson(cardinality - 1, n_rows), n_labels)
    topics = random.integers(TOPICS, size=n_rows)
    Y = sparse.csr_array((n_rows, n_labels), dtype=bool)
    # A label drawn twice counts once, so rows that fall short draw again.
    while len(rows := np.repeat(np.arange(n_rows, dtype=np.int32), wanted - np.diff(Y.indptr))):
        drawn = random.choice(n_labels, len(rows), p=shares / shares.sum())
        on_topic = (drawn // TOPICS * TOPICS + topics[rows]) % n_labels
        labels = np.where(random.random(len(rows)) < ON_TOPIC, on_topic, drawn).astype(np.int32)
        Y = Y + sparse.csr_array((np.ones(len(rows), bool), (rows, labels)), shape=Y.shape)
    return Y.astype(np.float32)


def _sparse_rows(n_rows: int, n_features: int, per_row: int, random: np.random.Generator) -> Any:
    """One feature from each of `per_row` ever wider bands of columns. A fifth are real, the rest 1."""
    spare = np.geomspace(1, n_features - 2 * per_row + 1, per_row + 1).round() - 1
    edges = (2 * np.arange(per_row + 1) + spare).astype(np.int32)
    widths, n_real = np.diff(edges).astype(np.float32), per_row // 5
    columns, values = np.empty((n_rows, per_row), np.int32), np.ones((n_rows, per_row), np.float32)
    for start in range(0, n_rows, BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        skewed = random.random(columns[block].shape, np.float32) ** 2
        columns[block] = edges[:-1] + (widths * skewed).astype(np.int32)
        values[block, :n_real] = 1 - random.random((len(skewed), n_real), np.float32)
    starts = np.arange(n_rows + 1, dtype=np.int32) * per_row
    return sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(n_rows, n_features))
