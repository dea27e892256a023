"""The authors' published label orders: how near our Algorithm 1 comes, and what the difference does.

Table 3 shows the fits that predict G1 from G2.
"""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.analysis.frame import ADIOS, Fits, Frame
from benchmarks.experiments import repeats
from benchmarks.experiments.study import row_name
from benchmarks.experiments.table4_authors import LEADS, leads
from benchmarks.records.runs import PARTITION, Cell, Run, Scope
from benchmarks.tables import Row, Table, Value, told, values

TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    settings = scope.settings
    for dataset, seed in repeats(scope):
        if dataset not in settings["orders"]:
            continue
        theirs = {"order": settings["orders"][dataset]}
        halved = theirs | {"g1_size": settings["g1_sizes"].get(dataset, 0.5)}
        yield Cell(Run("reverse", dataset, "mlp", seed, options=halved), "g2")
        yield Cell(Run("multilabel", dataset, ADIOS, seed, options=theirs), "theirs")
        for method in ADIOS, "mlp":
            yield Cell(Run("multilabel", dataset, method, seed))
        if dataset in settings["test_rows"]:
            halved = halved | {"test_rows": settings["test_rows"][dataset]}
        for reading in settings["readings"] if seed == 0 else ():
            yield Cell(
                Run("orders", dataset, PARTITION, options=halved | {"reading": reading}), row_name(reading)
            )


def tables(frame: Frame) -> dict[str, Table]:
    fits = frame.fits("orders")
    header = ["Order", "G1 size", "Shared with theirs, %", "Of the 50 commonest", "Labels a row"]
    return {
        "orders": told(header, values.by_dataset(fits.where(method=PARTITION), _readings), "authors.orders"),
        "orders-leads": told(
            ["Lead", *LEADS], values.by_dataset(fits, _leads), "authors.orders_leads", frame
        ),
    }


def _readings(fits: Fits) -> Iterator[Row]:
    def row(name: str, own: Fits, whose: str) -> Row:
        if not own.done:
            return [Value(name), *[values.gap(own)] * 4]
        facts = [entry.facts for entry in own.done]
        shared, commonest, a_row = (
            fmean(each[whose][key] for each in facts) for key in ("shared", "commonest", "labels_a_row")
        )
        numbers = [(facts[0]["size"], 0), (100 * shared, 1), (commonest, 1), (a_row, 1)]
        return [values.label(name, own), *(values.number(*number) for number in numbers)]

    yield row("The authors'", fits, "theirs")
    for reading, own in fits.by("setting").items():
        yield row(reading, own, "ours")


def _leads(fits: Fits) -> Iterator[Row]:
    ours, mlp = (fits.where(method=method, setting="") for method in (ADIOS, "mlp"))
    theirs = fits.where(setting="theirs")
    pairs = {
        "Our order, over the MLP": (ours, mlp),
        "Their order, over the MLP": (theirs, mlp),
        "Their order, over ours": (theirs, ours),
    }
    for name, (first, second) in pairs.items():
        if first and second:
            yield [values.label(name, first + second), *leads(first, second)]
