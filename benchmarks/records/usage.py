"""What a job used, as its record keeps it, and whether any of that has changed since.

A usage is `{"files": {name: hash}, "libraries": {name: version}}`, much like a compiler's dependency file.
"""

import ast
import hashlib
import importlib.metadata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from benchmarks.records import locations
from benchmarks.records.storage import digest
from benchmarks.records.syntax import essentials

Usage = dict[str, dict[str, str]]


def of_files(files: Iterable[Path], workdir: Path) -> Usage:
    return {"files": {name_of(file, workdir): file_hash(file) for file in files}, "libraries": {}}


def changes(used: Usage, workdir: Path) -> list[str]:
    """The files and libraries that are no longer as they were. What is absent has not changed."""
    found = []
    for name, before in used["files"].items():
        file = _file_of(name, workdir)
        if file.is_file() and not _has_hash(file, before):
            found.append(name.removeprefix("./"))
    for name, before in used["libraries"].items():
        now = version(name)
        if now not in (None, before):
            found.append(f"{name} ({before} to {now})")
    return found


def name_of(file: Path, workdir: Path) -> str:
    """A name that holds when the project moves: `adios/base.py` is ours, and `./data.yaml` the user's."""
    if locations.is_ours(file):
        return file.relative_to(locations.CODE).as_posix()
    for prefix, folder in (".", workdir), ("~", Path.home()):
        if file.is_relative_to(folder):
            return f"{prefix}/{file.relative_to(folder).as_posix()}"
    return file.as_posix()


def is_ours(name: str) -> bool:
    return not name.startswith((".", "~", "/"))


def file_hash(file: Path) -> str:
    """Of its bytes. A Python file's is followed by that of its code, which a comment does not change."""
    of_bytes = _of_bytes(file)
    return f"{of_bytes} {_of_code(file, of_bytes)}" if file.suffix == ".py" else of_bytes


@cache
def version(distribution: str) -> str | None:
    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return None


def _file_of(name: str, workdir: Path) -> Path:
    return locations.CODE / name if is_ours(name) else workdir / Path(name).expanduser()


def _has_hash(file: Path, before: str) -> bool:
    # Parsing is slow, so it is kept for files whose bytes differ.
    return before.startswith(_of_bytes(file)) or file_hash(file).split()[-1] == before.split()[-1]


def _of_bytes(file: Path) -> str:
    status = file.stat()
    return _of_version(file, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _of_version(file: Path, *status: int) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]


@cache
def _of_code(file: Path, of_bytes: str) -> str:
    try:
        return digest(str(essentials(ast.parse(file.read_bytes()))))
    except (SyntaxError, ValueError, RecursionError):
        return of_bytes
