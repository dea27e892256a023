"""A fitted model as one `.npz` file of arrays and JSON. Loading it runs no stored code.

The file's `header` is JSON: the `format_version`, the `model` as `values` describes it, and any `extras`.
"""

import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from adios.common.files import atomic
from adios.common.saving.classes import AllowList, SavingError
from adios.common.saving.values import Reader, Writer

__all__ = ["FORMAT_VERSION", "SavingError", "check", "opened", "save"]

FORMAT_VERSION = 2

Estimator = TypeVar("Estimator", bound=BaseEstimator)


def save(model: BaseEstimator, path: str | os.PathLike[str], *, extras: Any = None) -> None:
    """Write the file whole or not at all. `extras` are plain values to keep beside the model."""
    check_is_fitted(model)
    arrays, path = _arrays(model, extras), Path(path)
    try:
        with atomic(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **arrays)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def check(model: BaseEstimator) -> None:
    """Raise the `SavingError` that `save` would, and write nothing."""
    _arrays(model, None)


@dataclass(frozen=True)
class ModelFile:
    path: Path
    kind: str  # What an error calls it.
    header: dict[str, Any]
    arrays: Mapping[str, np.ndarray]

    def model(self, cls: type[Estimator]) -> Estimator:
        with _explained(self.path, self.kind):
            if self.header["format_version"] == 1:
                from adios.common.saving.format1 import restore  # It needs torch.

                model = restore(cls, self.header, self.arrays)
            else:
                allowed = AllowList.for_loading(cls, self.header["model"]["class"])
                model = Reader(self.arrays, allowed).read(self.header["model"])
            if not isinstance(model, cls):
                raise SavingError(f"it holds a {type(model).__name__}, not a {cls.__name__}.")
            check_is_fitted(model)
            return model

    def extras(self) -> Any:
        with _explained(self.path):
            return Reader(self.arrays, AllowList()).read(self.header.get("extras"))


@contextmanager
def opened(path: str | os.PathLike[str], kind: str = "model") -> Iterator[ModelFile]:
    """A file that is whole and of a known format. `kind` is what an error calls it."""
    with Path(path).open("rb") as file:
        with _explained(path, kind):
            arrays: Any = np.lib.npyio.NpzFile(file, allow_pickle=False)
            # Nothing is compressed, so nothing can unpack to more than the file's size.
            if any(member.compress_type for member in arrays.zip.infolist()) or arrays.zip.testzip():
                raise zipfile.BadZipFile("A member is compressed, or fails its checksum.")
            header = json.loads(arrays["header"].item())
            is_newer = header["format_version"] > FORMAT_VERSION
        if is_newer:
            raise SavingError(
                f"{path} has format_version {header['format_version']}, but this release reads up to "
                f"{FORMAT_VERSION}. Upgrade adios-bench."
            )
        yield ModelFile(Path(path), kind, header, arrays)


def _arrays(model: BaseEstimator, extras: Any) -> dict[str, Any]:
    writer = Writer(AllowList.for_saving(type(model)))
    header = {
        "format_version": FORMAT_VERSION,
        "model": writer.write(model, type(model).__name__),
        "extras": writer.write(extras, "extras"),
    }
    return {"header": np.array(json.dumps(header, separators=(",", ":")).encode()), **writer.arrays}


@contextmanager
def _explained(path: str | os.PathLike[str], kind: str = "model") -> Iterator[None]:
    try:
        yield
    except (SavingError, ImportError) as error:
        raise SavingError(f"Cannot load {path}: {error}") from error
    except MemoryError:
        raise
    except Exception as error:  # Damage can surface as nearly any error, from any library.
        raise SavingError(f"{path} is not a saved {kind}, or is damaged.") from error
