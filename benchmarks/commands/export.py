"""adios-bench export"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._gaps import print_gaps
from benchmarks.commands._options import Folder, Names
from benchmarks.commands._results import opened

_SHOWN = 5


class Format(StrEnum):
    csv = "csv"
    parquet = "parquet"


def export(
    out: Annotated[Path, typer.Option(help="Where to write.", metavar="DIR")],
    results: Folder = None,
    suffix: Annotated[Format, typer.Option("--format", help="Parquet is far smaller.")] = Format.csv,
    methods: Names = None,
    datasets: Names = None,
) -> None:
    """Write a run's metrics, its predictions and its scores by label as plain tables."""
    from benchmarks.report import exporting

    loaded = opened(results, methods=methods, datasets=datasets)
    missing = exporting.export(loaded, out, suffix.value)
    print_gaps(loaded)
    for reason in missing[:_SHOWN]:
        print(f"Left out: {reason}")
    if missing[_SHOWN:]:
        print(f"The predictions of {len(missing) - _SHOWN} more are left out.")
    print(f"Exported {loaded.folder} to {out}.")
