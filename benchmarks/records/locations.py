"""Where the project's own files lie, in a checkout and in an installed package alike."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
WORK = ".work"  # In a results folder: what only the workflow reads. It can be deleted.
_SHIPPED = PACKAGE / "_shipped"  # A wheel carries the workflow and the reference run here.
_ROOT = _SHIPPED if _SHIPPED.is_dir() else PACKAGE.parent


def workflow() -> Path:
    return _ROOT / "workflow"


def snakefile() -> Path:
    return _ROOT / "Snakefile"


def reference() -> Path:
    """The project's own measured run."""
    return _ROOT / "results" / "reference"
