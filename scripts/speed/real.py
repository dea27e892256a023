"""Real datasets, fetched and prepared by the workflow's own steps and into its own cache."""

from contextlib import chdir
from pathlib import Path

from benchmarks import config
from benchmarks.dag import preparing
from benchmarks.errors import Unavailable, UserError
from benchmarks.planning.preparations import Preparation


def prepared(name: str, workdir: Path, *, threads: int) -> Path:
    """The dataset's folder. Raises `Unavailable` if it cannot be had."""
    preparation = Preparation(name, config.load({})["datasets"][name], workdir.resolve())
    if not preparation.is_ready():
        workdir.mkdir(parents=True, exist_ok=True)
        with chdir(workdir):
            preparing.fetch(preparation, preparation.folder / "fetch.log")
            preparing.prepare(preparation, preparation.folder / "prepare.log", threads=threads)
    summary = preparation.summary() or {}
    if "unavailable" in summary:
        raise (UserError if summary["faulty"] else Unavailable)(summary["unavailable"])
    return workdir / preparation.folder
