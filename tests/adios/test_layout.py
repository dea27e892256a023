"""Imports among the method packages' modules, even those inside a function, make no circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for package in ("adios", "baselines", "kernel_features")
    for file in (ROOT / package).rglob("*.py")
}


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module}.{alias.name}"
                yield name if name in FILES else node.module


IMPORTS = {name: set(imported_by(file)) & FILES.keys() for name, file in FILES.items()}


def test_there_is_no_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == FILES.keys()


def test_what_is_common_needs_no_method():
    needed = set().union(*(found for name, found in IMPORTS.items() if name.startswith("adios.common")))
    assert needed and all(name.startswith("adios.common") for name in needed)
