"""Writing an experiment's tables and figures. The Snakefile imports this, so it loads nothing numerical."""

import importlib
from collections.abc import Iterable
from pathlib import Path

from benchmarks.experiments import load
from benchmarks.records import storage
from benchmarks.records.results import Results
from benchmarks.tables import latex, markdown, spreadsheet
from benchmarks.tables.model import Table

# Without dates or versions, the same results give the same bytes.
_METADATA = {"png": {"Software": None}, "pdf": {"CreationDate": None, "Creator": None, "Producer": None}}


def write_tables(results: Results, experiment: str, out: Path) -> None:
    """Write `out/tables/<stem>.{md,tex,csv}` for each of the experiment's tables."""
    for stem, table in load(experiment).tables(results).items():
        write_table(table, stem, out)


def write_table(table: Table, stem: str, out: Path) -> None:
    texts = {"md": markdown.render(table), "tex": latex.render(table, stem), "csv": spreadsheet.render(table)}
    for suffix, text in texts.items():
        storage.write_text(out / "tables" / f"{stem}.{suffix}", text)


def write_figure(results: Results, name: str, out: Path, subject: object = None) -> None:
    """Write `out/figures/<name>.{png,pdf}`, from `subject` if it is not drawn from the results alone."""
    from benchmarks.report import style

    module = importlib.import_module(f"benchmarks.report.figures.{name.replace('-', '_')}")
    with style.applied(results.config.get("style", "")):
        figure = module.draw(subject or results)
        for suffix, metadata in _METADATA.items():
            with storage.atomic(out / "figures" / f"{name}.{suffix}") as scratch:
                figure.savefig(scratch, metadata=metadata)
            figure.set_layout_engine("none")  # It is laid out now, which takes as long as the drawing.


def figure_names(experiments: Iterable[str]) -> list[str]:
    modules = (module for name in experiments for module in getattr(load(name), "FIGURES", ()))
    return list(dict.fromkeys(module.replace("_", "-") for module in modules))
