"""What a task will take, judged by the most similar fit in this folder or in the reference run.

A fit on another dataset is scaled in proportion to size. Of the differences between processors, only bfloat16
is allowed for. The cost of a method that has never run is assumed.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.jobs.task import Task
from benchmarks.planning import sizes
from benchmarks.planning.request import Request
from benchmarks.records import machine
from benchmarks.records.formats import Record
from benchmarks.records.reference import Reference
from benchmarks.records.runs import Run, Settings

_SECONDS_TO_START = 0.5
_SECONDS_TO_SCORE_A_CELL = 5e-7  # Of a matrix of test rows × labels.
_WITHOUT_BFLOAT16 = 1.75  # How many times as long a network then trains; see docs/speed.md.
_COPIES_OF_THE_DATA = 3
# For a method that has never run.
_SECONDS_A_VALUE, _MB = 5e-7, 400
_MENTIONS_A_NETWORK = re.compile(rb"torch|[Nn]eural|MLP|ADIOS")


@dataclass(frozen=True)
class Cost:
    seconds: float  # On one core.
    mb: float
    imports: list[str]  # The libraries' modules that it loads.
    is_guess: bool  # No record has its method.

    @property
    def is_network(self) -> bool:
        return "torch" in self.imports


class _Precedent(NamedTuple):
    run: Run
    summary: Settings
    record: str
    is_references: bool


class Costs:
    def __init__(
        self, request: Request, earlier: Record, reference: Reference, result: Callable[[str], Record | None]
    ) -> None:
        """`earlier` is the folder's index, and `result` reads its records."""
        self._request, self._reference, self._result = request, reference, result
        self._precedents: dict[str, list[_Precedent]] = defaultdict(list)
        for index, is_references in (earlier, False), (reference.index, True):
            for cell in index.get("cells", []):
                run, record = Run(**cell["run"]), cell.get("previous", cell["record"])
                summary = index["datasets"][run.dataset]
                is_first = run.fold == run.seed == 0 and "from_reference" not in cell
                is_measured = "left_out" not in cell and "unavailable" not in summary
                if is_first and is_measured and (is_references or result(record)):
                    self._precedents[run.method].append(_Precedent(run, summary, record, is_references))

    def of(self, task: Task, summary: Settings) -> Cost:
        size = _size(task.run, summary)
        n_trials = task.search["trials"] if task.search else 1
        cells = summary.get("split", {}).get("test", 0) * summary.get("labels", 0) * task.is_fit
        overhead = _SECONDS_TO_START + _SECONDS_TO_SCORE_A_CELL * cells
        precedent = self._nearest(task.run, size)
        if precedent is None:
            seconds = overhead + n_trials * _SECONDS_A_VALUE * size
            return Cost(
                seconds,
                _MB + _mb_of_data(summary),
                _guessed_imports(task, self._request.workdir),
                is_guess=True,
            )

        record, search = self._read(precedent)
        seconds = fit = record.get("cpu_seconds") or record.get("fit_seconds", 0)
        if search and search["trials"]:
            a_trial = fmean(trial["cpu_seconds"] for trial in search["trials"])
            seconds += a_trial * (min(n_trials, search["size"]) - 1)
        elif not search and "tuned_with" not in record:  # Or else its tuning found nothing to try.
            seconds += fit * (n_trials - 1)
        if record.get("precision") == "bfloat16" and not self._has_bfloat16():
            seconds *= _WITHOUT_BFLOAT16
        more_data = max(_mb_of_data(summary) - _mb_of_data(precedent.summary), 0)
        return Cost(
            seconds=overhead + seconds * size / _size(precedent.run, precedent.summary),
            mb=record.get("peak_rss_mb", _MB) + more_data,
            imports=record.get(
                "imports", [name for name in ("numba", "torch") if name in record["versions"]]
            ),
            is_guess=False,
        )

    def _nearest(self, run: Run, size: float) -> _Precedent | None:
        """Of its own method, or else of one with the same estimator. Of equal ones, this folder's."""
        methods = self._request.methods
        estimator = methods[run.method].estimator if run.method in methods else None
        alike = [name for name, method in methods.items() if estimator and method.estimator == estimator]
        found = next(filter(None, map(self._precedents.get, [run.method, *alike])), [])

        def distance(precedent: _Precedent) -> tuple[bool, bool, float, bool]:
            theirs = precedent.run
            return (
                theirs.job != run.job,
                theirs.dataset != run.dataset,
                abs(math.log(_size(theirs, precedent.summary) / size)),
                (theirs.params, theirs.options) != (run.params, run.options),
            )

        return min(found, key=distance, default=None)

    def _read(self, precedent: _Precedent) -> tuple[Record, Record | None]:
        if precedent.is_references:
            run = precedent.run
            return self._reference.record(precedent.record), self._reference.search(run.dataset, run.method)
        record = self._result(precedent.record) or {}
        return record, record.get("search")

    def _has_bfloat16(self) -> bool:
        return machine.has_bfloat16() and self._request.config["networks"].get("precision") != "float32"


def _size(run: Run, summary: Settings) -> float:
    return max(sizes.of_summary(summary) * run.options.get("train_fraction", 1), 1)


def _mb_of_data(summary: Settings) -> float:
    """As a fit holds it. A sparse value is stored with its column."""
    values = sizes.values_a_row(summary)
    a_value = 4 if values == summary.get("features") else 8
    return _COPIES_OF_THE_DATA * summary.get("rows", 0) * values * a_value / 1e6


def _guessed_imports(task: Task, workdir: Path) -> list[str]:
    """Until its first fit shows, its text says whether a method should be given a GPU."""
    text, file = task.source.encode(), Path(task.source)
    if file.suffix != ".py":
        file = workdir / f"{task.source.rpartition('.')[0].replace('.', '/')}.py"
    if file.is_file():
        text = b"".join(path.read_bytes() for path in [file, *file.parent.glob("_[!_]*.py")])
    return ["torch"] if _MENTIONS_A_NETWORK.search(text) else []
