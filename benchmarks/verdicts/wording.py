"""The verdicts on the claims, in words for a reader of the paper."""

from benchmarks.records.results import Results
from benchmarks.verdicts.claims import POINTS, Assessment, Summary, kind_of
from benchmarks.verdicts.findings import Finding
from benchmarks.verdicts.rules import Rules

_NAMED = 5  # More datasets than this are only counted.


def rules(rules: Rules) -> list[str]:
    return [
        f"Each claim has one effect, with a {100 * (1 - rules.level):g}% interval. It is supported if the "
        "whole interval is on the claim's side, and contradicted if it is on the other. It is negligible if "
        f"the whole interval lies within ±{100 * rules.negligible['score']:g} point of no effect, or the "
        "like in other units. Otherwise it is undecided, which does not show that there is no effect.",
        "Where a claim needs its effect above a stated mark, a clear side counts however near the mark. "
        "The paper's effect is ruled out if it lies outside our interval on the same datasets.",
        "A verdict rests on the work's own datasets if the run has any. Each dataset's first row counts "
        "towards it. The other rows are detail, and among so many a few will mislead by chance.",
    ]


def definition(assessment: Assessment) -> str:
    claim, margin = assessment.claim, assessment.negligible
    bar, low, high = map(claim.unit.text, (assessment.bar, margin.low, margin.high))
    needs = f" The claim needs it above {bar} {claim.unit.name}." if claim.pass_mark else ""
    usual = claim.unit is POINTS or claim.pass_mark
    return f"The effect is {claim.effect}.{needs}" + (
        "" if usual else f" From {low} to {high} is negligible."
    )


def basis(summary: Summary | None) -> str:
    if not summary:
        return ""
    names = (
        ", ".join(summary.datasets)
        if len(summary.datasets) <= _NAMED
        else f"{len(summary.datasets)} datasets"
    )
    return f"on {names}" if summary.kind == "original" else f"on {summary.kind} data ({names})"


def interval(assessment: Assessment, finding: Finding) -> str:
    ends, text = assessment.interval(finding), assessment.claim.unit.text
    return f"{text(ends.low)} to {text(ends.high)}" if ends else ""


def measured(assessment: Assessment, summary: Summary) -> str:
    """The effect, its interval and its data, and what becomes of the paper's effect."""
    found, unit = summary.finding, assessment.claim.unit
    ends = f" ({interval(assessment, found)})" if found.interval else ""
    ours = f"{unit.text(found.effect or 0)} {unit.name}{ends} {basis(summary)}."
    if found.published is None:
        return ours
    size = "larger" if (found.effect or 0) > found.published else "smaller"
    fate = f"ruled out: ours is {size}" if assessment.rules_out(found) else "not ruled out"
    return f"{ours} The paper's {unit.text(found.published)} is {fate}."


def reason(assessment: Assessment) -> str:
    """What the verdict and its effect leave unsaid, such as why a claim is untested."""
    if not assessment.summaries:
        return f"It needs results of the experiment {assessment.claim.experiment} that this run lacks."
    if not assessment.headline:
        if assessment.claim.observation:
            return "It tells what happened on the work's own data, which this run lacks."
        return "Generated rows say nothing about it."
    found = assessment.headline.finding
    if assessment.rules.too_few(found.fits) and not found.interval:
        few = "One fold decides nothing" if found.fits == 1 else f"{found.fits} fits decide nothing"
        return f"{few}: a verdict takes {assessment.rules.min_seeds} folds or seeds."
    if assessment.overall == "negligible" and assessment.claim.universal:
        return "Where it does worst, it ties with its nearest rival."
    return found.remark


def elsewhere(assessment: Assessment) -> str:
    """What the data that the verdict does not rest on shows."""
    return " ".join(
        f"{assessment.verdict(summary.finding).capitalize()}: {measured(assessment, summary)}"
        for summary in assessment.summaries
        if summary is not assessment.headline
    )


def evidence(results: Results, assessment: Assessment) -> dict[str, list[Finding]]:
    """Every finding under the name of its data: those over several datasets, then the work's own datasets."""
    rows = {
        f"{len(summary.datasets)} {summary.kind} datasets": [summary.finding]
        for summary in assessment.summaries
        if len(summary.datasets) > 1
    }
    for dataset in sorted(assessment.findings, key=lambda name: not results.is_papers(name)):
        kind = kind_of(results, dataset)
        rows[dataset if kind == "original" else f"{dataset} ({kind})"] = assessment.findings[dataset]
    return rows
