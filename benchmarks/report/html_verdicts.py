"""The verdicts, arranged for the page: plots of the claims' effects, and scorecards of published numbers."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from benchmarks.analysis.estimates import Estimate
from benchmarks.tables import Block, Table, Value
from benchmarks.verdicts.claims import RATIO, Assessment, Verdict
from benchmarks.verdicts.judgement import Judgement
from benchmarks.verdicts.matches import Outcome


def tally(judgement: Judgement) -> dict[str, int]:
    return _counted((assessment.overall for assessment in judgement.claims.values()), Verdict)


def outcomes(judgement: Judgement, table: str) -> dict[str, int]:
    return _counted((cell.outcome for cell in judgement.matches if cell.table == table), Outcome)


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


def scorecard(matches: Table, title: str) -> Table:
    """The part of the table of matches that is about one published table."""
    blocks = []
    for block in matches.blocks:
        table, _, dataset = str(block.heading).partition(", ")
        if table == title:
            is_measured = any(
                value.number is not None and not value.published for row in block.rows for value in row
            )
            blocks.append(Block(block.rows if is_measured else [], Value(dataset)))
    return replace(matches, blocks=blocks, notes=[])


def _counted(words: Iterable[str], literal: object) -> dict[str, int]:
    """In the order of the `Literal` that lists them."""
    counts = Counter(words)
    return {word: counts[word] for word in get_args(literal) if counts[word]}
