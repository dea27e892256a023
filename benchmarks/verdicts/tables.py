"""The verdicts as tables: on the claims, and on the published numbers."""

from dataclasses import replace
from itertools import groupby

from benchmarks.analysis import columns
from benchmarks.experiments._values import dataset_label, gap, method_label
from benchmarks.records.results import Results
from benchmarks.tables.model import Block, Note, Row, Table, Value
from benchmarks.verdicts import wording
from benchmarks.verdicts.claims import Assessment, Unit
from benchmarks.verdicts.findings import Finding
from benchmarks.verdicts.judgement import Judgement
from benchmarks.verdicts.matches import TITLES, Match
from benchmarks.verdicts.rules import Rules

_RULED_OUT = {True: "yes", False: "no", None: ""}
_LEAST = (
    " Each row is the smallest of several leads, and names the rival that gives ours. The ends of its "
    "interval, and the paper's smallest lead, may come from other rivals."
)
NOT_COMPARABLE = Note("Not strictly comparable: our features or split are not the paper's.", "≈")


def matches_rule(rules: Rules) -> str:
    margins = rules.matches
    return (
        f"Our mean matches a published number if it lies within {100 * margins['score']:g} points of it "
        f"({margins['auc']:g} of an AUC, {margins['rank']:g} of a rank, {100 * margins['statistic']:g}% of a "
        f"dataset's statistic) and within {100 * margins['largest_share']:g}% of that number. Otherwise it "
        "is higher or lower. Only the works' own datasets are scored, never a stand-in or generated rows, "
        "and Table 5 takes all five of the paper's. "
        f"A random method gets no verdict from fewer than {rules.min_seeds} folds or seeds."
    )


def data_label(results: Results, dataset: str) -> Value:
    """Like `dataset_label`, but it also says of other data that it is not the work's."""
    if results.role(dataset) in ("other", "own"):
        return Value(f"{dataset} (other data)")
    return Value(dataset_label(results, dataset).text)


def headlines(run: Judgement) -> list[dict[str, str | float | None]]:
    """A row for each claim. Its numbers are in its unit."""
    rows = []
    for key, assessment in run.claims.items():
        claim, headline = assessment.claim, assessment.headline
        found = headline.finding if headline else Finding("")
        interval = assessment.interval(found)
        ends = {"low": interval.low, "high": interval.high} if interval else dict.fromkeys(["low", "high"])
        numbers = {"effect": found.effect, **ends, "bar": assessment.bar, "paper": found.published}
        rows.append(
            {"claim": claim.statement, "verdict": assessment.overall}
            | {name: None if value is None else claim.unit.scale * value for name, value in numbers.items()}
            | {
                "paper_ruled_out": _RULED_OUT[assessment.rules_out(found)],
                "unit": claim.unit.name,
                "data": headline.kind if headline else "",
                "datasets": ", ".join(headline.datasets) if headline else "",
                "reason": wording.reason(assessment),
                "elsewhere": wording.elsewhere(assessment),
                "definition": wording.definition(assessment),
                "key": key,
            }
        )
    return rows


def claims_table(run: Judgement, reference: Judgement | None) -> Table:
    blocks = []
    for key, ours in run.claims.items():
        note = Note(f"{ours.claim.statement}. {wording.definition(ours)}" + _LEAST * ours.claim.universal)
        blocks.append(_block(run, ours, ": ", note))
        if reference and reference.claims[key].has_intervals:
            blocks.append(_block(reference, reference.claims[key], ". In the reference run: "))
    header = ["Dataset", "Test", "Verdict", "Effect", "Interval", "Paper", "Ruled out", "Fits"]
    return Table("Verdicts on the claims", header, blocks, wording.rules(run.rules))


def matches_table(run: Judgement, reference: Judgement | None) -> Table:
    header = ["Row", "Metric", "Ours", "Paper", "Diff.", "Verdict"]
    rows = [_match_row(cell) for cell in run.matches]
    if reference:
        header += ["Reference", "Its verdict"]
        rows = [[*row, *_ours(cell)] for row, cell in zip(rows, reference.matches, strict=True)]
    groups = groupby(zip(run.matches, rows, strict=True), key=lambda pair: (pair[0].table, pair[0].dataset))
    blocks = [
        Block([row for _, row in group], Value(f"{TITLES[table]}, {dataset}"))
        for (table, dataset), group in groups
    ]
    return Table("The published numbers, and ours", header, blocks, [matches_rule(run.rules)])


def _block(judgement: Judgement, assessment: Assessment, joint: str, *notes: Note) -> Block:
    unit = assessment.claim.unit
    rows = [
        [
            Value(data),
            method_label(f"{finding.name}. {finding.remark}".removesuffix(". "), finding.entries),
            Value(assessment.verdict(finding)),
            _number(finding.effect, unit),
            Value(wording.interval(assessment, finding)),
            replace(_number(finding.published, unit), published=True),
            Value(_RULED_OUT[assessment.rules_out(finding)]),
            Value(str(finding.fits), finding.fits) if finding.fits else Value(),
        ]
        for data, findings in wording.evidence(judgement.results, assessment).items()
        for finding in findings
    ]
    verdict = " ".join(filter(None, [assessment.overall, wording.basis(assessment.headline)]))
    heading = f"{assessment.claim.statement}{joint}{verdict}. {wording.reason(assessment)}"
    return Block(rows, Value(heading.removesuffix(". "), notes=notes))


def _number(value: float | None, unit: Unit) -> Value:
    return Value() if value is None else Value(unit.text(value), unit.scale * value)


def _match_row(cell: Match) -> Row:
    ours, verdict = _ours(cell)
    difference = Value()
    if cell.difference is not None:
        difference = Value(f"{cell.difference:+,.{_digits(cell)}f}".replace("-", "−"), cell.difference)
    number = float(cell.printed)
    return [
        method_label(cell.row, cell.entries),
        Value("labels a row" if cell.metric == "cardinality" else columns.title(cell.metric)),
        replace(ours, entries=cell.entries),
        Value(f"{number:,.{_digits(cell)}f}", number, published=True),
        difference,
        verdict,
    ]


def _ours(cell: Match) -> tuple[Value, Value]:
    """The measured value, and the verdict on it."""
    if cell.ours is None:
        state = gap(cell.entries).text
        return Value("" if state == "not run" else state, gap=True), Value(cell.outcome)
    notes = () if cell.comparable else (NOT_COMPARABLE,)
    return Value(f"{cell.ours:,.{_digits(cell)}f}", cell.ours), Value(cell.outcome, notes=notes)


def _digits(cell: Match) -> int:
    return len(cell.printed.partition(".")[2])
