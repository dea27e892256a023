"""Texts or pictures through a pretrained network. It learns nothing here, so all folds share its vectors."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from tqdm import tqdm

from adios.common.soundness import require
from benchmarks.data import hashes, needs
from benchmarks.data.archives import DAMAGE
from benchmarks.data.catalogue import Entry
from benchmarks.data.encoders import Embedded, State, networks
from benchmarks.data.fetch import weights_of
from benchmarks.errors import UserError
from benchmarks.records import usage
from benchmarks.records.storage import atomic, sha256

TEXTS_A_SHARD, PICTURES_A_SHARD = 512, 16
_CODE = (Path(networks.__file__), Path(networks.__file__).parents[1] / "pictures.py")
_LIBRARIES = ("sentence-transformers", "transformers", "torchvision", "pillow")
_SETTINGS = {"name": str, "revision": str, "checksum": str, "width": int}


def embed(inputs: Iterable[Any], *, train: np.ndarray, entry: Entry, work: Path) -> Embedded:
    inputs, weights = list(inputs), Path(entry["weights"])
    name, checksum = needs.encoder_of(entry), _checksum(weights)
    if not any(inputs[row] for row in train):
        raise UserError("No training row has a text or a picture.")
    X = _encoded(inputs, name, weights, entry.get("device", "auto"), shared_folder(entry, work))
    # Hugging Face's cache names a model's folder by its commit.
    revision = weights.name if weights.parent.name == "snapshots" else ""
    settings = {"name": name, "revision": revision, "checksum": checksum, "width": X.shape[1]}
    made_from = hashes.of_values(list(map(repr, inputs)), checksum)
    return Embedded(X, made_from, {"settings": np.array(json.dumps(settings))})


def embed_new(inputs: list[Any], state: State) -> np.ndarray:
    settings = json.loads(state["settings"].item())
    name, given = settings["name"], next(filter(None, inputs), None)
    if given is None:
        return np.full((len(inputs), settings["width"]), np.nan, np.float32)
    if lacking := needs.lacking({"encoder": name, "text" if isinstance(given, str) else "images": ""}, {}):
        raise UserError(f"The model's encoder {lacking}.")
    weights = Path(weights_of(name, Path("data/downloads"), revision=settings["revision"] or None))
    if _checksum(weights) != settings["checksum"]:
        raise UserError(f"The encoder {name} has changed since the model was fitted. Fit the model again.")
    with TemporaryDirectory(prefix="adios-predict-") as folder:
        X = _encoded(inputs, name, weights, "auto", Path(folder))
    if X.shape[1] != settings["width"]:
        raise UserError(f"The model is damaged: its encoder gives {X.shape[1]:,} features.")
    return X


def checked_width(state: State) -> int:
    settings = json.loads(state["settings"].item())
    types = {key: type(value) for key, value in settings.items()}
    require(types == _SETTINGS and settings["width"] > 0, "its encoder is not described as `fit` does it")
    return settings["width"]


def shared_folder(entry: Entry, work: Path, *made_from: str) -> Path:
    """Where a dataset's folds keep the vectors that these weights, this code and these libraries make."""
    versions = [
        _checksum(Path(entry["weights"])),
        *map(usage.file_hash, _CODE),
        *map(usage.version, _LIBRARIES),
    ]
    return Path(entry.get("shared", work)) / f"vectors-{hashes.of_values(*made_from, versions)}"


def stored(path: Path, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """What `compute` gives. Of the folds that are prepared at once, or after a break, only one calls it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        try:
            with path.open("rb") as file:
                return np.load(file)["vectors"]  # The archive has a checksum.
        except (FileNotFoundError, KeyError, ValueError, *DAMAGE):
            vectors = compute().astype(np.float32)
        with atomic(path) as scratch:
            np.savez(scratch, vectors=vectors)
    return vectors


def _encoded(inputs: list[Any], name: str, weights: Path, device: str, folder: Path) -> np.ndarray:
    """NaN where an input is missing. A shard is named by its content, so an edit costs only its shard."""
    distinct = list(dict.fromkeys(filter(None, inputs)))
    are_texts = isinstance(distinct[0], str)
    network = cache(lambda: networks.load_encoder(name, weights, device, of_texts=are_texts))

    def vectors_of(shard: list[Any]) -> np.ndarray:
        path = folder / f"{hashes.of_values(list(map(repr, shard)))}.npz"
        return stored(path, lambda: network()(shard if are_texts else [picture.open() for picture in shard]))

    size, shards = TEXTS_A_SHARD if are_texts else PICTURES_A_SHARD, []
    with tqdm(
        desc=f"Encoding {'texts' if are_texts else 'pictures'}", total=len(distinct), mininterval=1
    ) as bar:
        for start in range(0, len(distinct), size):
            shards.append(vectors_of(distinct[start : start + size]))
            bar.update(len(shards[-1]))
    missing = np.full_like(shards[0][:1], np.nan)
    place = {one: row for row, one in enumerate(distinct)}
    return np.concatenate([*shards, missing])[[place.get(one, -1) for one in inputs]]


def _checksum(weights: Path) -> str:
    return hashes.of_values(list(map(sha256, needs.model_files(weights))))
