"""adios-bench speed"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._options import Workdir


def speed(
    names: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    scale: Annotated[
        bool, typer.Option("--scale", help="Time and memory at the papers' sizes instead.")
    ] = False,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, all cores.", metavar="N")] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Timings for each median.", metavar="N")] = 3,
    workdir: Workdir = Path(),
) -> None:
    """Time our code beside its peers."""
    from benchmarks.speed import command

    raise typer.Exit(
        command.run(names or None, scale=scale, threads=threads, repeats=repeats, workdir=workdir.resolve())
    )
