"""Writing an experiment's tables and figures. The Snakefile imports this, so it loads nothing numerical."""

import importlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from benchmarks.experiments import load
from benchmarks.records import storage, written
from benchmarks.records.results import Results
from benchmarks.report.long_table import write_metrics
from benchmarks.report.reuse import Drawings
from benchmarks.tables import latex, markdown, spreadsheet
from benchmarks.tables.model import Table

# The figures of these experiments show the fits of others. Any other figure is given only its own.
_ABOUT_OTHERS = ("table4", "table5", "leaderboard")


def write_everything(results: Results, out: Path, drawings: Drawings) -> None:
    """Fill an empty folder with what the results hold. A figure that still stands in `drawings` is copied."""
    from benchmarks.report import page

    write_metrics(results.whole, out)
    tables = {name: load(name).tables(results) for name in results.experiments}
    held = [name for name in tables if results.select(name) or _has_measurements(tables[name].values())]
    for experiment in held:
        for stem, table in tables[experiment].items():
            write_table(table, stem, out)
        shown = results
        if experiment not in _ABOUT_OTHERS:
            shown = replace(results, experiments=[experiment], entries=results.select(experiment))
        for name in figure_names([experiment]):
            if drawings.is_current(name, shown):
                drawings.copy(name, out)
            else:
                write_figure(shown, name, out)
                hashes = written.hashes_in(out, f"figures/{name}.*")
                drawings.note(name, shown, hashes)
    page.write(replace(results, experiments=held), out)


def _has_measurements(tables: Iterable[Table]) -> bool:
    values = (value for table in tables for row in table.rows for value in row)
    return any(value.number is not None and not value.published for value in values)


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
    from benchmarks.report import saving, style

    module = importlib.import_module(f"benchmarks.report.figures.{name.replace('-', '_')}")
    with style.applied(results.config.get("style", "")):
        figure = module.draw(subject or results)
        if figure is not None:
            saving.save(figure, out / "figures", name)


def figure_names(experiments: Iterable[str]) -> list[str]:
    modules = (module for name in experiments for module in getattr(load(name), "FIGURES", ()))
    return list(dict.fromkeys(module.replace("_", "-") for module in modules))
