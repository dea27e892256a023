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

from benchmarks.records import locations

_PROJECT = {"adios", "baselines", "benchmarks", "kernel_features"}
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "PIL": "pillow"}
_NOT_NUMERICAL = {"filelock", "lazy_loader", "pooch", "requests", "rich", "threadpoolctl", "tqdm", "yaml"}


@dataclass(frozen=True)
class Code:
    files: dict[str, str]  # The hash of each source file, by its path from its package.
    versions: dict[str, str]  # Of the libraries that those files import.


def digest(content: Any) -> str:
    """A hash of JSON-like content that the order of keys does not change."""
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:16]


@cache
def code(*starts: str | Path) -> Code:
    """What the given files and dotted names import, directly or not."""
    files: dict[Path, str] = {}
    libraries: set[str] = set()
    pending = list(starts)
    while pending:
        target = pending.pop()
        if isinstance(target, str):
            top, *rest = target.split(".")
            if (source := _source_of(top)) is None:
                libraries.add(top)
            else:
                pending += _files_along(source, rest)
        elif target not in files:
            files[target], imported = _parse(target)
            pending += imported
    versions = dict(filter(None, map(_version, sorted(libraries - _NOT_NUMERICAL))))
    return Code(dict(sorted((_label(path), hashed) for path, hashed in files.items())), versions)


@cache
def _source_of(top: str) -> Path | None:
    """A top-level module's path without its suffix; None for a library, which its version stands for."""
    if top in _PROJECT:
        return locations.PACKAGE.parent / top
    spec = None if top in sys.stdlib_module_names else importlib.util.find_spec(top)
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


@cache
def _parse(file: Path) -> tuple[str, tuple[str | Path, ...]]:
    """The hash of a file's syntax tree, and what it imports."""
    source = file.read_bytes()
    try:
        tree = _Essentials().visit(ast.parse(source))
    except (SyntaxError, ValueError):
        # The job that imports it will fail, alone, with Python's own message.
        return hashlib.sha256(source).hexdigest()[:16], ()
    return digest(ast.dump(tree)), tuple(_imports(ast.walk(tree), file))


def _imports(nodes: Iterable[ast.AST], file: Path) -> Iterator[str | Path]:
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


class _Essentials(ast.NodeTransformer):
    """Drops what cannot change a result: docstrings, and imports that only a type checker reads."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        only_types = isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"
        return node.orelse if only_types else self.generic_visit(node)


@cache
def _version(top: str) -> tuple[str, str] | None:
    if top in sys.stdlib_module_names:
        return None
    name = _DISTRIBUTIONS.get(top, top)
    try:
        return name, importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        # This search takes a second, so it is kept for an installed module of another name.
        found = (
            importlib.metadata.packages_distributions().get(top) if importlib.util.find_spec(top) else None
        )
        return (found[0], importlib.metadata.version(found[0])) if found else None


def _label(file: Path) -> str:
    """A name for a source file that is the same wherever the project lies."""
    tops = [index for index, part in enumerate(file.parts[:-1]) if part in _PROJECT]
    return "/".join(file.parts[tops[-1] if tops else -2 :])
