"""What a job used, as its record keeps it, and whether any of that has changed since.

A usage is `{"files": {name: hash}, "libraries": {name: version}}`, much like a compiler's dependency file.
"""

import ast
import hashlib
import importlib.metadata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.records import locations
from benchmarks.records.storage import digest
from benchmarks.records.syntax import essentials

Usage = dict[str, dict[str, str]]

ABSENT = "absent"  # The hash of a file that a job tried to read, and did not find.
PROJECT = "data/project-id"


def of_files(files: Iterable[Path], workdir: Path) -> Usage:
    return {"files": {name_of(file, workdir): file_hash(file) for file in files}, "libraries": {}}


def since(record: dict[str, Any], workdir: Path) -> list[str]:
    """What has changed of all that a fit used. Where it was made, a file that is gone was deleted."""
    return changes(record["used"], workdir, is_whole=record["project"] == project(workdir))


def project(workdir: Path) -> str:
    """A name for the working folder that moves with it, and is not sent along with its results."""
    file = workdir / PROJECT
    return file.read_text(encoding="ascii") if file.exists() else ""


def changes(used: Usage, workdir: Path, *, is_whole: bool = False) -> list[str]:
    """The files and libraries that are not as they were. Unless the folder `is_whole`, any may be absent."""
    found = []
    for name, before in used["files"].items():
        file = _file_of(name, workdir)
        is_changed = not _has_hash(file, before) if file.is_file() else is_whole and before != ABSENT
        if is_changed:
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
