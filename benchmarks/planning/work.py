"""What a plan still has to do, judged by what its results folder holds. It writes nothing."""

import hashlib
import zipfile
from functools import cached_property
from pathlib import Path

from benchmarks.jobs.task import Task
from benchmarks.planning import fingerprints
from benchmarks.planning.availability import Summaries
from benchmarks.planning.host import Host
from benchmarks.planning.plan import Plan
from benchmarks.planning.preparations import Preparation
from benchmarks.planning.request import Request
from benchmarks.planning.scoring import scoring
from benchmarks.records import formats, locations

_DRAWING_CODE = ("analysis", "experiments", "report", "verdicts")


class Work:
    def __init__(
        self, request: Request, host: Host | None = None, summary_of: Summaries = Preparation.summary
    ) -> None:
        self.plan, self.scoring, self._folder = (
            Plan(request, host, summary_of),
            scoring(request),
            request.folder,
        )
        self.stamp_file = request.folder / locations.WORK / "drawn"

    @cached_property
    def to_do(self) -> dict[str, Task]:
        """The tasks without a sound record."""
        return {record: task for record, task in self.plan.tasks.items() if not self.plan.result(record)}

    @cached_property
    def to_refit(self) -> dict[str, Task]:
        """Those that lack a metric, and whose predictions have left the cache."""
        return {
            record: task
            for record, task in self.plan.tasks.items()
            if self.scoring.due(self.plan.result(record) or {}) and not self._has_predictions(record)
        }

    @cached_property
    def to_evaluate(self) -> set[str]:
        """Fits of earlier runs too, as far as their predictions are at hand."""
        found = {record for record, task in (self.to_do | self.to_refit).items() if task.rule == "fit"}
        for record in {cell["record"] for cell in self.plan.index["cells"] if "from_reference" not in cell}:
            content = self.plan.result(record) or {}
            if not self.scoring.is_met(content) and (
                self._has_predictions(record) or not self.scoring.due(content)
            ):
                found.add(record)
        return found

    def stamp(self) -> str:
        """Changes with the drawings as they are now, and with what they are made from."""
        files = [*self._folder.glob("tables/*"), *self._folder.glob("figures/*")]
        files += [*self._folder.glob("metrics.csv"), *self._folder.glob("report.html")]
        return fingerprints.digest([self._drawn_from, _hashes(files)])

    @cached_property
    def _drawn_from(self) -> str:
        """Changes with all that the drawings are made from, but for the records."""
        files = [path for name in _DRAWING_CODE for path in (locations.PACKAGE / name).rglob("*.*")]
        files += locations.reference().glob(formats.INDEX)
        return fingerprints.digest([_hashes(files), self.plan.index, self.scoring.fingerprints])

    @cached_property
    def is_drawn(self) -> bool:
        is_stamped = self.stamp_file.exists() and self.stamp_file.read_bytes() == self.stamp().encode()
        return is_stamped and self.plan.is_written()

    def _has_predictions(self, record: str) -> bool:
        return zipfile.is_zipfile(formats.scores_file(Path(self._folder, record)))


def _hashes(paths: list[Path]) -> list[str]:
    files = (path for path in paths if path.is_file() and path.suffix != ".pyc")
    return sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in files)
