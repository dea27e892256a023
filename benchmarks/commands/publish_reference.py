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
    """Put a finished run's datasets into the reference run, which keeps its others.

    The run must follow the same protocol, and hold no generated data and
    nothing taken from the reference.
    """
    from benchmarks.planning import review
    from benchmarks.records.publishing import publish
    from benchmarks.report.redraw import check_folder, draw_folder

    finished = review.to_publish(results)
    check_folder(out, finished.experiments)
    publish(finished, out, drop_missing=drop_missing)
    draw_folder(out)
    print(f"Wrote {out}.")
