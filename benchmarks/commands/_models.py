"""What `fit` and `predict` share."""

import logging
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from benchmarks.errors import UserError
from benchmarks.records import written


def show_progress() -> None:
    """The steps of the work, without each epoch of a network."""
    logging.basicConfig(format="%(message)s")
    for name in ("benchmarks.models", "benchmarks.jobs"):
        logging.getLogger(name).setLevel(logging.INFO)


def check_out(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before the work, a place that cannot be written or that holds a file of the user's."""
    if out.exists() and not out.is_file():
        raise UserError(f"--out needs the name of a file, which {out} is not.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise UserError(f"--out would replace {out}, which this command reads. Choose another name.")
    try:
        TemporaryFile(dir=next(folder for folder in out.absolute().parents if folder.exists())).close()
    except OSError as error:
        raise UserError(f"Cannot write {out}: {error.strerror}.") from error
    written.check(out.parent, names=[out.name])
