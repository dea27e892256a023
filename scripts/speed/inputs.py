"""What a timed function reads from a prepared dataset. It is never given the test rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data import store
from benchmarks.records import storage

WARM_UP_ROWS = 256
WARM_UP_LABELS = 64


class Rows(NamedTuple):
    X: Any
    Y: Any
    X_val: Any
    Y_val: Any


@dataclass(frozen=True)
class Input:
    folder: Path
    warm_up: bool = False  # Only a few rows and labels: enough to load libraries and compiled code.

    def multilabel(self) -> Rows:
        data = store.load(self.folder)
        X, Y, X_val, Y_val = self._cut(data.train.X, data.train.Y, data.validation.X, data.validation.Y)
        if self.warm_up:
            commonest = np.sort(np.argsort(-Y.sum(axis=0))[:WARM_UP_LABELS])
            Y, Y_val = Y[:, commonest], Y_val[:, commonest]
        return Rows(X, Y, X_val, Y_val)

    def binary(self) -> Rows:
        data = store.load_binary(self.folder)
        X, y, held_out = data.train.X, data.train.y, data.validation_rows
        return self._cut(X[~held_out], y[~held_out], X[held_out], y[held_out])

    def file(self, suffix: str) -> Path:
        """The fetched file whose name ends so."""
        files = storage.read_json(self.folder / "fetched.json")["files"]
        return next(Path(path) for name, path in files.items() if name.endswith(suffix))

    def _cut(self, *arrays: Any) -> Rows:
        if not self.warm_up:
            return Rows(*arrays)
        return Rows(*(array[:: max(array.shape[0] // WARM_UP_ROWS, 1)].copy() for array in arrays))
