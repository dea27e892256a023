"""The verdicts as tables: one on the claims, one on the published numbers."""

from dataclasses import replace
from itertools import groupby

from benchmarks.analysis import columns
from benchmarks.experiments._table import Block, Note, Row, Table, Value
from benchmarks.experiments._values import dataset_label, gap, method_label
from benchmarks.records.results import Results
from benchmarks.verdicts.claims import Assessment
from benchmarks.verdicts.findings import Finding, Unit
from benchmarks.verdicts.judgement import Judgement
from benchmarks.verdicts.matches import TITLES, Match
from benchmarks.verdicts.rules import Rules

_NAMES = {"overlap": "Overlap", "spread": "Spread", "cardinality": "labels a row"}
NOT_COMPARABLE = Note("Not strictly comparable: our features or split are not the paper's.", "≈")


def title(metric: str) -> str:
    return _NAMES.get(metric) or columns.title(metric)


def claims_rule(rules: Rules) -> str:
    return (
        "A claim is supported where the whole interval of its effect lies above the claim's bar, "
        "contradicted where it lies below, and otherwise inconclusive, which does not show that there is no "
        "effect. Differences of scores are paired over folds, seeds and resampled test rows. The intervals "
        f"of one claim on one dataset hold together with {100 * (1 - rules.level):g}% confidence "
        f"(Bonferroni). A random method gets no verdict from fewer than {rules.min_seeds} seeds or folds."
    )


def matches_rule(rules: Rules) -> str:
    margins = rules.matches
    return (
        f"Our mean matches a published number if it lies within {100 * margins['score']:g} points of it "
        f"({margins['auc']:g} of an AUC, {margins['rank']:g} of a rank, {100 * margins['statistic']:g}% of a "
        f"dataset's statistic) and within {100 * margins['largest_share']:g}% of that number. Otherwise it "
        "is higher or lower. Only the works' own datasets are scored, never a stand-in or generated rows, "
        "and Table 5 takes all five of the paper's. "
        f"A random method gets no verdict from fewer than {rules.min_seeds} seeds."
    )


def definition(assessment: Assessment) -> str:
    """What the claim's effect is, and what it has to exceed."""
    claim, bars = assessment.claim, [each.bar for found in assessment.findings.values() for each in found]
    bar = f" The claim holds above a bar of {claim.unit.scale * bars[0]:g}.".replace("-", "−") if bars else ""
    return f"Effect, {claim.unit.name}: {claim.effect}.{bar}"


def name_of(finding: Finding) -> str:
    return ", ".join(filter(None, [title(finding.metric), finding.case]))


def interval_of(finding: Finding, unit: Unit) -> str:
    interval = finding.interval
    return f"{unit.text(interval.low)} to {unit.text(interval.high)}" if interval else ""


def data_label(results: Results, dataset: str) -> Value:
    """Like `dataset_label`, but it also says of other data that it is not the work's."""
    if results.role(dataset) in ("other", "own"):
        return Value(f"{dataset} (other data)")
    return Value(dataset_label(results, dataset).text)


def claims_table(run: Judgement, reference: Judgement | None) -> Table:
    blocks = []
    for key, assessment in run.claims.items():
        claim = assessment.claim
        heading = f"{claim.statement}: {_overall(run, assessment)}"
        rows = _finding_rows(run.results, assessment)
        blocks.append(
            Block(rows, Value(heading, notes=(Note(f"{claim.statement}. {definition(assessment)}"),)))
        )
        if reference and reference.claims[key].basis:
            theirs = reference.claims[key]
            heading = f"In the reference run: {_overall(reference, theirs)}"
            blocks.append(
                Block(_finding_rows(reference.results, theirs), Value(f"{claim.statement}. {heading}"))
            )
    header = ["Dataset", "Test", "Verdict", "Effect", "Interval", "Paper", "Fits"]
    return Table("Verdicts on the claims", header, blocks, [claims_rule(run.rules)])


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


def _overall(judgement: Judgement, assessment: Assessment) -> str:
    basis = ", ".join(data_label(judgement.results, dataset).text for dataset in assessment.basis)
    return f"{assessment.overall} on {basis}" if basis else assessment.overall


def _finding_rows(results: Results, assessment: Assessment) -> list[Row]:
    unit = assessment.claim.unit
    return [
        [
            _brief_label(results, dataset),
            method_label(f"{name_of(finding)}. {finding.remark}".removesuffix(". "), finding.entries),
            Value(finding.verdict),
            _number(finding.effect, unit),
            Value(interval_of(finding, unit)),
            replace(_number(finding.published, unit), published=True),
            Value(str(finding.seeds), finding.seeds) if finding.seeds else Value(),
        ]
        for dataset, findings in assessment.findings.items()
        for finding in findings
    ]


def _brief_label(results: Results, dataset: str) -> Value:
    is_stand_in = results.role(dataset) == "stand-in"
    return Value(f"{dataset} (stand-in)") if is_stand_in else data_label(results, dataset)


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
        Value(title(cell.metric)),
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
