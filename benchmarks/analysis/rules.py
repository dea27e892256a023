"""The rules of judgement: the configuration's section `verdicts`, as the run had it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Rules:
    level: float
    min_seeds: int
    matches: dict[str, float]
    stable: float
    nearly_all: float
    # For results that were stored without it.
    negligible: dict[str, float] = field(default_factory=lambda: {"score": 0.01, "auc": 0.001, "ratio": 1.25})

    def too_few(self, seeds: int | None) -> bool:
        """Whether to withhold a verdict. `seeds` is None for a deterministic method."""
        return seeds is not None and seeds < self.min_seeds
