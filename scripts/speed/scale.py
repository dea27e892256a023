"""The cases at the papers' sizes, and their limits on memory."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import config
from benchmarks.config import methods
from benchmarks.records.storage import digest

from . import real
from .remote import remote

Row = dict[str, Any]

GENERATED = Path("data/generated")
BIOASQ = {"rows": 1_181_338, "features": 500, "labels": 4587, "cardinality": 4.7}
SSFL = {"labelled": 50_000, "unlabelled": 1_000_000, "features": 1_000_000, "per_row": 115}
# Of the cases `growth-*`, which also run on a tenth of these rows.
GROWN: dict[str, Row] = {
    "multilabel": {"rows": 20_000, "features": 500, "labels": 81, "cardinality": 2.4},
    "binary": SSFL | {"labelled": 20_000, "unlabelled": 60_000},
}
ADIOS_LIMIT_MB, OTHERS_LIMIT_MB, SSFL_LIMIT_MB = 8_000, 24_000, 6_000


def cases(workdir: Path, *, threads: int) -> dict[str, Callable[[], Iterator[Row]]]:
    """Every case by its name, with one for each method that a run in `workdir` would find."""
    runner = _Runner(workdir, threads)
    found = methods.discover(runner.config["methods"], workdir).values()
    return {
        "nus-wide": runner.nus_wide,
        **{
            f"ssfl-{method.name}": partial(runner.ssfl, method) for method in found if method.task == "binary"
        },
        "bioasq": runner.bioasq,
        **{f"bioasq-{m.name}": partial(runner.towards_bioasq, m) for m in found if m.task == "multilabel"},
        **{f"growth-{method.name}": partial(runner.growth, method) for method in found},
    }


def extrapolate(hundredth: Row, tenth: Row) -> Row:
    """Full size. Memory follows the line through both; time that line or their power law, if that is more."""

    def on_line(key: str) -> float:
        return tenth.get(key, 0) + 10 * max(tenth.get(key, 0) - hundredth.get(key, 0), 0)

    growth = tenth["seconds"] / hundredth["seconds"]
    return {
        "stage": tenth["stage"],
        "seconds": max(on_line("seconds"), tenth["seconds"] * growth),
        "peak_mb": on_line("peak_mb") + on_line("whole_forest_mb"),
        "whole_forest": "whole_forest_mb" in tenth,
        "extrapolated": True,
    }


class _Runner:
    def __init__(self, workdir: Path, threads: int) -> None:
        self.workdir, self.threads, self.config = workdir, threads, config.load({})
        self.replicates = self.config["protocol"]["replicates"]

    def nus_wide(self) -> Iterator[Row]:
        folder = real.prepared("nus-wide", self.workdir, threads=self.threads)
        for stage in self._stages("partition", folder):
            yield stage | {"data": "NUS-WIDE's real labels"}

    def ssfl(self, method: methods.Method) -> Iterator[Row]:
        yield self._one(method, SSFL) | {"data": "generated, SSFL's shape", "limit_mb": SSFL_LIMIT_MB}

    def bioasq(self) -> Iterator[Row]:
        for stage in self._stages("adios", self._generated("multilabel", BIOASQ), replicates=self.replicates):
            yield stage | {"data": _bioasq_label(BIOASQ["rows"]), "limit_mb": ADIOS_LIMIT_MB}

    def towards_bioasq(self, method: methods.Method) -> Iterator[Row]:
        measured = []
        for shape, row in self._tenfold(method, _tenth(BIOASQ)):
            measured.append(row)
            yield row | {"data": _bioasq_label(shape["rows"])}
        yield extrapolate(*measured) | {"data": _bioasq_label(BIOASQ["rows"]), "limit_mb": OTHERS_LIMIT_MB}

    def growth(self, method: methods.Method) -> Iterator[Row]:
        for shape, row in self._tenfold(method, GROWN[method.task]):
            yield row | {"data": f"generated, {shape.get('rows') or shape['labelled']:,} labelled rows"}

    def _tenfold(self, method: methods.Method, shape: Row) -> Iterator[tuple[Row, Row]]:
        """A tenth of the shape's rows and then all, each with what was measured."""
        yield _tenth(shape), (small := self._one(method, _tenth(shape)))
        large = self._one(method, shape)
        yield shape, large | {"growth": {key: large[key] / small[key] for key in ("seconds", "peak_mb")}}

    def _one(self, method: methods.Method, shape: Row) -> Row:
        if method.task == "binary":
            arguments = _recipe(method, "ssfl") | {"poster": self.config["experiments"]["ssfl-method"]}
        else:
            arguments = _recipe(method, "bioasq") | {"replicates": self.replicates}
        (row,) = self._stages(method.task, self._generated(method.task, shape), **arguments)
        return row

    def _stages(self, workload: str, folder: Path, **arguments: Any) -> Iterator[Row]:
        function = f"{__package__}.workloads:{workload}"
        with remote(function, threads=self.threads, folder=str(folder), **arguments) as stages:
            yield from stages

    def _generated(self, task: str, shape: Row) -> Path:
        return generated(task, shape, self.workdir, threads=self.threads)


def generated(task: str, shape: Row, workdir: Path, *, threads: int) -> Path:
    """The folder of a generated dataset, which is written on first use."""
    code = Path(__file__).with_name("generated.py").read_text(encoding="utf-8")
    folder = workdir / GENERATED / f"{task}-{digest([shape, code])}"
    ensure = f"{__package__}.generated:ensure"
    with remote(ensure, threads=threads, folder=str(folder), task=task, shape=shape) as steps:
        next(steps)
    return folder


def _tenth(shape: Row) -> Row:
    return shape | {key: shape[key] // 10 for key in shape.keys() & {"rows", "labelled", "unlabelled"}}


def _recipe(method: methods.Method, dataset: str) -> Row:
    return {
        "source": method.estimator or str(method.file),
        "settings": method.defaults | method.fixed(dataset),
    }


def _bioasq_label(rows: float) -> str:
    return f"generated, BioASQ's shape, {rows:,} rows"
