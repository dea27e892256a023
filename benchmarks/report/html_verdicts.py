"""The verdicts, arranged for the page: plots of the claims' effects, and scorecards of published numbers."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import get_args

from benchmarks.analysis.estimates import Estimate
from benchmarks.tables import Block, Table, Value
from benchmarks.verdicts.claims import RATIO, Assessment, Verdict
from benchmarks.verdicts.judgement import Judgement
from benchmarks.verdicts.matches import TITLES, Outcome


@dataclass(frozen=True)
class Scorecard:
    title: str
    counts: dict[str, int]  # Of cells, by outcome.
    reference_counts: dict[str, int] | None
    table: Table


def tally(judgement: Judgement) -> dict[str, int]:
    counts = Counter(assessment.overall for assessment in judgement.claims.values())
    return {word: counts[word] for word in get_args(Verdict) if counts[word]}


def positions(assessment: Assessment, findings: list[Estimate]) -> list[dict[str, float]]:
    """Where the margin and each finding's marks lie on one axis, in percent."""
    scale = math.log if assessment.claim.unit is RATIO else float
    shared = {"bar": assessment.bar, "start": assessment.negligible.low, "end": assessment.negligible.high}
    marks = []
    for each in findings:
        ends = interval._asdict() if (interval := assessment.interval(each)) else {}
        named = {"effect": each.effect, "published": each.published} | shared | ends
        marks.append({name: scale(value) for name, value in named.items() if value is not None})
    every = [value for mark in marks for value in mark.values()]
    start, span = min(every), max(every) - min(every)
    return [{name: round(100 * (value - start) / span, 1) for name, value in mark.items()} for mark in marks]


def scorecards(whole: Table, run: Judgement, reference: Judgement | None) -> list[Scorecard]:
    """The table of matches, cut up by the published table."""
    cards = []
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
