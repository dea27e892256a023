"""A task: everything that one job of the rules `partition`, `tune` and `fit` is told."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.records.runs import Run, Settings


@dataclass(frozen=True)
class Task:
    """Paths of records are relative to the results folder."""

    run: Run
    record: str
    data: str
    sources: list[str]  # The job's module, the method's file or dotted name, then any inner estimators.
    layers: list[Settings]  # Later wins. Each is {"values": ...} or a tuning's {"record": ..., "only": ...}.
    chosen_by: str
    search_space: Settings | None
    partition: str | None
    fingerprints: dict[str, str]
    code: dict[str, str]
    versions: dict[str, str]

    @property
    def rule(self) -> str:
        return Path(self.record).name.partition("-")[0]

    @property
    def needs(self) -> list[str]:
        tunings = [layer["record"] for layer in self.layers if "record" in layer]
        return [*tunings, *filter(None, [self.partition])]

    @property
    def is_network(self) -> bool:
        return "torch" in self.versions

    @property
    def settings(self) -> Settings:
        """Those known beforehand: neither the class's defaults, nor what a tuning is yet to choose."""
        layers = [layer.get(kind, {}) for kind in ("if_accepted", "values") for layer in self.layers]
        return {key: value for layer in layers for key, value in layer.items()}

    @property
    def label(self) -> str:
        run = self.run
        details = [
            f"{key}={value}"
            for key, value in (run.params | run.options).items()
            if isinstance(value, str | int | float) and self.rule != "tune"
        ]
        repeats = [f"{name} {number}" for name, number in (("fold", run.fold), ("seed", run.seed)) if number]
        return " ".join([self.rule, run.dataset, run.method, *details, *repeats])
