"""Real datasets, fetched and prepared by the workflow's own steps and into its own cache."""

import subprocess
from pathlib import Path

from benchmarks import config
from benchmarks.errors import Unavailable, UserError
from benchmarks.planning.preparations import Preparation
from benchmarks.speed.remote import PYTHON, environment

STANDARD_ERROR = 2


def prepared(name: str, workdir: Path, *, threads: int) -> Path:
    """The dataset's folder. Raises `Unavailable` if it cannot be had."""
    preparation = Preparation(name, config.load({})["datasets"][name], workdir)
    preparation.begin()
    for step in ("fetch", "prepare") if preparation.summary() is None else ():
        log = preparation.folder / f"{step}.log"
        command = [*PYTHON, "-m", "benchmarks.jobs.steps", step, str(log), str(preparation.folder)]
        if subprocess.run(command, cwd=workdir, stdout=STANDARD_ERROR, env=environment(threads)).returncode:
            raise UserError(f"Could not {step} {name}; see {workdir / log}.")
    summary = preparation.summary() or {}
    if "unavailable" in summary:
        raise (UserError if summary["faulty"] else Unavailable)(summary["unavailable"])
    return workdir / preparation.folder
