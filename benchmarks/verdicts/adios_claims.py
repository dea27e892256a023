"""The claims of the ADIOS paper. docs/verdicts.md ties each headline to the paper's text."""

from dataclasses import replace
from statistics import fmean

from benchmarks.analysis import columns, gaps, intervals, means, views
from benchmarks.analysis.estimates import Estimate, Term, lead, measure, scaled
from benchmarks.analysis.frame import ADIOS, Fits
from benchmarks.analysis.printed import printed_row, printed_table
from benchmarks.experiments import stability
from benchmarks.verdicts.claims import PERCENT, Claim

_LITTLE = 0.4  # The one share of the rows that the paper calls small.
_PRINTED = {"adios-authors": ADIOS, "mlp-authors": "mlp"}
_F1S, _RECUT = "Mean of the F1s", "Under the paper's thresholds"


def _g1_against_x(fits: Fits) -> list[Estimate]:
    # First the metric in which the paper reports G1 ahead.
    metrics = ("p@5", "macro_f1") if fits.dataset == "nus-wide" else ("macro_f1", "p@5")
    return [_beside_paper(fits, "table3", metric, "setting", "g1", "x") for metric in metrics]


def _overall(fits: Fits, rival: str = "mlp", ours: str = ADIOS) -> list[Estimate]:
    leads = [_beside_paper(fits, "table4", metric, "method", ours, rival) for metric in _metrics(fits)]
    of_f1s = means.paired(_F1S, leads[: len(columns.F1)])
    return [means.paired("Mean of the metrics", leads), of_f1s, *leads]


def _as_authors(fits: Fits) -> list[Estimate]:
    return _overall(fits.under(views.AS_IN_PAPER), "mlp-authors", "adios-authors")


def _partition(fits: Fits) -> list[Estimate]:
    _, of_f1s, *leads = _overall(fits, "adios-rnd")
    if fits.frame.is_papers(fits.dataset):  # Nearer to the printed effect's protocol.
        leads.insert(0, replace(_overall(fits.under(views.AS_IN_PAPER), "adios-rnd")[1], name=_RECUT))
    return [of_f1s, *leads]


def _on_g2(fits: Fits) -> list[Estimate]:
    halves = fits.where(setting="g1=0.5")
    return [measure(_lead(halves, "mlp", metric), columns.title(metric)) for metric in _metrics(fits)]


def _on_g2_at_equal_size(fits: Fits) -> list[Estimate]:
    sizes = fits.by_setting("g1")
    leads = [measure(_lead(own, "mlp-matched"), f"maF1, {share:.0%} in G1") for share, own in sizes.items()]
    return [means.paired("Mean over the sizes", leads), *leads]


def _little_data(fits: Fits) -> list[Estimate]:
    less_whole = scaled(_lead(fits.where(setting="train=1"), "mlp"), -1)
    gains = {
        share: measure(_lead(own, "mlp") + less_whole, f"maF1, {share:.0%} of rows")
        for share, own in fits.by_setting("train").items()
        if share < 1
    }
    little = [gain for share, gain in gains.items() if share <= _LITTLE]
    return [means.paired(f"Mean up to {_LITTLE:.0%} of rows", little), *gains.values()]


def _stable(fits: Fits) -> list[Estimate]:
    wholes, subsets = fits.where(setting="all"), fits.where(setting="train=0.3")
    overlaps, missing = stability.overlaps(wholes, subsets), tuple(gaps.unfinished(wholes + subsets))
    found = Estimate("Overlap", remarks=missing, entries=tuple((wholes + subsets).done))
    if overlaps:
        found = replace(found, effect=fmean(overlaps.values()), fits=len(overlaps), is_partial=bool(missing))
    if not fits.frame.rules.too_few(len(overlaps)):
        found = replace(found, intervals=intervals.of_mean(list(overlaps.values()), repeats=list(overlaps)))
    return [found]


def _best(fits: Fits) -> list[Estimate]:
    rivals = [row["method"] for row in printed_table("table5") if row["method"] != ADIOS]

    def against(rival: str, metric: str) -> Estimate:
        found = _beside_paper(fits, "table4", metric, "method", ADIOS, rival)
        remarks = found.remarks if fits.where(method=rival) else (f"Not run: {rival}.",)
        return replace(found, name=rival, remarks=remarks)

    def against_the_best(metric: str) -> Estimate:
        name = f"{columns.title(metric)} against the best rival (in our fits, {{}})"
        return means.least(name, [against(rival, metric) for rival in rivals])

    leads = [against_the_best(metric) for metric in _metrics(fits)]
    return [means.least("Least: {}", leads), *leads]


def _metrics(fits: Fits) -> list[str]:
    return [metric for metric in columns.PAPERS if columns.applies(metric, fits.frame.datasets[fits.dataset])]


def _lead(fits: Fits, rival: str, metric: str = "macro_f1") -> list[Term]:
    return lead(fits.where(method=ADIOS), fits.where(method=rival), metric)


def _beside_paper(fits: Fits, table: str, metric: str, key: str, *pair: str) -> Estimate:
    """The lead of one row of a table over another. The `pair` is what they have under `key`."""
    first, second = (fits.where(**{key: name}) for name in pair)
    rows = [printed_row(table, dataset=fits.dataset, **{key: _PRINTED.get(name, name)}) for name in pair]
    published = None
    if fits.frame.is_papers(fits.dataset) and all(rows):
        published = (float(rows[0][metric]) - float(rows[1][metric])) / 100
    return measure(lead(first, second, metric), columns.title(metric), published)


CLAIMS = [
    Claim("best", "table4", _best, pass_mark=lambda _: 0, universal=True),
    Claim("mlp", "table4", _overall, beside=_F1S),
    Claim("mlp-paper", "table4", lambda fits: _overall(fits.under(views.AS_IN_PAPER)), beside=_F1S),
    Claim("mlp-authors", "table4-authors", _as_authors, beside=_F1S, own_protocol=True),
    Claim("matched", "table4", lambda fits: _overall(fits, "mlp-matched"), beside=_F1S),
    Claim("mlp-g2", "figure2", _on_g2),
    Claim("matched-g2", "figure2", _on_g2_at_equal_size),
    Claim("partition", "table4", _partition, beside=_RECUT),
    Claim("little-data", "figure2", _little_data),
    Claim("g1", "table3", _g1_against_x),
    Claim("stable", "stability", _stable, PERCENT, pass_mark=lambda rules: rules.stable),
]
