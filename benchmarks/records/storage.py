"""Text and JSON files that appear whole or not at all, and the hashes of what they hold."""

import hashlib
import json
import math
import re
import zlib
from pathlib import Path
from typing import Any

from adios.common.files import atomic


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def sealed(content: dict[str, Any]) -> dict[str, Any]:
    """With a checksum, so that damage is seen."""
    as_read = json.loads(json.dumps(content))  # Its keys are then text, and sort as they will when read.
    return content | {"checksum": zlib.crc32(json.dumps(as_read, sort_keys=True).encode())}


def unsealed(stored: Any) -> dict[str, Any]:
    """Raises `ValueError` unless it is what `sealed` gave."""
    content = dict(stored) if isinstance(stored, dict) else {}
    if content.pop("checksum", None) != zlib.crc32(json.dumps(content, sort_keys=True).encode()):
        raise ValueError("it has changed since it was written")
    return content


def sha256(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def digest(content: Any) -> str:
    """A hash of JSON-like content that the order of keys does not change."""
    return hashlib.sha256(json.dumps(plain(content), sort_keys=True).encode()).hexdigest()[:16]


def plain(value: Any) -> Any:
    """Any value as JSON can hold it. This is for people to read, and never reaches a fit."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return re.sub(r" at 0x[0-9a-f]+", "", repr(value))


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
