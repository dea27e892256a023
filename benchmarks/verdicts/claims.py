"""Every claim of both works, tested on every dataset and summed up."""

from dataclasses import dataclass

from benchmarks.records.results import Results
from benchmarks.verdicts import adios_claims, poster_claims
from benchmarks.verdicts.findings import JUDGED, Claim, Finding

WORKS = {"ADIOS": adios_claims.CLAIMS, "The SSFL poster": poster_claims.CLAIMS}


@dataclass(frozen=True)
class Assessment:
    claim: Claim
    findings: dict[str, list[Finding]]  # By dataset.
    basis: list[str]  # The datasets that `overall` rests on: the work's own, if any of them has a verdict.

    @property
    def overall(self) -> str:
        if not self.basis:
            measured = any(each.effect is not None for found in self.findings.values() for each in found)
            return "no verdict" if measured else "not run"
        verdicts = {finding.verdict for dataset in self.basis for finding in self.findings[dataset]}
        if "contradicted" in verdicts and self.claim.universal:
            return "contradicted"
        match sorted(verdicts & {"supported", "contradicted"}):
            case []:
                return "inconclusive"
            case [decided]:
                return decided if verdicts == {decided} else f"partly {decided}"
            case _:
                return "mixed"


def assess(results: Results) -> dict[str, Assessment]:
    """By the claim's key, in the order of `WORKS`."""
    return {claim.key: _assess(results, claim) for claims in WORKS.values() for claim in claims}


def _assess(results: Results, claim: Claim) -> Assessment:
    findings = {
        dataset: found
        for dataset in results.datasets_in(claim.experiment)
        if (found := claim.find(results, dataset))
    }
    judged = [dataset for dataset, found in findings.items() if any(each.verdict in JUDGED for each in found)]
    return Assessment(
        claim, findings, [dataset for dataset in judged if results.is_papers(dataset)] or judged
    )
