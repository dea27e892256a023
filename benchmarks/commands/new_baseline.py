"""adios-bench new-baseline"""

import re
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from benchmarks import config
from benchmarks.commands._options import Workdir
from benchmarks.config import methods
from benchmarks.errors import UserError, unknown
from benchmarks.records import storage
from benchmarks.records.runs import PARTITION


def new_baseline(
    name: str,
    task: Annotated[str, typer.Option(help="multilabel, or binary for the poster's.")] = "multilabel",
    workdir: Workdir = Path(),
) -> None:
    """Write baselines/NAME.py, a working method to edit."""
    name, path = _write(name, task, workdir)
    print(f"Wrote {path}. Compare it with the others: adios-bench run --methods {name} --with-reference")


def _write(name: str, task: str, workdir: Path) -> tuple[str, Path]:
    """Write a working method to edit. Returns its name on the command line, and its file."""
    if task not in methods.TASK_FOLDERS:
        raise unknown("task", task, methods.TASK_FOLDERS)
    if not methods.NAME.fullmatch(name):
        raise UserError(
            f"{name!r} cannot name a baseline: begin with a letter, then use letters, digits, - and _."
        )
    name = name.replace("_", "-")
    taken = {
        *methods.discover(config.load({})["methods"], workdir),
        *methods.TASK_FOLDERS.values(),
        PARTITION,
    }
    if name.lower() in {other.lower() for other in taken}:
        raise UserError(f"The name {name!r} is taken. Choose another.")
    path = workdir / "baselines" / methods.TASK_FOLDERS[task] / f"{name.replace('-', '_')}.py"
    template = Template((Path(__file__).parent / "templates" / f"{task}.py.in").read_text(encoding="utf-8"))
    class_name = "".join(word.capitalize() for word in re.split("-+", name)) + "Baseline"
    storage.write_text(path, template.substitute(name=name, class_name=class_name))
    return name, path
