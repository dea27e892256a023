"""adios-bench compare"""

import json
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._options import Json, Metrics, Names
from benchmarks.commands._results import opened
from benchmarks.errors import UserError


def compare(
    first: Annotated[str, typer.Argument(help="A method, such as yours.", metavar="A")],
    second: Annotated[str, typer.Argument(help="The method to set it against.", metavar="B")],
    results: Annotated[
        Path | None, typer.Option(help="By default the latest run, or else the reference.", metavar="DIR")
    ] = None,
    metrics: Metrics = None,
    datasets: Names = None,
    as_json: Json = False,
) -> None:
    """Say whether one method is better than another, on each dataset and across them."""
    from benchmarks.analysis import comparison
    from benchmarks.analysis.frame import Frame
    from benchmarks.tables import markdown, say
    from benchmarks.tables.comparison import tables

    if first == second:
        raise UserError("Name two different methods.")
    frame = Frame.of(opened(results, metrics=metrics, methods=f"{first},{second}", datasets=datasets))
    found = comparison.compare(frame, first, second)
    summary = say("compare.summary", found)
    if as_json:
        print(json.dumps({"results": str(frame.folder), **found.as_json(), "summary": summary}, indent=1))
    else:
        print(f"From {frame.folder}.\n", *map(markdown.render, tables(found).values()), summary, sep="\n")
