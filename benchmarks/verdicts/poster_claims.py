"""The claims of the SSFL poster, and its two unexplained results."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks.analysis import intervals
from benchmarks.analysis import pipelines as _ssfl
from benchmarks.analysis.pipelines import Pipeline
from benchmarks.experiments import ssfl_variance
from benchmarks.experiments._ssfl_tables import arrows, entries_of, poster_row
from benchmarks.records.results import Results
from benchmarks.verdicts.claims import AUC, RATIO, Claim
from benchmarks.verdicts.findings import Finding, compare, paired_mean, unpaired_mean
from benchmarks.verdicts.rules import Rules

_ALL_FEATURES = "sparse-logistic"


def _nearly_all(results: Results, dataset: str) -> list[Finding]:
    # Of each kind of kernel, the row that is best on the poster: our test scores choose nothing.
    settings = results.config["experiments"]["ssfl-method"]
    landmarks = max(settings["landmarks"])
    pipelines = [
        *(Pipeline(k, "ABCD", _ssfl.rounds_of(settings, k)[-1], landmarks) for k in ("stumps", "grids")),
        Pipeline("neural-20-20", "ABCD", None, landmarks),
    ]
    full = results.select("ssfl-baselines", dataset=dataset, method=_ALL_FEATURES)
    findings = []
    for pipeline in pipelines:
        rows = _row("ssfl-method", pipeline), poster_row("ssfl-baselines", _ALL_FEATURES, "")
        terms = [(1, entries_of(results, "ssfl-method", dataset, pipeline)), (-1, full)]
        findings.append(
            compare(results, "auc", terms, _posters_lead(results, dataset, *rows), pipeline.kernel)
        )
    return [paired_mean(results, "Mean over the kernels", findings), *findings]


def _variance(results: Results, dataset: str) -> list[Finding]:
    rows = _ssfl.variance_rows(results.config["experiments"]["ssfl-variance"])
    pairs: list[tuple[Pipeline, Pipeline]] = []
    for kernel in ("stumps", "grids"):
        fewest, *more = (row for row in rows if row[0].kernel == kernel)
        pairs += zip(fewest, more[-1], strict=True) if more else []
    ratios = [_spread_ratio(results, dataset, few, many) for few, many in pairs]
    # The pipelines share their draws of the landmarks.
    return [unpaired_mean("Geometric mean", ratios, independent=False, ratios=True), *ratios]


def _spread_ratio(results: Results, dataset: str, few: Pipeline, many: Pipeline) -> Finding:
    cells = [ssfl_variance.draws(results, dataset, pipeline) for pipeline in (few, many)]
    case = f"{few.kernel}, {arrows(few.stages)}, {few.landmarks} vs {many.landmarks}"
    found = Finding(case, entries=(*cells[0], *cells[1]))
    printed = [_row("ssfl-variance", pipeline) for pipeline in (few, many)]
    if results.is_papers(dataset) and all(printed):
        found = replace(found, published=float(printed[0]["sd"]) / float(printed[1]["sd"]))
    first, second = map(ssfl_variance.spread, cells)
    if first is None or second is None:
        return found
    if not (first[0] and second[0]):
        return replace(found, remark="The AUC is the same in every draw, so there is no ratio.")
    fits = min(len({(entry.fold, entry.seed) for entry in cell if entry.state == "done"}) for cell in cells)
    ratio = first[0] / second[0]
    found = replace(found, effect=ratio, fits=fits)
    if Rules.of(results.config).too_few(fits):
        return found
    return replace(found, interval=partial(intervals.of_spread_ratio, ratio, (first[1], second[1])))


def _stumps_projection(results: Results, dataset: str) -> list[Finding]:
    pairs = {
        f"I_sample {row['ABD'].landmarks}, {row['ABD'].scale}": (row["ACD"], row["ABD"])
        for row in _stage_rows(results, "stumps")
    }
    return _stage_leads(results, dataset, pairs)


def _grids_direct(results: Results, dataset: str) -> list[Finding]:
    pairs = {}
    for row in _stage_rows(results, "grids"):
        direct = row.pop("AD")
        for longer in row.values():
            size = f" on {longer.landmarks} rows" if longer.landmarks else ""
            pairs[f"{arrows(longer.stages)}{size}, {longer.scale}"] = (longer, direct)
    return _stage_leads(results, dataset, pairs)


def _stage_rows(results: Results, kernel: str) -> Iterator[dict[str, Pipeline]]:
    for row in _ssfl.stage_rows(results.config["experiments"]["ssfl-stages"]):
        if row[0].kernel == kernel:
            yield {pipeline.stages: pipeline for pipeline in row}


def _stage_leads(
    results: Results, dataset: str, pairs: dict[str, tuple[Pipeline, Pipeline]]
) -> list[Finding]:
    findings = []
    for case, pair in pairs.items():
        better, worse = (entries_of(results, "ssfl-stages", dataset, pipeline) for pipeline in pair)
        paper = _posters_lead(results, dataset, *(_row("ssfl-stages", pipeline) for pipeline in pair))
        findings.append(compare(results, "auc", [(1, better), (-1, worse)], paper, case))
    return [paired_mean(results, "Mean over the settings", findings), *findings]


def _row(experiment: str, pipeline: Pipeline) -> dict[str, str]:
    return poster_row(experiment, pipeline.kernel, pipeline.as_published.name)


def _posters_lead(
    results: Results, dataset: str, first: dict[str, str], second: dict[str, str]
) -> float | None:
    return (
        float(first["auc"]) - float(second["auc"])
        if results.is_papers(dataset) and first and second
        else None
    )


CLAIMS = [
    Claim(
        "nearly-all",
        "100 features keep nearly all of the AUC",
        "the AUC of A→B→C→D, as a mean of three kernels, minus sparse logistic regression's on all features",
        "ssfl-method",
        _nearly_all,
        AUC,
        pass_mark=lambda rules: -rules.nearly_all,
    ),
    Claim(
        "variance",
        "Fewer samples give more variance",
        "the AUC's standard deviation over draws at the smallest I_sample, divided by that at the largest",
        "ssfl-variance",
        _variance,
        RATIO,
    ),
    Claim(
        "stumps",
        "Unexplained: with stumps, A→C→D beats A→B→D",
        "the AUC of A→C→D minus that of A→B→D, as a mean over I_sample and both scales of the features",
        "ssfl-stages",
        _stumps_projection,
        AUC,
        observation=True,
    ),
    Claim(
        "grids",
        "Unexplained: with grids, A→D does badly",
        "the AUC of the longer pipelines minus A→D's, as a mean over them and both scales of the features",
        "ssfl-stages",
        _grids_direct,
        AUC,
        observation=True,
    ),
]
