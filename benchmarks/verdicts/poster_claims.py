"""The claims of the SSFL poster, and its two unexplained results."""

from dataclasses import replace

from benchmarks.analysis import gaps, intervals, means, pipelines
from benchmarks.analysis.estimates import Estimate, lead, measure, pooled_spread
from benchmarks.analysis.frame import Fits
from benchmarks.analysis.pipelines import Pipeline, arrows
from benchmarks.analysis.printed import printed_row
from benchmarks.verdicts.claims import AUC, RATIO, Claim


def _nearly_all(fits: Fits) -> list[Estimate]:
    # Of each kind of kernel, the row that is best on the poster: our test scores choose nothing.
    settings = fits.frame.settings("ssfl-method")
    rounds = {kernel: pipelines.rounds_of(settings, kernel)[-1] for kernel in ("stumps", "grids")}
    full = fits.frame.fits("ssfl-baselines").where(dataset=fits.dataset, method="sparse-logistic")
    theirs, losses = printed_row("ssfl-baselines", method="sparse-logistic"), []
    for kernel in (*rounds, "neural-20-20"):
        pipeline = Pipeline(kernel, "ABCD", rounds.get(kernel), max(settings["landmarks"]))
        published = _posters_lead(fits, pipeline.printed("ssfl-method"), theirs)
        losses.append(measure(lead(pipeline.among(fits), full, "auc"), kernel, published))
    return [means.paired("Mean over the kernels", losses), *losses]


def _variance(fits: Fits) -> list[Estimate]:
    rows, ratios = pipelines.variance_rows(fits.frame.settings("ssfl-variance")), []
    for kernel in ("stumps", "grids"):
        fewest, *more = (row for row in rows if row[0].kernel == kernel)
        if more:
            ratios += [_spread_ratio(fits, few, many) for few, many in zip(fewest, more[-1], strict=True)]
    # The pipelines share their draws of the landmarks.
    return [means.unpaired(ratios, independent=False, geometric=True), *ratios]


def _spread_ratio(fits: Fits, few: Pipeline, many: Pipeline) -> Estimate:
    cells = few.draws_among(fits), many.draws_among(fits)
    both, missing = cells[0] + cells[1], tuple(gaps.unfinished(cells[0] + cells[1]))
    name = f"{few.kernel}, {arrows(few.stages)}, {few.landmarks} vs {many.landmarks}"
    found = Estimate(name, remarks=missing, entries=tuple(both))
    printed = few.printed("ssfl-variance"), many.printed("ssfl-variance")
    if fits.frame.is_papers(fits.dataset) and all(printed):
        found = replace(found, published=float(printed[0]["sd"]) / float(printed[1]["sd"]))
    (first, second), freedoms = zip(*(pooled_spread(cell, "auc") for cell in cells), strict=True)
    if not all(freedoms):
        return found
    if not (first and second):
        return replace(found, remarks=(*missing, "The AUC is the same in every draw, so there is no ratio."))
    n_fits = min(len({(entry.fold, entry.seed) for entry in cell.done}) for cell in cells)
    found = replace(found, effect=first / second, fits=n_fits, is_partial=bool(missing))
    if fits.frame.rules.too_few(n_fits):
        return found
    return replace(found, intervals=intervals.of_spread_ratio(first / second, freedoms))


def _stumps_projection(fits: Fits) -> list[Estimate]:
    pairs = {}
    for _, sampled, projected, _ in _stage_rows(fits, "stumps"):
        pairs[f"I_sample {sampled.landmarks}, {sampled.scale}"] = (projected, sampled)
    return _stage_leads(fits, pairs)


def _grids_direct(fits: Fits) -> list[Estimate]:
    pairs = {}
    for direct, *others in _stage_rows(fits, "grids"):
        for longer in others:
            size = f" on {longer.landmarks} rows" if longer.landmarks else ""
            pairs[f"{arrows(longer.stages)}{size}, {longer.scale}"] = (longer, direct)
    return _stage_leads(fits, pairs)


def _stage_rows(fits: Fits, kernel: str) -> list[list[Pipeline]]:
    rows = pipelines.stage_rows(fits.frame.settings("ssfl-stages"))
    return [row for row in rows if row[0].kernel == kernel]


def _stage_leads(fits: Fits, pairs: dict[str, tuple[Pipeline, Pipeline]]) -> list[Estimate]:
    leads = []
    for name, (better, worse) in pairs.items():
        published = _posters_lead(fits, better.printed("ssfl-stages"), worse.printed("ssfl-stages"))
        leads.append(measure(lead(better.among(fits), worse.among(fits), "auc"), name, published))
    return [means.paired("Mean over the settings", leads), *leads]


def _posters_lead(fits: Fits, first: dict[str, str], second: dict[str, str]) -> float | None:
    if fits.frame.is_papers(fits.dataset) and first and second:
        return float(first["auc"]) - float(second["auc"])
    return None


CLAIMS = [
    Claim("nearly-all", "ssfl-method", _nearly_all, AUC, pass_mark=lambda rules: -rules.nearly_all),
    Claim("variance", "ssfl-variance", _variance, RATIO),
    Claim("stumps", "ssfl-stages", _stumps_projection, AUC, observation=True),
    Claim("grids", "ssfl-stages", _grids_direct, AUC, observation=True),
]
