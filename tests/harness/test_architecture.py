"""Imports go one way, and what must be light stays light."""

import ast
import subprocess
import sys

import pytest

from tests.workflow.project import ROOT

METHODS = {"adios", "baselines", "kernel_features"}
# What each folder stands on. It may import these, and whatever they may.
STANDS_ON = {
    "commands": {"dag", "models", "speed"},
    "speed": {"dag"},
    "models": {"planning"},
    "dag": {"planning", "report"},
    "planning": {"config", "experiments", "jobs"},
    "report": {"verdicts"},
    "verdicts": {"experiments"},
    "experiments": {"tables"},
    "tables": {"analysis"},
    "analysis": {"metrics"},
    "jobs": {"data", "metrics"},
    "config": {"data"},
    "data": {"records"},
    "metrics": {"records"},
    "records": {"errors", "baselines"},
    "baselines": {"adios", "kernel_features"},
    "adios": set(),
    "kernel_features": {"adios"},
    "errors": set(),
}


def below(folder):
    return {folder}.union(*map(below, STANDS_ON[folder]))


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            for alias in node.names:
                top, *rest = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if top in {*METHODS, "benchmarks"}:
                    yield rest[0] if top == "benchmarks" else top


def loaded_by(program):
    code = f"import sys\ntry:\n    {program}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


@pytest.mark.parametrize("folder", sorted(STANDS_ON.keys() - {"errors"}))
def test_imports_go_one_way(folder):
    files = (ROOT / folder if folder in METHODS else ROOT / "benchmarks" / folder).rglob("*.py")
    assert not [(f.name, name) for f in files for name in imported_by(f) if name not in below(folder)]


def test_the_harness_has_no_loose_modules():
    found = {path.stem for path in (ROOT / "benchmarks").glob("[!_]*")}
    assert found <= {"cli", *STANDS_ON}


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_help_and_list_import_nothing_numerical(arguments):
    loaded = loaded_by(f"from benchmarks.cli import app; app({arguments})")
    assert not loaded & {"torch", "sklearn", "numpy"}


def test_the_snakefile_imports_nothing_numerical():
    program = "import benchmarks.dag.session, benchmarks.experiments as e; [e.load(n) for n in e.names()]"
    assert not loaded_by(program) & {"torch", "sklearn", "numpy", "matplotlib"}


def test_a_plain_method_loads_neither_torch_nor_another_method():
    loaded = loaded_by(
        "import benchmarks.jobs.fits.multilabel; from baselines import PLST, FastXML; "
        "PLST(threshold='adaptive').fit([[0], [1]], [[0, 1], [1, 0]])"
    )
    assert "torch" not in loaded and "baselines.br" not in loaded
