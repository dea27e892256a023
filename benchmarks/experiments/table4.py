"""Table 4: our contest of every method on every dataset.

The paper's numbers belong beside `table4-authors`. They are shown here for a dataset that lacks those fits.
"""

from collections.abc import Iterator

from benchmarks.analysis import columns, views
from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import lead
from benchmarks.analysis.frame import ADIOS, Fits, Frame
from benchmarks.analysis.printed import printed_row, printed_table
from benchmarks.experiments import table4_authors
from benchmarks.records.formats import LABEL_BANDS
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Block, Row, Table, Value, effects, told, values

TASK = "multilabel"
FIGURES = ("cost",)

_NETWORKS = (ADIOS, "mlp-matched", "mlp")
# What a network's size is worth depends on the thresholds, so the lead is split under each kind.
_THRESHOLDS = {views.AS_IN_PAPER: "the paper's thresholds", views.TEST: "Table 4's thresholds"}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.with_features:
        for method in scope.methods:
            for seed in scope.seeds:
                yield Cell(Run("multilabel", dataset, method, seed))


def tables(frame: Frame) -> dict[str, Table]:
    fits = frame.fits("table4")
    shown = fits.columns()
    on_papers = fits.on(filter(frame.is_papers, frame.datasets))
    apart = [name for name in on_papers.by("dataset") if table4_authors.is_finished(frame, name)]
    mixed = on_papers.only(lambda entry: entry.dataset not in apart)
    blocks = values.of_experiment(frame, "table4", lambda own: _rows(own, shown, mixed))
    told_of = fits, shown, mixed.only(views.differs_from_paper)
    given = [name for name in fits.by("dataset") if frame.datasets[name].get("has_given_test")]
    return {
        "table4": told(["Method", *values.titles(shown)], blocks, "paper.table4", *told_of, given, apart),
        "table4-thresholds": _thresholds(fits),
        "table4-labels": _by_band(fits),
        "table4-ranking": _by_decisions(on_papers),
    }


def _rows(fits: Fits, shown: list[Column], mixed: Fits) -> Iterator[Row]:
    methods = fits.by("method")
    for (method, own), row in zip(methods.items(), values.scored_rows(methods, shown), strict=True):
        yield row
        paper = printed_row("table4", dataset=fits.dataset, method=method)
        if mixed.where(dataset=fits.dataset) and any(column.name in paper for column in shown):
            name, recut = fits.frame.name_of(method), own.under(views.AS_IN_PAPER)
            if any(views.stored_part(e, recut.view, column.name) for e in own.done for column in shown):
                scores = (values.score(recut, column) for column in shown)
                yield [values.label(f"{name}, with the paper's thresholds", own), *scores]
            yield [values.paper_label(name), *(values.printed(paper.get(column.name)) for column in shown)]


def _thresholds(fits: Fits) -> Table:
    """On the datasets where the three networks were scored under both kinds of threshold."""
    recut = fits.only(views.differs_from_paper).by("dataset")
    datasets = [fits.where(dataset=name) for name in recut if recut[name].by("method").keys() >= {*_NETWORKS}]
    shown = fits.columns(columns.F1)
    blocks = [
        Block([_split(own.under(view), column) for own in datasets], Value(f"{column.title}, under {name}"))
        for column in shown
        for view, name in _THRESHOLDS.items()
    ]
    header = ["Dataset", *effects.with_widths(["Lead", "Size", "Chain"])]
    return told(header, blocks, "paper.table4_thresholds", shown)


def _split(fits: Fits, column: Column) -> Row:
    adios, matched, mlp = (fits.where(method=method) for method in _NETWORKS)
    row = [values.dataset_label(fits.frame, fits.dataset)]
    for first, second in (adios, mlp), (matched, mlp), (adios, matched):
        row += effects.effect(lead(first, second, column.name), column, fits.frame.level)
    return row


def _by_band(fits: Fits) -> Table:
    def rows(own: Fits) -> list[Row]:
        return values.best_in_bold(
            [values.label(method, cell), *(values.score(cell.under(band), f1) for band in LABEL_BANDS)]
            for method, cell in own.by("method").items()
            if cell.under(LABEL_BANDS[0]).measured(f1.name)  # No fit of the first release has them.
        )

    f1 = Column("macro_f1")
    header = ["Method", *(band.partition("=")[2].capitalize() for band in LABEL_BANDS)]
    return told(header, values.by_dataset(fits, rows), "paper.table4_labels", fits)


def _by_decisions(fits: Fits) -> Table:
    """Only where the paper gives numbers to explain."""

    def rows(own: Fits) -> Iterator[Row]:
        for paper in printed_table("table4", dataset=own.dataset):
            name, cell = fits.frame.name_of(paper["method"]), own.where(method=paper["method"])
            by_decisions = cell.under(views.BY_DECISIONS)
            if by_decisions.measured("p@1"):
                for how, ranked in ("scores", cell), ("0/1 predictions", by_decisions):
                    scores = (values.score(ranked, column) for column in shown)
                    yield [values.label(f"{name}, by its {how}", cell), *scores]
                yield [values.paper_label(name), *(values.printed(paper[column.name]) for column in shown)]

    shown = [Column("p@1"), Column("p@5"), Column("p@10")]
    return told(
        ["Method", *values.titles(shown)], values.by_dataset(fits, rows), "paper.table4_ranking", fits
    )
