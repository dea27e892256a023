"""What a job used, as its record keeps it, and whether any of that has changed since.

A usage is `{"files": {name: hash}, "libraries": {name: version}}`, much like a compiler's dependency file.
"""

import ast
import importlib.metadata
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.records import locations, paths
from benchmarks.records.storage import digest, sha256
from benchmarks.records.syntax import essentials

Usage = dict[str, dict[str, str]]

ABSENT = "absent"  # The hash of a file that a job tried to read, and did not find.
PROJECT = "data/project-id"
_BESIDE_OURS = re.compile(r"baselines/(?:ssfl/(?!_))?(?!__|_solvers|_saving|ssfl/)([\w-]+)")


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
    return paths.portable(file, workdir)


def is_ours(name: str) -> bool:
    return not name.startswith((".", "~", "/"))


def is_as_used(file: Path, hashed: str) -> bool:
    return file.is_file() and _has_hash(file, hashed)


def of_the_user(used: Any, method: str, methods: dict[str, dict[str, Any]]) -> dict[str, str]:
    """The hashes of the user's files that a method or a metric read. `methods` are those of an index."""

    def is_own(name: str, unknown: bool) -> bool:
        return methods.get(name.replace("_", "-"), {"own": unknown})["own"]

    files = used["files"] if isinstance(used, dict) else {}
    # In a checkout, the user's methods and their helpers lie among ours.
    stems = {name: match[1] for name in files if (match := _BESIDE_OURS.match(name))}
    is_in_checkout = is_own(method, False) and any(is_own(stem, False) for stem in stems.values())
    found = {name: hashed for name, hashed in files.items() if not is_ours(name)}
    if is_in_checkout:
        found |= {f"./{name}": files[name] for name, stem in stems.items() if is_own(stem, True)}
    return {name: hashed for name, hashed in found.items() if hashed != ABSENT}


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
    return locations.CODE / name if is_ours(name) else workdir / paths.revealed(name, workdir)


def _has_hash(file: Path, before: str) -> bool:
    # Parsing is slow, so it is kept for files whose bytes differ.
    return before.startswith(_of_bytes(file)) or file_hash(file).split()[-1] == before.split()[-1]


def _of_bytes(file: Path) -> str:
    status = file.stat()
    return _of_version(file, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _of_version(file: Path, *status: int) -> str:
    return sha256(file)[:16]


@cache
def _of_code(file: Path, of_bytes: str) -> str:
    try:
        return digest(str(essentials(ast.parse(file.read_bytes()))))
    except (SyntaxError, ValueError, RecursionError):
        return of_bytes
