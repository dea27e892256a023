"""Hashes of settings, and of the code that a module imports, found without importing it."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.planning.syntax import essentials
from benchmarks.records import locations

_ROOT = locations.PACKAGE.parent.resolve()
_PROJECT = {"adios", "baselines", "benchmarks", "kernel_features"}
_USERS_FOLDERS = {"baselines", "metrics"}
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "PIL": "pillow", "yaml": "PyYAML"}
_NOT_NUMERICAL = {"filelock", "lazy_loader", "pooch", "requests", "rich", "threadpoolctl", "tqdm", "yaml"}
# What the project's own methods stand on. The canary, and not a fingerprint, watches their upgrades.
FOUNDATIONS = {"joblib", "llvmlite", "numba", "numpy", "scipy", "sklearn", "torch"}


@dataclass(frozen=True)
class Code:
    files: dict[str, str]  # The hash of each source file, by a name that is the same on every machine.
    paths: dict[str, Path]
    libraries: frozenset[str]  # The dotted names that those files import from libraries.
    versions: dict[str, str]  # Of those libraries.
    fingerprint: str

    def is_edited(self) -> bool:
        return any(not path.exists() or _parsed(path)[0] != self.files[n] for n, path in self.paths.items())


def digest(content: Any) -> str:
    """A hash of JSON-like content that the order of keys does not change."""
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:16]


@cache
def code(*starts: str | Path, harness: str) -> Code:
    """What the given files and dotted names import, directly or not.

    Of the harness, only the folder `harness` counts, and the saving of models never does.
    """
    paths: dict[str, Path] = {}
    libraries: set[str] = set()
    pending = list(starts)
    while pending:
        target = pending.pop()
        if isinstance(target, str):
            top, *rest = target.split(".")
            if source := _source_of(top):
                pending += _files_along(source, rest)
            elif top not in sys.stdlib_module_names:
                libraries.add(target)
        elif (name := _name(target)) not in paths and _counts(name, harness):
            paths[name] = target
            pending += _parsed(target)[1]
    files = {name: _parsed(paths[name])[0] for name in sorted(paths)}
    tops = {name.partition(".")[0] for name in libraries} - _NOT_NUMERICAL
    # An estimator that is named in a library has that library's version as its code.
    watched = FOUNDATIONS - {start.partition(".")[0] for start in starts if isinstance(start, str)}
    fingerprint = digest([files, _versions(tops - watched)])
    return Code(files, paths, frozenset(libraries), _versions(tops), fingerprint)


def _counts(name: str, harness: str) -> bool:
    top, *rest = name.removesuffix(".py").split("/")
    if top == "benchmarks":
        return name.startswith(f"benchmarks/{harness}")
    return top not in _PROJECT or not {"saving", "_saving"} & set(rest)


@cache
def _name(file: Path) -> str:
    """Its path from the place that it is imported from. A user's folders start with `./`."""
    for root in sorted(file.parents, key=lambda folder: -len(folder.parts)):
        top = file.relative_to(root).parts[0].removesuffix(".py")
        if top.isidentifier() and _source_of(top) == root / top:
            return file.relative_to(root).as_posix()
    users = next((folder for folder in file.parents if folder.name in _USERS_FOLDERS), file)
    return f"./{file.relative_to(users.parent).as_posix()}"


@cache
def _source_of(top: str) -> Path | None:
    """A top-level module's path without its suffix; None for a library, which its version stands for."""
    if top in _PROJECT:
        return _ROOT / top
    spec = None if top in {*sys.stdlib_module_names, "__main__"} else importlib.util.find_spec(top)
    if spec is None or spec.origin is None:
        return None
    origin = Path(spec.origin)
    if {"site-packages", "dist-packages"} & set(origin.parts):
        return None
    return origin.parent if origin.stem == "__init__" else origin.with_suffix("")


def _files_along(path: Path, names: list[str]) -> list[Path]:
    """The files that run when `names` are looked up, one inside the other, from the module at `path`."""
    if not path.is_dir() or (path.with_suffix(".py").is_file() and not (path / "__init__.py").is_file()):
        return [file for file in [path.with_suffix(".py")] if file.is_file()]
    files = [file for file in [path / "__init__.py"] if file.is_file()]
    if names:
        inside = _lazy_exports(path).get(names[0]) or _files_along(path / names[0], names[1:])
        files += inside
    return files


@cache
def _lazy_exports(package: Path) -> dict[str, list[Path]]:
    """The files behind each name that a package's stub lists."""
    stub = package / "__init__.pyi"
    nodes = ast.parse(stub.read_bytes()).body if stub.is_file() else []
    return {
        alias.name: _files_along(package / first, [*rest, alias.name])
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module
        for first, *rest in [node.module.split(".")]
        for alias in node.names
    }


def _parsed(file: Path) -> tuple[str, tuple[str | Path, ...]]:
    """The hash of what a file says, and what it imports."""
    return _parse(file, file.read_bytes())


@cache
def _parse(file: Path, source: bytes) -> tuple[str, tuple[str | Path, ...]]:
    imports: list[ast.AST] = []
    try:
        return digest(essentials(ast.parse(source), imports)), tuple(_imported(imports, file))
    except (SyntaxError, ValueError, RecursionError):
        # The job that imports it will fail, alone, with Python's own message.
        return hashlib.sha256(source).hexdigest()[:16], ()


def _imported(nodes: Iterable[ast.AST], file: Path) -> Iterator[str | Path]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in _PROJECT:
            yield ast.unparse(node)  # A lazy export, reached through its package.
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            for alias in node.names:
                if node.level:
                    yield from _files_along(file.parents[node.level - 1], [*module, alias.name])
                else:
                    yield ".".join([*module, alias.name])


def _versions(tops: Iterable[str]) -> dict[str, str]:
    return dict(filter(None, map(_version, sorted(tops))))


@cache
def _version(top: str) -> tuple[str, str] | None:
    name = _DISTRIBUTIONS.get(top, top)
    try:
        return name, importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        # This search takes a second, so it is kept for an installed module of another name.
        found = (
            importlib.metadata.packages_distributions().get(top) if importlib.util.find_spec(top) else None
        )
        return (found[0], importlib.metadata.version(found[0])) if found else None
