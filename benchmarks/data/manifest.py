"""The list of a prepared dataset's files, each with a checksum, so that damage never reaches a result."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.errors import UserError
from benchmarks.records.storage import read_json, sealed, unsealed, write_json

MANIFEST = "arrays.json"


def save(folder: Path, task: str, files: list[str], label_names: Sequence[str] = ()) -> None:
    """It comes last, so that half of a dataset never counts."""
    content = {"task": task, "files": {name: _checksum(folder / name) for name in files}}
    write_sealed(folder / MANIFEST, content | {"label_names": list(label_names)})


def verified(folder: Path) -> dict[str, Any]:
    """The manifest, once it and every file in it are found to be as they were written."""
    try:
        content = read_sealed(folder / MANIFEST)
        if all(_checksum(folder / name) == checksum for name, checksum in content["files"].items()):
            return content
    except (OSError, ValueError):
        pass
    raise UserError(f"The prepared dataset in {folder} is missing or damaged. Run again to mend it.")


def write_sealed(path: Path, content: dict[str, Any]) -> None:
    write_json(path, sealed(content))


def read_sealed(path: Path) -> dict[str, Any]:
    """Raises `ValueError` unless the JSON file holds what `write_sealed` wrote."""
    return unsealed(read_json(path))


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
