"""adios-bench plots"""

from pathlib import Path
from typing import Annotated

import typer


def plots(
    results: Annotated[
        Path | None, typer.Argument(help="By default the latest run, or else the reference.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to draw.", metavar="DIR")] = Path("results/plots"),
) -> None:
    """Redraw the tables, figures and report from a results folder."""
    from benchmarks.dag.conclusion import complaint
    from benchmarks.records.results import Results
    from benchmarks.report.redraw import latest, redraw

    if results and not results.exists() and ("results" / results).exists():
        results = "results" / results  # A suite's name.
    loaded = Results.load(results or latest(Path()))
    redraw(loaded, out)
    print(f"Drew {loaded.folder}, as its last run left it. Report: {out / 'report.html'}")
    if damaged := [entry.reason for entry in loaded.entries if entry.state == "damaged"]:
        raise SystemExit(complaint(f"{reason} `adios-bench run` makes it again." for reason in damaged))
