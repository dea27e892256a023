"""Drawing everything from a results folder, with no dataset, network or training."""

from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.records import formats
from benchmarks.records.results import Results
from benchmarks.report import draw, page
from benchmarks.report.long_table import write_metrics


def draw_one(folder: Path, kind: str, name: str = "") -> None:
    """What one rule of the workflow draws, into the results folder itself."""
    results = Results.load(folder)
    if kind == "table":
        draw.write_tables(results, name, folder)
    elif kind == "figure":
        draw.write_figure(results, name, folder)
    else:
        {"metrics": write_metrics, "page": page.write, "all": redraw}[kind](results, folder)


def redraw(results: Results, out: Path) -> None:
    if (out / formats.INDEX).exists() and out.resolve() != results.folder.resolve():
        raise UserError(f"{out} holds another run, whose tables these would replace. Give another --out.")
    if (out / formats.INDEX).exists() and results.narrowed_from:
        raise UserError(f"{out} is the run's own folder, which shows it whole. Give another --out.")
    write_metrics(results.whole, out)
    for experiment in results.experiments:
        draw.write_tables(results, experiment, out)
    for figure in draw.figure_names(results.experiments):
        draw.write_figure(results, figure, out)
    page.write(results, out)
