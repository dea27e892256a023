"""Where the project's own files lie, in a checkout and in an installed package alike."""

from pathlib import Path

PACKAGE = Path(__file__).absolute().parents[1]
CODE = PACKAGE.parent  # It holds our packages: a checkout, or site-packages.
PACKAGES = ("adios", "baselines", "benchmarks", "kernel_features")
WORK = ".work"  # In a results folder: what only the workflow reads. It can be deleted.
_SHIPPED = PACKAGE / "_shipped"  # A wheel carries the workflow and the reference run here.
_ROOT = _SHIPPED if _SHIPPED.is_dir() else CODE


def is_ours(file: Path) -> bool:
    return any(file.is_relative_to(CODE / package) for package in PACKAGES)


def workflow() -> Path:
    return _ROOT / "workflow"


def snakefile() -> Path:
    return _ROOT / "Snakefile"


def reference() -> Path:
    """The project's own measured run."""
    return _ROOT / "results" / "reference"
