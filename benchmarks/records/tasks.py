"""An order: everything that one job is told."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from benchmarks.planning import fingerprints
from benchmarks.records import storage
from benchmarks.records.runs import Run, Settings


@dataclass(frozen=True)
class Order:
    """All that a job needs. Paths of records are relative to the results folder."""

    run: Run
    record: str
    data: str
    sources: list[str]  # The job's module, the method's file or dotted name, then any inner estimators.
    layers: list[Settings]  # Later wins. Each is {"values": ...} or a tuning's {"record": ..., "only": ...}.
    chosen_by: str
    search_space: Settings | None
    partition: str | None
    protocol: Settings
    fingerprints: dict[str, str]
    code: dict[str, str]
    versions: dict[str, str]

    @property
    def needs(self) -> list[str]:
        tunings = [layer["record"] for layer in self.layers if "record" in layer]
        return [*tunings, *filter(None, [self.partition])]

    @property
    def label(self) -> str:
        run = self.run
        details = [
            f"{key}={value}"
            for key, value in (run.params | run.options).items()
            if isinstance(value, str | int | float)
        ]
        verb = Path(self.record).name.partition("-")[0]
        return " ".join([verb, run.dataset, run.method, *details, *[f"seed {run.seed}"] * bool(run.seed)])

    def save(self, path: Path) -> None:
        storage.write_json(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        content = storage.read_json(path)
        return cls(**content | {"run": Run(**content["run"])})


def code_of(sources: list[str]) -> fingerprints.Code:
    """The code that decides a result: the job's, the method's, and that which builds the estimator."""
    job, *method = (Path(source) if source.endswith(".py") else source for source in sources)
    return fingerprints.code(job, *method, *(["benchmarks.jobs.estimators"] if method else []))
