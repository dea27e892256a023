"""Table 3: the labels of G2, predicted by an MLP from the features or from the true labels of G1."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import views
from benchmarks.analysis.columns import Column
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.printed import printed_row
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Note, Row, Table, Value, say, told, values

TASK = "multilabel"

_INPUTS = {"x": "X", "g1": "G1"}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.datasets:
        g1_size = scope.settings["g1_sizes"].get(dataset, 0.5)
        for inputs in _INPUTS if dataset in scope.with_features else ["g1"]:
            options = {"inputs": inputs, "g1_size": g1_size}
            for seed in scope.seeds:
                yield Cell(Run("multilabel", dataset, "mlp", seed, options=options), inputs)


def tables(frame: Frame) -> dict[str, Table]:
    fits = frame.fits("table3")
    shown = fits.columns(["macro_f1", "p@5"])
    header = ["Predicted from", "Inputs", *(f"{column.title} on G2" for column in shown)]
    blocks = values.of_experiment(frame, "table3", lambda own: values.best_in_bold(_rows(own, shown)))
    return {"table3": told(header, blocks, "paper.table3", fits, shown)}


def _rows(fits: Fits, shown: list[Column]) -> Iterator[Row]:
    frame, dataset = fits.frame, fits.dataset
    for setting, name in _INPUTS.items():
        if own := fits.where(setting=setting):
            yield [values.label(name, own), _width(own), *(values.score(own, column) for column in shown)]
        elif not frame.datasets[dataset].get("has_features", True):
            yield [Value(name), Value(), *[values.without_features(frame, dataset)] * len(shown)]
        if frame.is_papers(dataset) and (paper := printed_row("table3", dataset=dataset, setting=setting)):
            numbers = (values.printed(paper.get(column.name)) for column in shown)
            yield [values.paper_label(name), values.printed(paper["inputs"]), *numbers]
    if reverse := frame.fits("orders").where(dataset=dataset, setting="g2").under(views.AS_IN_PAPER):
        label = values.label("G2, to predict G1", reverse)
        note = Note(say("authors.reversed", frame.is_papers(dataset)), "¶")
        # Of other labels, so they do not compete for bold type.
        scores = (replace(values.score(reverse, column), merit=None) for column in shown)
        yield [replace(label, notes=(note, *label.notes)), _width(reverse), *scores]


def _width(fits: Fits) -> Value:
    widths = [entry.facts["layers"][0]["width"] for entry in fits if "layers" in entry.facts]
    return values.number(widths[0]) if widths else Value()
