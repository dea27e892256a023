"""All the verdicts on one results folder."""

from dataclasses import dataclass
from typing import Self

from benchmarks.records import formats, locations
from benchmarks.records.results import Results
from benchmarks.verdicts import adios_claims, poster_claims
from benchmarks.verdicts.claims import Assessment, assess
from benchmarks.verdicts.matches import Match, match
from benchmarks.verdicts.rules import Rules

WORKS = {"ADIOS": adios_claims.CLAIMS, "The SSFL poster": poster_claims.CLAIMS}


@dataclass(frozen=True)
class Judgement:
    results: Results
    rules: Rules
    claims: dict[str, Assessment]
    matches: list[Match]

    @classmethod
    def of(cls, results: Results) -> Self:
        claims = {claim.key: assess(results, claim) for claims in WORKS.values() for claim in claims}
        return cls(results, Rules.of(results.config), claims, match(results))

    @property
    def has_verdicts(self) -> bool:
        return any(assessment.has_intervals for assessment in self.claims.values())


def of_reference(beside: Results) -> Judgement | None:
    """The reference run's, by its own rules. None if there is no such run, or if it is `beside` itself."""
    folder = locations.reference()
    if not (folder / formats.INDEX).exists() or folder.samefile(beside.folder):
        return None
    return Judgement.of(Results.load(folder))
