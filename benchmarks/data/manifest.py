"""The list of a prepared dataset's files, each with a checksum, so that damage never reaches a result."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.errors import UserError
from benchmarks.records.storage import read_json, write_json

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
    as_read = json.loads(json.dumps(content))  # Its keys are then text, and sort as they will when read.
    write_json(path, content | {"checksum": _seal(as_read)})


def read_sealed(path: Path) -> dict[str, Any]:
    """Raises `ValueError` unless the JSON file holds what `write_sealed` wrote."""
    content = read_json(path)
    checksum = content.pop("checksum", None) if isinstance(content, dict) else None
    # Version 0.2 sorted the keys of a record, but not those of a prepared dataset.
    if checksum != _seal(content) and checksum != _seal(content, sort_keys=False):
        raise ValueError(f"{path} fails its checksum")
    return content


def _seal(content: Any, *, sort_keys: bool = True) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=sort_keys).encode())


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
