"""A prepared dataset on disk: a manifest, and one `.npy` or `.npz` file an array."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.manifest import verified
from benchmarks.errors import UserError

MAP_ABOVE_BYTES = 2**28


@dataclass(frozen=True)
class Part:
    X: Any  # (rows, features) float32, an ndarray or CSR; None where only the labels could be had
    Y: sparse.csr_array  # (rows, labels) float32, 0 or 1
    groups: np.ndarray | None
    rows: np.ndarray  # their numbers in the dataset's files, from 0


@dataclass(frozen=True)
class Dataset:
    train: Part
    validation: Part
    test: Part
    label_names: list[str]


@dataclass(frozen=True)
class BinaryPart:
    X: sparse.csr_array
    y: np.ndarray  # 0 or 1
    groups: np.ndarray | None
    rows: np.ndarray | None = None


@dataclass(frozen=True)
class BinaryDataset:
    train: BinaryPart
    test: BinaryPart
    unlabelled: sparse.csr_array
    validation_rows: np.ndarray  # a mask over `train`


def load(folder: Path) -> Dataset:
    """The multi-label dataset prepared in `folder`."""
    arrays, label_names = _read(Path(folder), task="multilabel")
    train, validation, test = (
        Part(
            arrays.get(f"{part}-X"), arrays[f"{part}-Y"], arrays.get(f"{part}-groups"), arrays[f"{part}-rows"]
        )
        for part in ("train", "validation", "test")
    )
    return Dataset(train, validation, test, label_names)


def load_binary(folder: Path) -> BinaryDataset:
    """The binary dataset prepared in `folder`."""
    arrays, _ = _read(Path(folder), task="binary")
    train, test = (
        BinaryPart(
            arrays[f"{part}-X"], arrays[f"{part}-y"], arrays.get(f"{part}-groups"), arrays[f"{part}-rows"]
        )
        for part in ("train", "test")
    )
    return BinaryDataset(train, test, arrays["unlabelled-X"], arrays["validation-rows"])


def _read(folder: Path, *, task: str) -> tuple[dict[str, Any], list[str]]:
    manifest = verified(folder)
    if manifest["task"] != task:
        raise UserError(f"{folder} holds a {manifest['task']} dataset, not a {task} one.")
    return {Path(name).stem: _array(folder / name) for name in manifest["files"]}, manifest["label_names"]


def _array(path: Path) -> Any:
    if path.suffix == ".npz":
        return sparse.csr_array(sparse.load_npz(path))
    # Copy-on-write, since torch and numba object to read-only arrays.
    return np.load(path, mmap_mode="c" if path.stat().st_size > MAP_ABOVE_BYTES else None)
