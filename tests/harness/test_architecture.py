"""Imports go one way, and what must be light stays light."""

import subprocess
import sys

import pytest

from benchmarks.planning import fingerprints
from tests.workflow.project import ROOT

MAY_IMPORT = {
    "adios": {"adios"},
    "kernel_features": {"kernel_features"},
    "baselines": {"adios", "baselines", "kernel_features"},
}


def loaded_by(program):
    code = f"import sys\ntry:\n    {program}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_method_packages_know_nothing_of_the_harness(package):
    code = fingerprints.code(*(ROOT / package).rglob("*.py"))
    assert {file.split("/")[0] for file in code.files} <= MAY_IMPORT[package]
    assert "snakemake" not in code.versions


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_help_and_list_import_nothing_numerical(arguments):
    loaded = loaded_by(f"from benchmarks.cli import app; app({arguments})")
    assert not loaded & {"torch", "sklearn", "numpy"}


def test_the_snakefile_imports_nothing_numerical():
    program = "import benchmarks.dag.session, benchmarks.experiments as e; [e.load(n) for n in e.names()]"
    assert not loaded_by(program) & {"torch", "sklearn", "numpy", "matplotlib"}


def test_the_fingerprint_covers_every_project_module_that_python_loads():
    loaded = loaded_by("import benchmarks.jobs.fits.multilabel; from baselines import PLST, FastXML")
    code = fingerprints.code("benchmarks.jobs.fits.multilabel", "baselines.PLST", "baselines.FastXML")
    covered = {file.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for file in code.files}
    assert {name for name in loaded if name.split(".")[0] in {*MAY_IMPORT, "benchmarks"}} == covered
    assert "torch" not in loaded and "baselines.br" not in loaded
