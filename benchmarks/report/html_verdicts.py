"""The verdicts, arranged for the page: boards of claims, and scorecards of published numbers."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import get_args

from benchmarks.experiments._table import Block, Table, Value
from benchmarks.verdicts.claims import WORKS
from benchmarks.verdicts.findings import RATIO, Claim, Finding
from benchmarks.verdicts.judgement import Judgement
from benchmarks.verdicts.matches import TITLES, Outcome
from benchmarks.verdicts.tables import matches_table, title

_OVERALL = ("supported", "partly supported", "mixed", "partly contradicted", "contradicted", "inconclusive")
_ROLES: dict[str | None, str] = {
    "paper": "original",
    "stand-in": "stand-in",
    "built-in": "built in",
    "generated": "generated",
}
_LONGEST_KEY = 48  # Characters: a longer list of tests is only counted.


@dataclass(frozen=True)
class Board:
    work: str
    claims: list[Claim]
    datasets: dict[str, str]  # Its columns, each with the dataset's role in words.


@dataclass(frozen=True)
class Evidence:
    judgement: Judgement
    dataset: str
    rows: list[tuple[Finding, dict[str, float]]]  # Each finding, with the places of its marks.


@dataclass(frozen=True)
class Scorecard:
    title: str
    counts: dict[str, int]  # Of cells, by outcome.
    reference_counts: dict[str, int] | None
    table: Table


def boards(run: Judgement, reference: Judgement | None) -> list[Board]:
    made = []
    for work, claims in WORKS.items():
        roles = {
            dataset: judgement.results.role(dataset)
            for claim in claims
            for judgement in shown(claim, run, reference)
            for dataset in judgement.claims[claim.key].findings
        }
        ordered = sorted(roles, key=lambda name: (roles[name] != "paper", roles[name] != "stand-in"))
        made.append(Board(work, claims, {name: _ROLES.get(roles[name], "other") for name in ordered}))
    return made


def shown(claim: Claim, run: Judgement, reference: Judgement | None) -> list[Judgement]:
    """This run, then the reference run if it has a verdict on the claim."""
    return [run, reference] if reference and reference.claims[claim.key].basis else [run]


def tally(judgement: Judgement) -> dict[str, int]:
    counts = Counter(assessment.overall for assessment in judgement.claims.values())
    return {word: counts[word] for word in (*_OVERALL, "no verdict", "not run") if counts[word]}


def basis(judgement: Judgement, claim: Claim) -> str:
    datasets = judgement.claims[claim.key].basis
    roles = {judgement.results.role(dataset) for dataset in datasets}
    if roles == {"paper"}:
        return f"on {datasets[0]}" if len(datasets) == 1 else f"on {len(datasets)} original datasets"
    kind = next((role for role in ("stand-in", "built-in") if roles == {role}), "other")
    kind = "generated" if "generated" in roles else kind
    return f"on {kind} data" if roles else ""


def judged_elsewhere(judgement: Judgement) -> int:
    """How many overall verdicts rest on data that is not the work's own."""
    bases = (assessment.basis for assessment in judgement.claims.values() if assessment.basis)
    return sum(not judgement.results.is_papers(datasets[0]) for datasets in bases)


def key(claim: Claim, judgements: list[Judgement]) -> str:
    """What a claim's marks stand for, from left to right. Empty if the runs or datasets differ in that."""
    orders = {
        tuple(finding.case or title(finding.metric) for finding in findings)
        for judgement in judgements
        for findings in judgement.claims[claim.key].findings.values()
    }
    if len(orders) != 1:
        return ""
    (names,) = orders
    listed = " · ".join(names)
    return listed if len(listed) <= _LONGEST_KEY else f"{len(names)} comparisons"


def evidence(claim: Claim, judgements: list[Judgement], datasets: Iterable[str]) -> list[Evidence]:
    """Dataset by dataset, so that a run stands next to the reference, and all on one axis."""
    groups = [
        (judgement, dataset, judgement.claims[claim.key].findings[dataset])
        for dataset in datasets
        for judgement in judgements
        if dataset in judgement.claims[claim.key].findings
    ]
    places = iter(_positions(claim, [finding for *_, findings in groups for finding in findings]))
    return [
        Evidence(judgement, dataset, [(finding, next(places)) for finding in findings])
        for judgement, dataset, findings in groups
    ]


def _positions(claim: Claim, findings: list[Finding]) -> list[dict[str, float]]:
    """Where each finding's bar, effect, interval and published effect lie on the axis, in percent."""
    scale = math.log if claim.unit is RATIO else float
    marks = []
    for each in findings:
        ends = {"low": each.interval.low, "high": each.interval.high} if each.interval else {}
        named = {"bar": each.bar, "effect": each.effect, "published": each.published} | ends
        marks.append({name: scale(value) for name, value in named.items() if value is not None})
    every = [value for mark in marks for value in mark.values()] or [0]
    start, span = min(every), max(every) - min(every) or 1
    return [{name: round(100 * (value - start) / span, 1) for name, value in mark.items()} for mark in marks]


def scorecards(run: Judgement, reference: Judgement | None) -> list[Scorecard]:
    whole, cards = matches_table(run, reference), []
    for name, heading in TITLES.items():
        blocks = [
            Block(block.rows if _is_measured(block) else [], Value(block.heading.text.partition(", ")[2]))
            for block in whole.blocks
            if block.heading and block.heading.text.startswith(heading)
        ]
        table = replace(whole, blocks=blocks, notes=[])
        theirs = _counts(reference, name) if reference else None
        cards.append(Scorecard(heading, _counts(run, name), theirs, table))
    return cards


def _is_measured(block: Block) -> bool:
    return any(value.number is not None and not value.published for row in block.rows for value in row)


def _counts(judgement: Judgement, table: str) -> dict[str, int]:
    counts = Counter(cell.outcome for cell in judgement.matches if cell.table == table)
    return {outcome: counts[outcome] for outcome in get_args(Outcome) if counts[outcome]}
