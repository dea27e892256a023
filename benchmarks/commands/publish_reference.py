"""adios-bench publish-reference"""

from pathlib import Path
from typing import Annotated

import typer


def publish_reference(
    results: Annotated[Path, typer.Argument(help="A finished run.")],
    out: Annotated[Path, typer.Option(help="The reference run.", metavar="DIR")] = Path("results/reference"),
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Lose the cells of these datasets that the run lacks.")
    ] = False,
) -> None:
    """Put a finished run's datasets into the reference run, which keeps its others."""
    from benchmarks.records.publishing import publish
    from benchmarks.records.results import Results
    from benchmarks.report.redraw import check_folder, draw_folder

    check_folder(out, Results.load(results).experiments)
    publish(results, out, drop_missing=drop_missing)
    draw_folder(out)
    print(f"Wrote {out}.")
