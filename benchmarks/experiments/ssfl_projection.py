"""Beyond the poster: the AUC that stage C costs RankBoost's features, beside their effective rank."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import pipelines
from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import lead
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Row, Table, effects, poster, values

NAME = "ssfl-projection"
TASK = "binary"
FIGURES = ("ssfl-projection",)

_RANK = Column("effective_rank", percent=False, digits=1)


def cells(scope: Scope) -> Iterator[Cell]:
    for pair in pipelines.projection_rows(scope.settings):
        params = {"n_rounds": pair[0].rounds}
        options = {"parts": {each.name: each.options for each in pair}, "effective_rank": True}
        for dataset in scope.datasets:
            for seed in scope.seeds:
                run = Run("kernel", dataset, pair[0].kernel, seed, params, options)
                yield from (Cell(run, each.name, each.name) for each in pair)


def tables(frame: Frame) -> dict[str, Table]:
    header = ["Kernel", "T", "Effective rank", "A→D", "A→C→D", *effects.with_widths(["Loss"]), "Poster"]
    return poster.table(frame, NAME, header, _rows)


def ranks(fits: Fits) -> list[float]:
    """One for each fold. RankBoost is deterministic, so one seed's is every seed's."""
    return list({entry.fold: entry.facts["effective_rank"] for entry in fits.done}.values())


def posters_loss(direct: pipelines.Pipeline, projected: pipelines.Pipeline) -> float | None:
    before, after = (each.printed("ssfl-stages") for each in (direct, projected))
    return float(before["auc"]) - float(after["auc"]) if before and after else None


def _rows(fits: Fits) -> Iterator[Row]:
    for direct, projected in pipelines.projection_rows(fits.frame.settings(NAME)):
        if before := direct.among(fits):
            after, theirs = projected.among(fits), posters_loss(direct, projected)
            yield [
                values.label(direct.kernel, before),
                values.number(direct.rounds or 0),
                replace(values.summarised(before, ranks(before), _RANK), merit=None),
                values.score(before, poster.AUC),
                values.score(after, poster.AUC),
                *effects.effect(lead(before, after, "auc"), poster.AUC, fits.frame.level),
                values.printed(None if theirs is None else f"{theirs:+.4f}"),
            ]
