"""All the verdicts on one results folder."""

from dataclasses import dataclass
from typing import Self

from benchmarks.records import formats, locations
from benchmarks.records.results import Results
from benchmarks.verdicts.claims import Assessment, assess
from benchmarks.verdicts.matches import Match, match
from benchmarks.verdicts.rules import Rules


@dataclass(frozen=True)
class Judgement:
    results: Results
    rules: Rules
    claims: dict[str, Assessment]
    matches: list[Match]

    @classmethod
    def of(cls, results: Results) -> Self:
        return cls(results, Rules.of(results.config), assess(results), match(results))

    @property
    def has_verdicts(self) -> bool:
        return any(assessment.basis for assessment in self.claims.values())


def of_reference(beside: Results) -> Judgement | None:
    """The reference run's, by its own rules. None if there is no such run, or if it is `beside` itself."""
    folder = locations.reference()
    if not (folder / formats.INDEX).exists() or folder.samefile(beside.folder):
        return None
    return Judgement.of(Results.load(folder))
