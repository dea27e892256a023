"""adios-bench speed"""

import importlib
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._options import Workdir
from benchmarks.errors import UserError
from benchmarks.records import locations


def speed(
    names: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    scale: Annotated[
        bool, typer.Option("--scale", help="Time and memory at the papers' sizes instead.")
    ] = False,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, all cores.", metavar="N")] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Timings for each median: 3.", metavar="N")
    ] = None,
    workdir: Workdir = Path(),
) -> None:
    """Time our code beside its peers."""
    if scale and repeats:
        raise UserError("--scale runs each case once, so --repeats would change nothing.")
    # A wheel carries it inside this package, so that it claims no name as common as `scripts`.
    parent = "benchmarks._shipped." if (locations.PACKAGE / "_shipped").is_dir() else ""
    command = importlib.import_module(f"{parent}scripts.speed.command")
    raise typer.Exit(command.run(names, scale=scale, threads=threads, repeats=repeats or 3, workdir=workdir))
