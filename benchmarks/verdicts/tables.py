"""The verdicts as tables: on the claims, and on the published numbers."""

from collections import defaultdict
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.estimates import Estimate
from benchmarks.analysis.frame import Frame
from benchmarks.tables import Block, Note, Row, Table, Value, say, told, values
from benchmarks.verdicts.claims import Assessment, Unit, kind_of
from benchmarks.verdicts.judgement import Judgement
from benchmarks.verdicts.matches import TITLES, Match

_RULED_OUT = {True: "yes", False: "no", None: ""}
_NUMBERS = ("effect", "low", "high", "bar", "paper")
_SENTENCES = ("reason", "elsewhere", "definition")
_NOT_COMPARABLE = Note("Not strictly comparable: our features or split are not the paper's.", "≈")


def evidence(frame: Frame, assessment: Assessment) -> dict[str, list[Estimate]]:
    """Every finding under the name of its data: those over several datasets, then the work's own datasets."""
    rows = {}
    for summary in assessment.summaries:
        if len(summary.datasets) > 1:
            name = f"{len(summary.datasets)} {summary.kind} datasets"
            if assessment.claim.universal:  # Any other claim has a mean here.
                name = f"The worst of {name}"
            rows[name] = [summary.finding, summary.beside] if summary.beside else [summary.finding]
    for dataset in sorted(assessment.findings, key=lambda name: not frame.is_papers(name)):
        kind = kind_of(frame, dataset)
        rows[dataset if kind == "original" else f"{dataset} ({kind})"] = assessment.findings[dataset]
    return rows


def headlines(run: Judgement) -> list[dict[str, str | float | None]]:
    """A row for each claim. Its numbers are in its unit."""
    rows: list[dict[str, str | float | None]] = []
    for key, assessment in run.claims.items():
        claim, headline = assessment.claim, assessment.headline
        found = headline.finding if headline else Estimate()
        low, high = assessment.interval(found) or (None, None)
        numbers = zip(_NUMBERS, (found.effect, low, high, assessment.bar, found.published), strict=True)
        rows.append(
            {
                "claim": claim.statement,
                "verdict": assessment.overall,
                **{name: _number(value, claim.unit).number for name, value in numbers},
                "paper_ruled_out": _RULED_OUT[assessment.rules_out(found)],
                "unit": claim.unit.name,
                "data": headline.kind if headline else "",
                "datasets": ", ".join(headline.datasets) if headline else "",
                **{name: say(f"verdicts.{name}", assessment) for name in _SENTENCES},
                "key": key,
            }
        )
    return rows


def claims_table(run: Judgement, reference: Judgement | None) -> Table:
    blocks = []
    for key, ours in run.claims.items():
        heading = Value(say("verdicts.heading", ours), notes=(Note(say("verdicts.key", ours)),))
        blocks.append(Block(_claim_rows(run.frame, ours), heading))
        if reference and (theirs := reference.claims[key]).has_intervals:
            heading = Value(say("verdicts.heading", theirs, ". In the reference run"))
            blocks.append(Block(_claim_rows(reference.frame, theirs), heading))
    header = ["Dataset", "Test", "Verdict", "Effect", "Interval", "Paper", "Ruled out", "Fits"]
    return told(header, blocks, "verdicts.claims", run.rules)


def matches_table(run: Judgement, reference: Judgement | None) -> Table:
    header = ["Row", "Metric", "Ours", "Paper", "Diff.", "Verdict"]
    if reference:
        header += ["Reference", "Its verdict"]
    rows = defaultdict(list)
    for place, cell in enumerate(run.matches):
        theirs = _outcome(reference.matches[place]) if reference else []
        rows[f"{TITLES[cell.table]}, {cell.dataset}"].append(_match_row(cell) + theirs)
    blocks = [Block(own, Value(heading)) for heading, own in rows.items()]
    return told(header, blocks, "verdicts.matches", run.rules)


def _claim_rows(frame: Frame, assessment: Assessment) -> list[Row]:
    unit = assessment.claim.unit
    return [
        [
            Value(data),
            values.label(f"{finding.name}. {finding.remark}".removesuffix(". "), finding.entries),
            Value(assessment.verdict(finding)),
            _number(finding.effect, unit),
            Value(assessment.ends(finding)),
            replace(_number(finding.published, unit), published=True),
            Value(_RULED_OUT[assessment.rules_out(finding)]),
            values.number(finding.fits) if finding.fits else Value(),
        ]
        for data, findings in evidence(frame, assessment).items()
        for finding in findings
    ]


def _number(value: float | None, unit: Unit) -> Value:
    return Value() if value is None else Value(unit.text(value), unit.scale * value)


def _match_row(cell: Match) -> Row:
    ours, verdict = _outcome(cell)
    difference = Value()
    if cell.difference is not None:
        difference = Value(f"{cell.difference:+,.{cell.digits}f}".replace("-", "−"), cell.difference)
    return [
        values.label(cell.row, cell.entries),
        Value("labels a row" if cell.metric == "cardinality" else columns.title(cell.metric)),
        replace(ours, entries=cell.entries),
        replace(values.number(float(cell.printed), cell.digits), published=True),
        difference,
        verdict,
    ]


def _outcome(cell: Match) -> Row:
    """The measured value, and the verdict on it."""
    gap = values.gap(cell.entries)
    if cell.ours is None:
        return [Value("" if gap.text == "not run" else gap.text, gap=True), Value(cell.outcome)]
    ours = replace(values.number(cell.ours, cell.digits), notes=gap.notes and (values.SOME_SEEDS, *gap.notes))
    return [ours, Value(cell.outcome, notes=() if cell.comparable else (_NOT_COMPARABLE,))]
