"""adios-bench plots"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._options import Folder, Metrics, Names
from benchmarks.commands._results import opened


def plots(
    results: Folder = None,
    out: Annotated[Path, typer.Option(help="Where to draw.", metavar="DIR")] = Path("results/plots"),
    metrics: Metrics = None,
    methods: Names = None,
    datasets: Names = None,
    style: Annotated[Path | None, typer.Option(help="A Matplotlib style file.", metavar="FILE")] = None,
) -> None:
    """Redraw the tables, figures and report from a results folder."""
    from benchmarks.config import read_style
    from benchmarks.dag.conclusion import complaint
    from benchmarks.report.redraw import redraw

    loaded = opened(results, metrics=metrics, methods=methods, datasets=datasets)
    if style:
        loaded = replace(
            loaded, config=loaded.config | {"style": read_style(style)}, narrowed_from=loaded.whole
        )
    redraw(loaded, out)
    print(f"Drew {loaded.folder}, as its last run left it. Report: {out / 'report.html'}")
    if damaged := [entry.reason for entry in loaded.entries if entry.state == "damaged"]:
        raise SystemExit(complaint(f"{reason} `adios-bench run` makes it again." for reason in damaged))
